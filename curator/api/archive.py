"""`archive` and `restore`: move entries by hand. What is due by age is in curation/ageing.py."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from curator.curation.ageing import log_day, move_entry, move_log
from curator.curation.lookup import complete_id
from curator.curation.ownership import may_archive_from
from curator.engine import steps
from curator.engine.apply import changing, retried
from curator.engine.cold_tier import taken_out, warm_records
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import plan_files, plan_memory
from curator.engine.source_edits import Inboxes
from curator.engine.unarchived import obstacles
from curator.errors import RefusedError
from curator.model import Entry, Move
from curator.render.outcome import quoted
from curator.results import Report
from curator.store import layout
from curator.store.facts import Restored

_BY_HAND = "archived by hand"


@retried
def archive(
    context: Context, references: Sequence[str], stale: bool, to_cold: bool, dry_run: bool
) -> Report:
    if not (references or stale or to_cold):
        raise RefusedError("Name what to archive, or use --stale or --cold.")
    if to_cold and not (context.settings.cold and context.settings.compression):
        raise RefusedError("The cold tier is switched off in the settings. Switch it on first.")
    with changing(context, "archive", dry_run=dry_run) as job:
        draft = job.draft
        draft.record(steps.match(draft))
        named = [entry for reference in references for entry in _entries(draft, reference)]
        moves = [_move(draft, entry) for entry in named if entry.location == "live"]
        if stale:
            ageing = draft.ageing(draft.files.archivable_sources)
            moves += (move_entry(entry, ageing.staleness(entry)) for entry in ageing.stale())
        items = {draft.files.item_of(entry) for entry in named if entry.location != "live"}
        everything = not references and not stale
        frozen = [s for s in warm_records(draft) if to_cold and (everything or s[1].id in items)]
        unique = list({move.id: move for move in moves}.values())
        draft.record(steps.promote(draft))
        notes = ["No entry is stale.", *obstacles(draft)] if stale and not moves else []
        report = job.apply(plan_memory(draft, unique, frozen, straight_to_cold=to_cold))
        return replace(report, notes=[*report.notes, *notes])


def _entries(draft: Draft, reference: str) -> Sequence[Entry]:
    """One entry by its own id; otherwise all those of the pattern."""
    id_ = complete_id(reference, [*draft.entries, *draft.memory.patterns])
    return [draft.entries[id_]] if id_ in draft.entries and id_ else draft.find(reference).entries


def _move(draft: Draft, entry: Entry) -> Move:
    source = entry.written.source
    if source not in draft.files.archivable_sources:
        raise RefusedError(
            "curator does not cut this file. It must be under "
            "context/ or listed in `archive_sources`, not ignored by git, and free of secrets.",
            path=source,
            line=entry.written.line,
        )
    if not layout.is_daily_log(source):
        return move_entry(entry, _BY_HAND)
    together = [e for e in draft.entries.values() if e.written.source == source]
    return move_log(source, log_day(source) or entry.day, together, _BY_HAND)


@retried
def restore(context: Context, references: Sequence[str], dry_run: bool) -> Report:
    with changing(context, "restore", dry_run=dry_run) as job:
        draft = job.draft
        items = dict.fromkeys(item for reference in references for item in _items(draft, reference))
        stored = [(path, record) for path, record in draft.files.records if record.id in items]
        inboxes, notes, outcome = Inboxes(context.workspace), [], []
        for record in {(r.id, r.text): r for _, r in stored}.values():
            # The archive is committed text, so the place that it names is not taken on trust.
            is_read = record.source in draft.files.parsed
            if not is_read and not may_archive_from(record.source, context.settings):
                record = msgspec.structs.replace(record, source=layout.INBOX)
            path, entry = inboxes.append(record), draft.entries.get(record.id)
            notes.append(f"restored {record.id} to {path}")
            name = quoted(entry.written.statement) if entry else f"the text of {record.day}"
            outcome.append(f"Restored {name} to {path}.")
        changes = [*inboxes.changes(), *taken_out(draft, stored)]
        plan = plan_files(draft, changes, notes, [Restored(item) for item in items])
        return job.apply(replace(plan, outcome=tuple(outcome)))


def _items(draft: Draft, reference: str) -> list[str]:
    logs = [record.id for _, record in draft.files.records if record.is_daily_log]
    log = complete_id(reference, logs)
    if log and log not in draft.files.restored_from_cold:
        return [log]
    stored = [e for e in _entries(draft, reference) if e.location in ("archived", "cold")]
    if not stored:
        raise RefusedError(f"`{reference}` is not in the archive. `curator show` says where it is.")
    return [draft.files.item_of(entry) for entry in stored]
