"""Read a file so that nothing sensitive gets past its entries' own text."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from curator.model import Problem, Reading, Written
from curator.sources import read_segment
from curator.sources.lines import check_text
from curator.sources.segments import segments
from curator.sources.walk import Stack
from curator.text.digest import digest
from curator.text.findings import merged
from curator.text.screening import Finding, find_personal, find_secrets, hazard, redact

_NAMES_SESSION = re.compile(r"(?i)session[^\n]{0,40}\Z|session:\s+\Z")


@dataclass(frozen=True, slots=True)
class Secret:
    line: int
    kind: str
    start: int  # in characters; the value itself is never kept
    end: int


@dataclass(frozen=True, slots=True)
class Screened:
    reading: Reading
    secrets: tuple[Secret, ...]


@dataclass(frozen=True, slots=True)
class Segment(Screened):
    stack: Stack


Remember = Callable[[str, bytes, Callable[[], Segment]], Segment]


def secrets_in(text: str) -> tuple[Secret, ...]:
    found, line, position = [], 1, 0
    for start, end, kind in find_secrets(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(line, kind, start, end))
    return tuple(found)


def read_screened(
    data: bytes, source: str, remember: Remember = lambda _name, _data, make: make()
) -> Screened:
    """Entries come from the redacted file, so ids do not change when it is scrubbed.

    Only `text`, `start` and `end` refer to the file as it is. `remember` is a cache's `get`.
    """
    check_text(data, source)
    pieces = segments(data)
    entries: list[Written] = []
    problems: list[Problem] = []
    secrets: list[Secret] = []
    skipped: Counter[str] = Counter()
    stack: Stack = []
    offset = characters = lines = 0
    for piece in pieces:
        read = partial(_read_segment, piece, source, stack, len(pieces) == 1)
        segment = remember(f"{source} {len(pieces) == 1} {stack}", piece, read)
        reading, stack = segment.reading, segment.stack
        entries += (_moved(written, offset, lines) for written in reading.entries)
        problems += (replace(problem, line=problem.line + lines) for problem in reading.problems)
        secrets += (
            Secret(s.line + lines, s.kind, s.start + characters, s.end + characters)
            for s in segment.secrets
        )
        skipped.update(reading.skipped)
        offset, characters = offset + len(piece), characters + len(piece.decode())
        lines += len(piece.splitlines()) if len(pieces) > 1 else 0
    whole = Reading(tuple(_kept_apart(entries)), dict(skipped), tuple(problems))
    return Screened(whole, tuple(secrets))


def _read_segment(data: bytes, source: str, stack: Stack, is_whole: bool) -> Segment:
    def read(content: bytes) -> tuple[Reading, Stack]:
        return read_segment(content, source, stack, is_whole)

    text = data.decode()
    spans = merged([*find_secrets(text), *find_personal(text)])
    reading, left_open = _read_redacted(text, spans, read) if spans else read(data)
    screened = replace(reading, entries=tuple(map(with_hazard, reading.entries)))
    return Segment(screened, secrets_in(text) if spans else (), left_open)


def _moved(written: Written, offset: int, lines: int) -> Written:
    # In place, since nobody else has it yet and `replace` would double the time of a warm read.
    if offset:
        object.__setattr__(written, "line", written.line + lines)
        object.__setattr__(written, "start", written.start + offset)
        object.__setattr__(written, "end", written.end + offset)
    return written


def _kept_apart(entries: Iterable[Written]) -> Iterator[Written]:
    """Once their sessions' names are scrubbed, only their places tell equal entries apart."""
    copies: Counter[str] = Counter()
    for written in entries:
        if written.session and "REDACTED-" in written.session and written.session in written.text:
            copies[written.key] += 1
            place = f"{written.key} {written.source} {copies[written.key]}"
            yield replace(written, key=f"e-{digest(place)}")
        else:
            yield written


def _read_redacted(
    text: str, spans: Iterable[Finding], read: Callable[[bytes], tuple[Reading, Stack]]
) -> tuple[Reading, Stack]:
    data, clean = text.encode(), bytearray()
    marks, shifts, done = [0], [0], 0
    names: list[tuple[int, str]] = []  # hidden values that name a session, by place in `clean`
    for start, end, kind in spans:
        value = text[start:end]
        placeholder = redact(value, [Finding(0, len(value), kind)]).encode()
        clean += text[done:start].encode() + placeholder
        marks.append(len(clean))
        if _NAMES_SESSION.search(text[max(start - 60, 0) : start]):
            names.append((len(clean), value))
        shifts.append(shifts[-1] + len(value.encode()) - len(placeholder))
        done = end
    reading, stack = read(bytes(clean) + text[done:].encode())

    def restored(written: Written) -> Written:
        start, end = (n + shifts[bisect_right(marks, n) - 1] for n in (written.start, written.end))
        original = data[start:end].decode(errors="replace")
        session, key = written.session, written.key
        if session and "REDACTED-" in session:  # three addresses are still three sessions
            own = [name for at, name in names if written.start < at <= written.end]
            above = [name for at, name in names if at <= written.start]
            name = " ".join(own or above[-1:])
            session, key = f"{session}-{digest(name, 4)}", f"e-{digest(f'{key} {name}')}"
        return replace(written, key=key, text=original, start=start, end=end, session=session)

    return replace(reading, entries=tuple(map(restored, reading.entries))), stack


def with_hazard(written: Written) -> Written:
    # Markup can hide a value from the first look; plain text cannot.
    if (prose := redact(written.prose)) != written.prose:
        why = written.fields.why and redact(written.fields.why)
        fields = replace(written.fields, why=why)
        written = replace(written, statement=redact(written.statement), prose=prose, fields=fields)
    reason = hazard(f"{written.context}\n{written.text}") or hazard(written.statement)
    return replace(written, hazard=reason) if reason else written
