"""Read all that a workspace holds: its sources and its archive."""

import datetime as dt
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from curator.curation.ageing import log_day, log_id
from curator.curation.ledger_state import LedgerState
from curator.curation.reconcile import LocatedEntry
from curator.curation.sessions import date_entries, needs_history
from curator.engine.context import Context
from curator.errors import RefusedError
from curator.model import Entry, Location, ParsedEntry, ParsedFile, Problem, Use
from curator.render.agents import TARGETS
from curator.screening import redact
from curator.sources import Screened, Secret, Segment, read_screened, secrets_in, with_hazard
from curator.sources.journal import MAX_FILE_BYTES, read_one
from curator.store import archive, cold, layout
from curator.store.cache import Cache
from curator.store.git.line_history import Origin, line_origins
from curator.store.sessions import USES, parse_uses
from curator.store.workspace import decode, matches

_ARCHIVE = (*archive.FILES, f"{layout.DAILY_ARCHIVE}/[0-9]*/**/*.md", cold.FILES)


@dataclass(frozen=True)
class _Stored:
    records: list[tuple[archive.Record, tuple[ParsedEntry, ...]]]
    secrets: tuple[Secret, ...]


@dataclass
class WorkspaceFiles:
    context: Context
    files: dict[str, bytes] = field(default_factory=dict)  # sources and archive files
    readings: dict[str, ParsedFile] = field(default_factory=dict)  # the sources alone
    found: list[LocatedEntry] = field(default_factory=list)
    records: list[tuple[str, archive.Record]] = field(default_factory=list)  # with their files
    secrets: dict[str, tuple[Secret, ...]] = field(default_factory=dict)
    logs: dict[str, str] = field(default_factory=dict)  # of entries in archived daily logs, by key
    dormant: set[str] = field(default_factory=set)  # restored, though a cold file still has them
    uses: list[Use | Problem] = field(default_factory=list)

    @cached_property
    def segments(self) -> Cache[Segment]:
        return Cache(self.context.workspace.cache / "sources", Segment)

    def read(self, path: str, data: bytes) -> Screened:
        return read_screened(data, path, self.segments.get)

    def text(self, path: str) -> str:
        return _searchable(path, self.files[path])

    def item_of(self, entry: Entry) -> str:
        """The archive's name for a stored entry: its own id, or its daily log's."""
        return self.logs.get(entry.written.key, entry.id)

    @property
    def problems(self) -> tuple[Problem, ...]:
        read = (problem for reading in self.readings.values() for problem in reading.problems)
        return (*read, *(use for use in self.uses if isinstance(use, Problem)))

    @property
    def skipped(self) -> dict[str, int]:
        return dict(sum((Counter(r.skipped) for r in self.readings.values()), Counter()))

    def dates(self, new: Sequence[ParsedEntry]) -> dict[str, tuple[dt.date, str]]:
        """The day and session of entries that the ledger has not seen."""
        if not new:
            return {}
        git, today = self.context.workspace.git, self.context.today
        undated = sorted({w.source for w in new if needs_history(w) and w.source in self.readings})
        origins = line_origins(git, undated, today)
        uncommitted = Origin(today, git.author if undated else "curator", None)
        dated: dict[str, tuple[dt.date, str]] = {}
        for source in undated:
            entries = self.readings[source].entries
            days = date_entries(entries, origins.get(source, ()), uncommitted)
            dated |= reversed([(w.key, day) for w, day in zip(entries, days, strict=True)])
        rest = [written for written in new if written.key not in dated]
        return dated | dict(
            zip((w.key for w in rest), date_entries(rest, (), uncommitted), strict=True)
        )


