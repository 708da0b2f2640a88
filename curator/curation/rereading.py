"""Recognise entries whose text is unchanged, but which the reader now divides otherwise.

An entry's key is the hash of its text. So a stretch of the file with that hash proves where the
entry stands, whichever release read it.
"""

import datetime as dt
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice

from curator.model import ParsedEntry
from curator.screening import redact
from curator.sources.journal.collector import entry_key
from curator.store.facts import Seen
from curator.text.dates import DATE, BadValueError, date_of

_BLOCK_START = re.compile(r"(?m)(?<=\n\n)(?=\S)|^(?=[-*+] |\d+[.)] |\*\*)")
_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.*?-->[ \t]*$")
_HEADING = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?#{1,6} ")
_MOST_BLOCKS = 12  # in one former entry
_MOST_SUCCESSORS = 100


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
