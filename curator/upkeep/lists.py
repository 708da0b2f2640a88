"""`entries`, `patterns` and `archive-candidates`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from curator.archive.ageing import ageing_of, obstacles, staying
from curator.journal import read_screened
from curator.journal.lines import MAX_FILE_BYTES
from curator.memory import steps, views
from curator.memory.context import Context
from curator.memory.load import named_files
from curator.memory.state import PendingState
from curator.memory.steps import read_matched_state, read_state
from curator.model import Entry
from curator.results import ArchiveCandidates, EntryInfo, PatternInfo
from curator.store import layout
from curator.store.files import read_limited


def entries(context: Context, files: Sequence[str | Path]) -> list[EntryInfo]:
    root, paths = context.workspace.root, named_files(context, files)
    inside = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
    pending = read_state(context, inside)
    if files:
        found = [entry for path in paths for entry in _entries_in(pending, path)]
    else:
        found = [entry for entry in pending.entries.values() if entry.location != "gone"]
        found += _copies(pending, found)
        context.warn(pending.problems)
    judged = pending.ledger.judged
    return [
        views.entry_info(entry, pending.ledger.pattern_of(entry.id) if entry.id in judged else None)
        for entry in found
    ]


def _copies(pending: PendingState, entries: Sequence[Entry]) -> list[Entry]:
    """Where other instruction files have the same text, so that the list names every source."""
    shared = {e.written.key: e for e in entries if e.written.instruction_files}
    return [
        replace(shared[written.key], written=written)
        for file in pending.files.parsed.values()
        for written in file.entries
        if written.key in shared and written.source != shared[written.key].written.source
    ]


def restorable(context: Context) -> list[EntryInfo]:
    archived = [entry for entry in entries(context, ()) if entry.archived]
    return sorted(archived, key=lambda entry: entry.day, reverse=True)


def _entries_in(pending: PendingState, path: Path) -> list[Entry]:
    root = pending.context.workspace.root
    source = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    if source in pending.files.contents and layout.is_generated(source):
        return [entry for entry in pending.entries.values() if entry.written.source == source]
    reading = pending.files.parsed.get(source)
    if not reading:
        reading = read_screened(read_limited(path, MAX_FILE_BYTES), source).reading
    pending.context.warn(reading.problems)
    days = steps.days_and_sessions(
        pending, [w for w in reading.entries if w.key not in pending.ledger.ids]
    )
    found: dict[str, Entry] = {}
    for written in reading.entries:
        id_ = pending.ledger.id_of(written.key)
        seen = pending.ledger.seen.get(id_)
        day, session = (seen.day, seen.session) if seen else days[id_][:2]
        found.setdefault(id_, Entry(id_, written, day, session, len(found)))
    return list(found.values())


def patterns(context: Context) -> list[PatternInfo]:
    pending = read_matched_state(context)
    context.warn(pending.problems)
    pending.record(steps.promote(pending))
    ranked = sorted(pending.memory.patterns.values(), key=lambda p: -len(p.sessions))
    return [views.pattern_info(pattern) for pattern in ranked]


def archive_candidates(context: Context) -> ArchiveCandidates:
    pending = read_matched_state(context)
    pending.record(steps.promote(pending))
    ageing = ageing_of(pending, pending.files.archivable_sources)
    return ArchiveCandidates(
        due=views.move_infos(ageing.due()),
        stale=views.move_infos(ageing.stale_moves()),
        protected=views.move_infos(staying(ageing)),
        notes=list(obstacles(pending)),
    )
