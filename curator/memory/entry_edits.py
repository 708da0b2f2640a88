"""Recognise an edited or differently divided entry as the one that it replaces.

An edit is told by its similarity to a missing entry. A text that the reader now divides otherwise
is told by its key, which is its hash: a stretch of the file with that hash proves where the entry
stands, whichever release read it.
"""

import datetime as dt
import re
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice

from curator.journal.collector import entry_key
from curator.model import ParsedEntry
from curator.screening import differ_in_redaction, redact
from curator.store.records import Seen
from curator.text.dates import DATE, BadValueError, date_of
from curator.text.digest import digest

_SKETCH = 8
_ALIKE = 0.55
_ALIKE_IN_SESSION = 0.3  # a named session with the same date is itself strong evidence
_HIDDEN_NAME = re.compile(r"(REDACTED-.*)-[0-9a-f]{4}$")  # a scrub takes that hash away
_BLOCK_START = re.compile(r"(?m)(?<=\n\n)(?=\S)|^(?=[-*+] |\d+[.)] |\*\*)")
_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.*?-->[ \t]*$")
_HEADING = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?#{1,6} ")
_MOST_BLOCKS = 12  # in one former entry
_MOST_SUCCESSORS = 100


def replacements(
    new: Sequence[ParsedEntry], missing: Sequence[Seen], sources: Collection[str]
) -> dict[str, str]:
    """For each new text that is an edit, by its key, the id of the entry that it replaces."""
    lost: dict[tuple[str | None, str], list[tuple[str, set[str], set[str]]]] = defaultdict(list)
    for seen in missing:
        source = seen.source if seen.source in sources else None  # None: its file was renamed
        features = seen.entry, _trigrams(seen.statement), _pieces(seen.sketch)
        lost[source, seen.signature].append(features)
    statements = {seen.entry: seen.statement for seen in missing}
    scored = []
    for written in new if lost else ():
        mark = signature(written)
        trigrams, pieces = _trigrams(written.statement), _pieces(sketch(written))
        least = _ALIKE_IN_SESSION if written.session else _ALIKE
        for source, needed in ((written.source, least), (None, 0.8)):
            for entry, old_trigrams, old_pieces in lost.get((source, mark), ()):
                shared = len(trigrams & old_trigrams) / len(trigrams | old_trigrams)
                score = max(shared, len(pieces & old_pieces) / _SKETCH)
                if differ_in_redaction(statements[entry], written.statement):
                    score = 1  # the screening has changed, not the entry
                if score >= needed:
                    scored.append((-score, -shared, written.key, entry))
    found: dict[str, str] = {}
    taken = set()
    for _, _, key, entry in sorted(scored):
        if key not in found and entry not in taken:
            found[key] = entry
            taken.add(entry)
    return found


def signature(written: ParsedEntry) -> str:
    named = _HIDDEN_NAME.sub(r"\1", written.session) if written.session else written.label
    return digest(f"{named} {written.date}", 6) if named or written.date else ""


def sketch(written: ParsedEntry) -> str:
    """The smallest hashes of its word pairs: most of them survive a small edit."""
    if len(written.prose) < 1.5 * len(written.statement):
        return ""
    words = written.prose.lower().split()
    hashes = {zlib.crc32(" ".join(words[i : i + 2]).encode()) for i in range(len(words))}
    return "".join(f"{value & 0xFFFF:04x}" for value in sorted(hashes)[:_SKETCH])


def _trigrams(text: str) -> set[str]:
    padded = f"  {text.casefold()} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}


def _pieces(hashes: str) -> set[str]:
    return {hashes[i : i + 4] for i in range(0, len(hashes), 4)}


def predecessors(
    new: Sequence[ParsedEntry], missing: Collection[Seen], contents: Mapping[str, bytes]
) -> dict[str, list[str]]:
    """For each new entry, by its key, the ids of the missing entries that live on in it.

    An entry that was split lives on in the part that has its statement.
    """
    wanted = {seen.key or seen.entry: seen for seen in missing}
    sources = {seen.source for seen in missing} & contents.keys()
    found: dict[str, list[str]] = {}
    for source, entries in groupby(new, lambda written: written.source):
        for heading, group in (
            _under_headings(entries, contents[source]) if source in sources else ()
        ):
            for count, last in enumerate(group[:_MOST_SUCCESSORS], 1):
                text = contents[source][heading : last.end].decode()
                for key in wanted.keys() & _keys(_as_read(text), group[0]):
                    seen = wanted.pop(key)
                    found.setdefault(_closest(seen, group[:count]).key, []).append(seen.entry)
            for written in group:
                if joined := [wanted.pop(key).entry for key in _joined(written, wanted)]:
                    found.setdefault(written.key, []).extend(joined)
    return found


def _under_headings(
    entries: Iterator[ParsedEntry], data: bytes
) -> Iterator[tuple[int, list[ParsedEntry]]]:
    """The entries, grouped by the offset of the last heading at or before their start."""
    headings = [0, *(found.start() for found in _HEADING.finditer(data))]
    for after, group in groupby(entries, lambda written: bisect_right(headings, written.start)):
        yield headings[after - 1], list(group)


def _joined(written: ParsedEntry, wanted: Collection[str]) -> list[str]:
    """The wanted keys that runs of this entry's blocks have."""
    text = _as_read(written.text)
    cuts = sorted({0, len(text), *(found.start() for found in _BLOCK_START.finditer(text))})
    starts = {
        key: start
        for number, start in enumerate(cuts)
        for end in cuts[number + 1 : number + 1 + _MOST_BLOCKS]
        for key in _keys(text[start:end], written)
        if key in wanted
    }
    # One old entry with more text after it is what an edit looks like.
    return list(starts) if any(starts.values()) else []


def _as_read(text: str) -> str:
    return _COMMENT.sub("", redact(text.removeprefix("\ufeff").replace("\r\n", "\n")))


def _keys(text: str, near: ParsedEntry) -> set[str]:
    """The keys that this text may have had, since a date and a session count in a key."""
    dates: set[dt.date | None] = {None, near.date}
    for found in (*islice(DATE.finditer(text[:200]), 2), *DATE.finditer(near.context)):
        with suppress(BadValueError):
            dates.add(date_of(found))
    names = {None, near.session, near.label}
    return {entry_key(text, name, date) for name in names for date in dates}


def _closest(seen: Seen, parts: Sequence[ParsedEntry]) -> ParsedEntry:
    """Only the statement's start tells, since its end may have run on into the next part."""
    words = set(re.findall(r"\w+", seen.statement.casefold())[:10])
    return max(parts, key=lambda part: len(words & set(re.findall(r"\w+", part.text.casefold()))))
