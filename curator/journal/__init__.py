"""Parse lesson files into entries.

`read_screened` is the way in. It redacts a file before `reader` parses it, so that nothing
sensitive gets past an entry's own text.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from curator.agents.loading import is_instruction_file
from curator.journal.instructions import is_lesson
from curator.journal.lines import check_text
from curator.journal.reader import NO_ENTRY, read_segment, segments
from curator.journal.walk import Stack
from curator.model import ParsedEntry, ParsedFile, Problem
from curator.screening import Finding, find_credentials, find_personal, find_secrets, hazard, redact
from curator.screening.findings import allowed, merged
from curator.text.digest import digest
from curator.text.lazy import regex

_NAMES_SESSION = regex(r"(?i)session[^\n]{0,40}\Z|session:\s+\Z")


@dataclass(frozen=True, slots=True)
class Secret:
    line: int
    kind: str
    start: int  # in characters; the value itself is never kept
    end: int


@dataclass(frozen=True, slots=True)
class Screened:
    reading: ParsedFile
    secrets: tuple[Secret, ...]


@dataclass(frozen=True, slots=True)
class Segment(Screened):
    """With what the next one needs to know of all before it."""

    stack: Stack
    hidden_session: str  # a hash of the last redacted value that named a session


Remember = Callable[[str, bytes, Callable[[], Segment]], Segment]


def secrets_in(text: str) -> tuple[Secret, ...]:
    found, line, position = [], 1, 0
    for start, end, kind in find_secrets(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(line, kind, start, end))
    return tuple(found)


def read_screened(
    data: bytes,
    source: str,
    remember: Remember = lambda _name, _data, make: make(),
    known: Container[str] = (),
) -> Screened:
    """Entries come from the redacted file, so ids do not change when it is scrubbed.

    Only `text`, `start` and `end` refer to the file as it is. `remember` is a cache's `get`.
    An instruction file gives only its lessons, and the entries whose keys are `known` already.
    """
    check_text(data, source)
    pieces = segments(data)
    entries: list[ParsedEntry] = []
    problems: list[Problem] = []
    secrets: list[Secret] = []
    skipped: Counter[str] = Counter()
    segment = Segment(ParsedFile(), (), [], "")
    offset = characters = lines = 0
    for piece in pieces:
        before = segment.stack, segment.hidden_session, len(pieces) == 1
        read = partial(_read_segment, piece, source, *before)
        segment = remember(f"{source} {before} {allowed()}", piece, read)
        reading = segment.reading
        entries += (_moved(written, offset, lines) for written in reading.entries)
        problems += (replace(problem, line=problem.line + lines) for problem in reading.problems)
        secrets += (
            Secret(s.line + lines, s.kind, s.start + characters, s.end + characters)
            for s in segment.secrets
        )
        skipped.update(reading.skipped)
        offset, characters = offset + len(piece), characters + len(piece.decode())
        lines += len(piece.splitlines()) if len(pieces) > 1 else 0
    if is_instruction_file(source):  # it was not written for curator, so it has no faults
        kept = (written for written in entries if written.key in known or is_lesson(written))
        entries = [replace(written, instruction_files=(source,)) for written in kept]
        problems, skipped = [], Counter()
    elif len(pieces) > 1 and not entries and not problems:
        problems.append(Problem(source, 1, NO_ENTRY))
    whole = ParsedFile(tuple(_kept_apart(entries)), dict(skipped), tuple(problems))
    return Screened(whole, tuple(secrets))


def _read_segment(data: bytes, source: str, stack: Stack, hidden: str, is_whole: bool) -> Segment:
    text = data.decode()
    spans = merged([*find_credentials(text), *find_personal(text)])
    redacted = _Redacted(text, spans, hidden)
    reading, left_open = read_segment(redacted.data, source, stack, is_whole)
    entries = map(redacted.restored, reading.entries) if spans or hidden else reading.entries
    screened = replace(reading, entries=tuple(map(with_hazard, entries)))
    return Segment(screened, secrets_in(text) if spans else (), left_open, redacted.names[-1][1])


def _moved(written: ParsedEntry, offset: int, lines: int) -> ParsedEntry:
    # In place, since nobody else has it yet and `replace` would double the time of a warm read.
    if offset:
        object.__setattr__(written, "line", written.line + lines)
        object.__setattr__(written, "start", written.start + offset)
        object.__setattr__(written, "end", written.end + offset)
    return written


def _kept_apart(entries: Iterable[ParsedEntry]) -> Iterator[ParsedEntry]:
    """Once their sessions' names are scrubbed, only their order tells equal entries apart."""
    copies: Counter[str] = Counter()
    for written in entries:
        if written.session and "REDACTED-" in written.session and written.session in written.text:
            copies[written.key] += 1
            identity = f"{written.key} {written.source} {copies[written.key]}"
            yield replace(written, key=f"e-{digest(identity)}")
        else:
            yield written


class _Redacted:
    """A text with its findings replaced, and the way back from an entry of that to the original."""

    def __init__(self, text: str, spans: Iterable[Finding], hidden_session: str) -> None:
        self._original, clean = text.encode(), bytearray()
        self._marks, self._shifts, done = [0], [0], 0
        # Hashes of the hidden values that name a session, by their offset in `data`.
        self.names = [(0, hidden_session)]
        for start, end, kind in spans:
            value = text[start:end]
            placeholder = redact(value, [Finding(0, len(value), kind)]).encode()
            clean += text[done:start].encode() + placeholder
            self._marks.append(len(clean))
            if _NAMES_SESSION.search(text[max(start - 60, 0) : start]):
                self.names.append((len(clean), digest(value)))
            self._shifts.append(self._shifts[-1] + len(value.encode()) - len(placeholder))
            done = end
        self.data = bytes(clean) + text[done:].encode()

    def restored(self, written: ParsedEntry) -> ParsedEntry:
        start, end = (
            n + self._shifts[bisect_right(self._marks, n) - 1] for n in (written.start, written.end)
        )
        original = self._original[start:end].decode(errors="replace")
        session, key = written.session, written.key
        if session and "REDACTED-" in session:  # three addresses are still three sessions
            own = [name for at, name in self.names if written.start < at <= written.end]
            above = [name for at, name in self.names if at <= written.start]
            name = " ".join(own or above[-1:])
            session, key = f"{session}-{digest(name, 4)}", f"e-{digest(f'{key} {name}')}"
        return replace(written, key=key, text=original, start=start, end=end, session=session)


def with_hazard(written: ParsedEntry) -> ParsedEntry:
    # Markup can hide a value from the first look; plain text cannot.
    prose = redact(written.prose)
    if prose != written.prose:
        why = written.fields.why and redact(written.fields.why)
        fields = replace(written.fields, why=why)
        written = replace(written, statement=redact(written.statement), prose=prose, fields=fields)
    fields = written.fields
    if fields.files or fields.commands or fields.errors:  # so can the escapes of YAML and JSON
        files, commands, errors = (
            tuple(map(redact, stated)) for stated in (fields.files, fields.commands, fields.errors)
        )
        fields = replace(fields, files=files, commands=commands, errors=errors)
        written = replace(written, fields=fields)
    reason = hazard(f"{written.context}\n{written.text}") or hazard(written.statement)
    return replace(written, hazard=reason) if reason else written
