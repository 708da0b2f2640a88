"""Ledger files: a header line, then a record a line. Each is written once and never changed."""

import datetime as dt
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec

from curator.errors import RefusedError
from curator.model import Change
from curator.store import layout
from curator.store.records import Answered, Listed, Parted, Pin, Record, RulesFor, Silence
from curator.store.workspace import Workspace
from curator.text.digest import digest

FORMAT = 3
# The format that brought each later kind of record.
_SINCE: dict[type, int] = {Pin: 2, Listed: 3, Answered: 3, Silence: 3, Parted: 3, RulesFor: 3}
_RECORDS: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    clock: int  # one more than the highest that the writer could see
    day: dt.date
    records: int = msgspec.field(name="facts")


class Page(NamedTuple):
    clock: int
    day: dt.date
    path: str
    records: list[Record]


def read_ledger(workspace: Workspace) -> list[Page]:
    """Every page, in an order that does not depend on how branches were merged."""
    paths = workspace.find_generated([f"{layout.LEDGER}/*/*.jsonl"])
    return sorted(_parse(path, workspace.read(path) or b"") for path in paths)


def new_page(clock: int, day: dt.date, records: Sequence[Record]) -> Change:
    # Only a page that needs a later format is closed to earlier releases.
    version = max((_SINCE.get(type(record), 1) for record in records), default=1)
    lines = [_Header(version, clock, day, len(records)), *records]
    content = msgspec.json.Encoder().encode_lines(lines)
    # Named by content, so two branches write the same name only for the same bytes.
    return Change(f"{layout.LEDGER}/{day.year}/{day}-{digest(content)}.jsonl", None, content)


def is_as_written(path: str, content: bytes) -> bool:
    return digest(content.replace(b"\r\n", b"\n")) in path


def require_known_format(path: str, found: int, known: int) -> None:
    if found > known:
        raise RefusedError(
            f"this is format {found}, from a newer curator; this one reads up to "
            f"format {known}. Upgrade curator.",
            path=path,
            line=1,
        )


def damaged(path: str, line: int, reason: object) -> RefusedError:
    return RefusedError(
        f"this file is damaged ({reason}). Take it back from history: find the "
        f"last good commit with `git log -- {path}`, then `git checkout COMMIT -- {path}`.",
        path=path,
        line=line,
    )


@lru_cache(maxsize=1 << 12)  # the check before a commit reads every page again
def _parse(path: str, content: bytes) -> Page:
    first, *lines = content.removeprefix(b"\xef\xbb\xbf").splitlines() or [b""]
    records: list[Record] = []
    number = 1
    try:
        require_known_format(path, msgspec.json.decode(first, type=_Version).format, FORMAT)
        header = msgspec.json.decode(first, type=_Header)
        for line in lines:
            number += 1
            if line.strip():
                records.append(_RECORDS.decode(line))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, number, error) from error
    if len(records) != header.records:
        raise damaged(path, number, f"it has {len(records)} records, not {header.records}")
    return Page(header.clock, header.day, path, records)
