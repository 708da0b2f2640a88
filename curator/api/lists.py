"""Commands that only look: entries, patterns, what is pending or old, and past runs."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

import msgspec

from curator.curation.ageing import move_entry
from curator.curation.freshness import freshness
from curator.engine import views
from curator.engine.context import Context
from curator.engine.draft import Draft, current
from curator.engine.load import named_files
from curator.model import Entry, Memory, Pattern
from curator.results import (
    ArchiveCandidates,
    Candidate,
    EntryInfo,
    LogRecord,
    Match,
    PatternInfo,
    Pending,
)
from curator.sources import read_screened
from curator.sources.journal import MAX_FILE_BYTES
from curator.store import layout
from curator.store.logs import read_logs


def entries(context: Context, files: Sequence[str | Path]) -> list[EntryInfo]:
    root, paths = context.workspace.root, named_files(context, files)
    inside = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
    draft = current(context, inside)
    if files:
        found = [entry for path in paths for entry in _entries_in(draft, path)]
    else:
        found = [entry for entry in draft.entries.values() if entry.location != "gone"]
        context.warn(draft.problems)
    judged = draft.state.judged
    return [
        views.entry_info(entry, draft.state.pattern_of(entry.id) if entry.id in judged else None)
        for entry in found
    ]


def _entries_in(draft: Draft, path: Path) -> list[Entry]:
    root = draft.context.workspace.root
    source = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    if source in draft.shelf.files and layout.is_generated(source):
        return [entry for entry in draft.entries.values() if entry.written.source == source]
    if not (reading := draft.shelf.readings.get(source)):
        with path.open("rb") as file:
            reading = read_screened(file.read(MAX_FILE_BYTES + 1), source).reading
    draft.context.warn(reading.problems)
    days = draft.shelf.dates([w for w in reading.entries if w.key not in draft.state.ids])
    found: dict[str, Entry] = {}
    for written in reading.entries:
        id_ = draft.state.ids.get(written.key, written.key)
        seen = draft.state.seen.get(id_)
        day, session = (seen.day, seen.session) if seen else days[id_]
        found.setdefault(id_, Entry(id_, written, day, session, len(found)))
    return list(found.values())


def patterns(context: Context) -> list[PatternInfo]:
    draft = current(context).match()
    context.warn(draft.problems)
    draft.promote()
    ranked = sorted(draft.memory.patterns.values(), key=lambda p: -len(p.sessions))
    return [views.pattern_info(pattern) for pattern in ranked]


def pending(context: Context, everything: bool) -> Pending:
    draft = current(context).match()
    context.warn(draft.problems)
    return _pending(draft.memory, context.settings.min_sessions, everything, context.today)


def _pending(memory: Memory, needed: int, everything: bool, today: dt.date) -> Pending:
    def completes(pattern: Pattern, other: str) -> bool:
        both = pattern, memory.patterns[other]
        apart = not any(p.promoted or len(p.sessions) >= needed for p in both)
        return apart and len({session for p in both for session in p.sessions}) >= needed

    def candidate(pattern: Pattern) -> Candidate:
        similar = sorted(pattern.similar, key=lambda other: not completes(pattern, other))
        notes = ["completes a promotion" if completes(pattern, o) else None for o in similar]
        return Candidate(
            id=pattern.id,
            statement=pattern.statement,
            status=pattern.status,
            sessions=list(pattern.sessions),
            needed=needed,
            ready=pattern.ready,
            held=pattern.held,
            freshness=round(freshness(pattern, today), 3),
            confidence=pattern.confidence,
            conflicts=[views.mention(memory, other) for other in pattern.conflicts],
            similar=[views.mention(memory, *row) for row in zip(similar, notes, strict=True)],
            command=f"curator confirm {pattern.id}",
        )

    waiting = [
        pattern
        for pattern in memory.patterns.values()
        if not pattern.promoted
        and pattern.status in ("candidate", "contested")
        and not pattern.expired
    ]
    listed = [p for p in waiting if everything or p.ready or len(p.sessions) > 1]
    listed.sort(
        key=lambda p: (not p.ready, -len(p.sessions), not any(completes(p, o) for o in p.similar))
    )
    matches = [
        Match(
            sides=[views.mention(memory, a), views.mention(memory, b)],
            likelihood=score / 100,
            completes=completes(memory.patterns[a], b),
        )
        for (a, b), (score, _) in memory.likeness.items()
    ]
    return Pending(
        matches=sorted(matches, key=lambda match: not match.completes),
        candidates=[candidate(pattern) for pattern in listed],
        conflicts=views.open_conflicts(memory),
        flagged=views.flagged(memory),
        single_sightings=len(waiting) - len(listed),
    )


def archive_candidates(context: Context) -> ArchiveCandidates:
    draft = current(context).match()
    draft.promote()
    ageing = draft.ageing()
    old = [entry for entry in ageing.movable() if ageing.is_old(entry.day)]
    return ArchiveCandidates(
        due=views.move_infos(ageing.due()),
        stale=views.move_infos(move_entry(e, ageing.staleness(e)) for e in ageing.stale()),
        protected=views.move_infos(
            move_entry(e, why) for e in old if (why := ageing.protection(e))
        ),
    )


def history(context: Context, limit: int | None) -> list[LogRecord]:
    records: list[LogRecord] = []
    for name, content in read_logs(context.workspace):
        if len(records) == limit:
            break
        try:
            records.append(msgspec.convert(content, LogRecord))
        except msgspec.ValidationError as error:
            context.warn([f"{name}: this log cannot be read ({error}). Restore it with git."])
    return records
