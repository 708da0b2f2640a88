"""Read a file so that nothing sensitive gets past its entries' own text."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

from curator.model import Reading, Written
from curator.sources import read
from curator.text.digest import digest
from curator.text.findings import merged
from curator.text.screening import Finding, find_personal, find_secrets, hazard, redact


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


def secrets_in(text: str) -> tuple[Secret, ...]:
    found, line, position = [], 1, 0
    for start, end, kind in find_secrets(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(line, kind, start, end))
    return tuple(found)


def read_screened(data: bytes, source: str) -> Screened:
    """Entries come from the redacted file, so ids do not change when it is scrubbed.

    Only `text`, `start` and `end` refer to the file as it is.
    """
    reading = read(data, source)  # first, because it refuses what cannot be decoded
    text = data.decode()
    secrets = secrets_in(text)
    personal = find_personal(text)
    if secrets or personal:
        reading = _read_redacted(text, merged([*find_secrets(text), *personal]), source)
    entries = tuple(with_hazard(written) for written in reading.entries)
    return Screened(replace(reading, entries=entries), secrets)


def _read_redacted(text: str, spans: Iterable[Finding], source: str) -> Reading:
    data, clean = text.encode(), bytearray()
    marks, shifts, done = [0], [0], 0
    for start, end, kind in spans:
        value = text[start:end]
        placeholder = redact(value, [Finding(0, len(value), kind)]).encode()
        clean += text[done:start].encode() + placeholder
        marks.append(len(clean))
        shifts.append(shifts[-1] + len(value.encode()) - len(placeholder))
        done = end
    reading = read(bytes(clean) + text[done:].encode(), source)

    def restored(written: Written) -> Written:
        start, end = (n + shifts[bisect_right(marks, n) - 1] for n in (written.start, written.end))
        original = data[start:end].decode(errors="replace")
        session = written.session
        if session and "REDACTED-" in session:  # three addresses are still three sessions
            line = next((row for row in original.splitlines() if "session" in row.lower()), "")
            session = f"{session}-{digest(line.strip(), 4)}"
        return replace(written, text=original, start=start, end=end, session=session)

    return replace(reading, entries=tuple(map(restored, reading.entries)))


def with_hazard(written: Written) -> Written:
    # Markup can hide a value from the first look; plain text cannot.
    if (prose := redact(written.prose)) != written.prose:
        why = written.fields.why and redact(written.fields.why)
        fields = replace(written.fields, why=why)
        written = replace(written, statement=redact(written.statement), prose=prose, fields=fields)
    reason = hazard(f"{written.context}\n{written.text}") or hazard(written.statement)
    return replace(written, hazard=reason) if reason else written
