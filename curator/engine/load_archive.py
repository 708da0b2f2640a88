"""Read the archive's files as records and entries."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from curator.curation.ageing import log_day, log_id
from curator.engine.context import Context
from curator.engine.own_files import own_archive
from curator.model import ParsedEntry
from curator.screening import redact
from curator.screening.allowed import allowed
from curator.sources import Secret, read_screened, secrets_in, with_hazard
from curator.sources.journal import read_one
from curator.store import archive, cold
from curator.store.cache import Cache
from curator.store.facts import Archived, Restored
from curator.store.files import decode
from curator.store.ledger import Page


@dataclass(frozen=True)
class ArchiveFile:
    records: list[tuple[archive.Record, tuple[ParsedEntry, ...]]]
    secrets: tuple[Secret, ...]


def restored_items(pages: Sequence[Page]) -> set[str]:
    """The items that were restored and not archived again."""
    items: set[str] = set()
    for fact in (fact for page in pages for fact in page.facts):
        if isinstance(fact, Restored):
            items.add(fact.item)
        elif isinstance(fact, Archived):
            items.discard(fact.item)
    return items


def read_archive(context: Context, archived: set[str]) -> Iterator[tuple[str, bytes, ArchiveFile]]:
    workspace = context.workspace
    cache = Cache(workspace.cache / "archive", ArchiveFile)
    for path, data in own_archive(workspace, archived):
        yield path, data, cache.get(f"{path} {allowed()}", data, partial(_parsed, path, data))
    cache.save()


def searchable_text(path: str, data: bytes) -> str:
    if cold.holds_records(path):
        return "\n".join(record.context + record.text for record in cold.parse(path, data))
    return decode(path, data)


def _parsed(path: str, data: bytes) -> ArchiveFile:
    text = searchable_text(path, data)
    if cold.holds_records(path):
        filed = [(record, 1) for record in cold.parse(path, data)]
    elif archive.holds_records(path):
        filed = [(each.record, each.line) for each in archive.parse(path, data)]
    else:
        source = f"context/daily/{path.rpartition('/')[2]}"
        day = log_day(source) or dt.date.min
        filed = [(archive.Record(log_id(source), source, day, day, "a daily log", text), 1)]
    return ArchiveFile([(r, _entries_of(r, path, line)) for r, line in filed], secrets_in(text))


def _entries_of(record: archive.Record, path: str, line: int) -> tuple[ParsedEntry, ...]:
    if record.is_rest:
        return ()
    if record.is_daily_log:
        entries = read_screened(record.text.encode(), record.source).reading.entries
        return tuple(replace(written, source=path) for written in entries)
    written = replace(
        read_one(redact(record.text), record.source, record.context),
        key=record.id,
        text=record.text,
        source=path,
        line=line,
        date=record.date,
        session=record.session,
        label=record.label,
        feedback=record.feedback,
    )
    return (with_hazard(written),)