def load_shelf(context: Context, state: LedgerState, named: Sequence[str] = ()) -> WorkspaceFiles:
    workspace, shelf = context.workspace, WorkspaceFiles(context)
    for path in source_paths(context, state, named):
        if (data := read_source(context, path)) is not None:
            screened = shelf.read(path, data)
            shelf.files[path], shelf.readings[path] = data, screened.reading
            shelf.found += ((written, "live") for written in screened.reading.entries)
            if screened.secrets:
                shelf.secrets[path] = screened.secrets
    shelf.segments.save()
    archived = Cache(workspace.cache / "archive", _Stored)
    shelf.dormant = state.restored.keys() - state.archived.keys()
    for path in workspace.find(_ARCHIVE):
        shelf.files[path] = data = workspace.read(path) or b""
        stored = archived.get(path, data, partial(_read_archive, path, data))
        place: Location = "cold" if cold.holds_records(path) else "archived"
        for record, entries in stored.records:
            shelf.records.append((path, record))
            if place == "archived" or record.id not in shelf.dormant:
                shelf.found += ((written, place) for written in entries)
            if record.is_daily_log:
                shelf.logs |= dict.fromkeys((written.key for written in entries), record.id)
        if stored.secrets:
            shelf.secrets[path] = stored.secrets
    archived.save()
    for path in workspace.find([USES]):
        shelf.files[path] = workspace.read(path) or b""
        shelf.uses += parse_uses(path, shelf.files[path])
    return shelf


def stored_paths(context: Context) -> list[str]:
    """Every file that a reading of the workspace depends on, bar sources that a run was given."""
    settings = context.settings
    sources = [*layout.USUAL_SOURCES, *settings.sources, *settings.archive_sources]
    others = [*_ARCHIVE, USES, layout.MEMORY, f"{layout.LEDGER}/**/*.jsonl"]
    return context.workspace.find([*sources, *others, *(t.path for t in TARGETS.values())])


def source_paths(context: Context, state: LedgerState, named: Sequence[str]) -> list[str]:
    """The usual places, what the settings add, and any file that an earlier run was given."""
    workspace, settings = context.workspace, context.settings
    found = workspace.find([*layout.USUAL_SOURCES, *settings.sources, *settings.archive_sources])
    remembered = {seen.source for seen in state.seen.values()}.difference(found)
    found += sorted(path for path in remembered if (workspace.root / path).is_file())
    kept = [path for path in found if not matches(path, settings.exclude)]
    real = dict.fromkeys(map(workspace.real_path, [*kept, *named]))
    return [path for path in real if not layout.is_generated(path)]


def read_source(context: Context, path: str) -> bytes | None:
    # One byte past the limit is enough for the reader to refuse the file.
    return context.workspace.read(path, MAX_FILE_BYTES + 1)


def named_files(context: Context, names: Iterable[str | Path]) -> list[Path]:
    """The files that a person named, a folder standing for the Markdown in it."""
    files = []
    for name in names:
        path = Path(os.path.realpath(context.start / name))
        if not path.is_dir() and not path.is_file():
            raise RefusedError(f"{name}: there is no such file. Check the name and the folder.")
        files += sorted(path.rglob("*.md")) if path.is_dir() else [path]
    return files


def _searchable(path: str, data: bytes) -> str:
    if cold.holds_records(path):
        return "\n".join(record.context + record.text for record in cold.parse(path, data))
    return decode(path, data)


def _read_archive(path: str, data: bytes) -> _Stored:
    text = _searchable(path, data)
    if cold.holds_records(path):
        filed = [(record, 1) for record in cold.parse(path, data)]
    elif archive.holds_records(path):
        filed = [(each.record, each.line) for each in archive.parse(path, data)]
    else:
        source = f"context/daily/{path.rpartition('/')[2]}"
        day = log_day(source) or dt.date.min
        filed = [(archive.Record(log_id(source), source, day, day, "a daily log", text), 1)]
    return _Stored([(r, _entries_of(r, path, line)) for r, line in filed], secrets_in(text))


def _entries_of(record: archive.Record, path: str, line: int) -> tuple[ParsedEntry, ...]:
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
