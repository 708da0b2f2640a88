"""Read a file so that nothing sensitive gets past its entries' own text."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from curator.model import Reading, Written
from curator.sources import read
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
    entries = tuple(map(with_hazard, _kept_apart(reading.entries)))
    return Screened(replace(reading, entries=entries), secrets)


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


def _read_redacted(text: str, spans: Iterable[Finding], source: str) -> Reading:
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
    reading = read(bytes(clean) + text[done:].encode(), source)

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

    return replace(reading, entries=tuple(map(restored, reading.entries)))


def with_hazard(written: Written) -> Written:
    # Markup can hide a value from the first look; plain text cannot.
    if (prose := redact(written.prose)) != written.prose:
        why = written.fields.why and redact(written.fields.why)
        fields = replace(written.fields, why=why)
        written = replace(written, statement=redact(written.statement), prose=prose, fields=fields)
    reason = hazard(f"{written.context}\n{written.text}") or hazard(written.statement)
    return replace(written, hazard=reason) if reason else written
