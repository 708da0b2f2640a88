"""What the detectors share: a finding, the values allowed by a person, and a quick search.

Text is redacted in many places, most of them far from the settings. So the hashes of the allowed
values are set once, when a workspace is opened or read, and hold for that thread or task.
"""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import NamedTuple

_SHORT = 400  # characters
_hashes: ContextVar[frozenset[str]] = ContextVar("not_secrets", default=frozenset())


class Finding(NamedTuple):
    """A sensitive value at `text[start:end]`."""

    start: int
    end: int
    kind: str


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use: most runs need few of the patterns, and start-up stays quick."""
    return re.compile(pattern, re.ASCII)


def folded(text: str) -> str:
    """Lower case with the same offsets (the dotted capital I would become two characters)."""
    return text.replace("İ", "i").lower()


@cache
def _split(cues: str) -> list[str]:
    return list(dict.fromkeys(cues.split()))


def cues_in(cues: str, text: str) -> list[str]:
    """Those of the words in `cues` that the text holds."""
    return [cue for cue in _split(cues) if cue in text]


def cued_matches(pattern: str, text: str, cues: Iterable[str]) -> Iterator[re.Match[str]]:
    """Match within the lines that hold a cue. A substring search is far quicker than a regex."""
    lines = set()
    for cue in cues:
        at = text.find(cue)
        while at >= 0:
            end = text.find("\n", at)
            end = len(text) if end < 0 else end
            lines.add((text.rfind("\n", 0, at) + 1, end))
            at = text.find(cue, end)
    for start, end in sorted(lines):
        yield from compiled(pattern).finditer(text, start, end)


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Sort, and join those that overlap. Of two that start together, the first names the kind."""
    result: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.start):
        if result and finding.start < result[-1].end:
            result[-1] = result[-1]._replace(end=max(result[-1].end, finding.end))
        else:
            result.append(finding)
    return result


def through_escapes(text: str, detect: Callable[[str], Iterable[Finding]]) -> list[Finding]:
    """Detect as if no formatter had turned `_` into `\\_`; the offsets are those of `text`."""
    return list((_remembered if len(text) <= _SHORT else _detected)(text, detect))


def _detected(text: str, detect: Callable[[str], Iterable[Finding]]) -> list[Finding]:
    pieces = text.split("\\_")
    underscores = []
    offset = -1
    for piece in pieces[:-1]:
        offset += len(piece) + 1
        underscores.append(offset)
    return [
        Finding(start + bisect_left(underscores, start), end + bisect_left(underscores, end), kind)
        for start, end, kind in merged(detect("_".join(pieces)))
    ]


# A statement or a card's trigger is screened as it is read, and again before it is shown.
_remembered = lru_cache(maxsize=1 << 15)(_detected)


def value_hash(value: str) -> str:
    """Of the whole value, however it is wrapped, quoted or escaped."""
    bare = "".join(value.replace("\\n", "").replace("\\r", "").split())
    bare = bare.translate(dict.fromkeys(map(ord, "\\>\"'")))
    return hashlib.sha256(bare.encode(errors="replace")).hexdigest()[:16]


def allow(hashes: Iterable[str]) -> None:
    """Use this list from now on, in place of the last."""
    _hashes.set(frozenset(hashes))


def allowed() -> list[str]:
    """What a cache of screened text must have in its key."""
    return sorted(_hashes.get())


def is_allowed(value: str) -> bool:
    hashes = _hashes.get()
    return bool(hashes) and value_hash(value) in hashes
