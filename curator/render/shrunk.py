"""The region of a shrunk journal: a line for each of its best archived lessons."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from curator.model import Pattern
from curator.render import escape
from curator.render.lines import line_end
from curator.render.region import BEGIN, END, find_region
from curator.text.phrases import counted

_LEAD = "**Earlier lessons**"
# These allow for a formatter, which may wrap lines and change the marks.
_CLOSING = re.compile(r"[_*][\d,]+\s+earlier\s+entr\w+\s+moved\s+to\s.*?\sblock\.[_*]", re.S)
_BULLET = re.compile(r"^[-*+] +(.*(?:\n[ \t]+(?![-*+] )\S.*)*)\n", re.M)
_COUNT = re.compile(r" \(\d+x\)$")
_QUALIFIER = re.compile(r" \((?:applies|caveat|contested|reported)\b")
_UNSETTLED = "Unsettled: "


def render_region(lines: Sequence[tuple[str, Pattern]], archived: int, by_hand: str = "") -> str:
    """With no heading, which would claim what the journal's tool writes below the region."""
    bullets = "".join(bullet(text, pattern) for text, pattern in lines) + by_hand
    lead = f"{_LEAD}\n\n{bullets}\n" if bullets else ""
    moved = counted(archived, "earlier entry")
    return (
        f"{BEGIN}\n\n{lead}_{moved} moved to `archive/`, word for word. "
        'To find one, run `curator recall --task "…"` or `curator search …`. '
        f"Write new ones outside this block._\n\n{END}\n"
    )


def bullet(text: str, pattern: Pattern) -> str:
    return f"- {escape.block(text)}{_count(pattern)}\n"


def split_region(path: str, text: str) -> tuple[str, str, str]:
    """What stands above a shrink's region, the region, and what stands below it."""
    start, stop = find_region(path, text) or (0, 0)
    if not _CLOSING.search(text, start, stop):  # it is the summary's
        return "", "", text
    return text[:start], text[start:stop], text[stop:]


def rewritten(region: str, change: Callable[[str], str | None]) -> str:
    """`change` is given each bullet's plain words, and gives its replacement or None to keep it."""

    def replacement(found: re.Match[str]) -> str:
        new = change(_COUNT.sub("", plain(found[1])))
        return found[0] if new is None else new.replace("\n", line_end(region))

    return _BULLET.sub(replacement, region)


def without_frame(region: str) -> str:
    """The lines of a region, without its markers, its lead and its closing sentence."""
    text = _CLOSING.sub("", region).replace(BEGIN, "").replace(END, "").replace(_LEAD, "").strip()
    return text and text + line_end(region)


def plain(markdown: str) -> str:
    """The same before and after escaping or formatting."""
    return " ".join(re.sub(r"[\\*_]", "", markdown).split())


def wordings_in(line: str) -> Iterator[str]:
    """What the statement in a plain line may be, without all that qualifies it."""
    yield line
    ends: Iterable[re.Match[str]] = _QUALIFIER.finditer(line)
    if line.startswith(_UNSETTLED):
        line = line.removeprefix(_UNSETTLED)
        ends = re.finditer(r" \(", line)
    yield from (line[: end.start()] for end in ends)


def _count(pattern: Pattern) -> str:
    return f" ({len(pattern.sessions)}x)" if len(pattern.sessions) > 1 else ""
