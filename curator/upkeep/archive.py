"""`archive`, `restore`, `recover` and `shrink`: move text to the archive and back."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from curator.archive.ageing import ageing_of, move_entry, move_log, obstacles
from curator.archive.lost import lost_lessons, with_dates
from curator.archive.moves import Stored, plan_arrivals, taken_out, warm_records
from curator.archive.shrink import (
    instruction_files,
    require_journal,
    shrink_journals,
    shrinkable_journals,
    tokens_in,
)
from curator.archive.source_edits import Inboxes
from curator.errors import NotFoundError, RefusedError
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.load import named_sources
from curator.memory.lookup import complete_id
from curator.memory.ownership import may_archive_from
from curator.memory.plan import plan_files
from curator.memory.reconcile import seen_record
from curator.memory.report import diff_of, quoted, report_of
from curator.memory.sessions import Dated
from curator.memory.state import PendingState
from curator.model import Entry, Move
from curator.results import LostLesson, Report, Shrinkage, ShrunkFile
from curator.screening import redact
from curator.store import layout
from curator.store.archive import log_day
from curator.store.records import Restored
from curator.store.settings import LEAST_TOKENS
from curator.text.phrases import shorten
from curator.upkeep.change import changing, plan_memory
from curator.upkeep.decisions import require_person
from curator.upkeep.shrink_instructions import shrink_instructions

_BY_HAND = "archived by hand"
_RECOVERED = "recovered from git history"


@retried
def archive(
    context: Context, references: Sequence[str], stale: bool, to_cold: bool, dry_run: bool
) -> Report:
    if not (references or stale or to_cold):
        raise RefusedError("Name what to archive, or use --stale or --cold.")
    if to_cold and not (context.settings.cold and context.settings.compression):
        raise RefusedError("The cold tier is switched off in the settings. Switch it on first.")
    with changing(context, "archive", dry_run=dry_run) as job:
        pending = job.pending
        pending.record(steps.match(pending))
        named = [entry for reference in references for entry in _entries(pending, reference)]
        moves = _moves(pending, named, stale)
        frozen = _to_freeze(pending, named, not references and not stale) if to_cold else []
        pending.record(steps.promote(pending))
        notes = ["No entry is stale.", *obstacles(pending)] if stale and not moves else []
        plan = plan_memory(pending, moves, frozen, straight_to_cold=to_cold)
        said = (f"Archived {quoted(move.statement)} from {move.source}." for move in plan.moves)
        report = job.apply(replace(plan, outcome=(*plan.outcome, *said)))
        return replace(report, notes=[*report.notes, *notes])


def _moves(pending: PendingState, named: Sequence[Entry], stale: bool) -> list[Move]:
    moves = [_move(pending, entry) for entry in named if entry.location == "live"]
    if stale:
        moves += ageing_of(pending, pending.files.archivable_sources).stale_moves()
    return list({move.id: move for move in moves}.values())


def _to_freeze(pending: PendingState, named: Sequence[Entry], everything: bool) -> list[Stored]:
    items = {pending.files.item_of(entry) for entry in named if entry.location != "live"}
    return [stored for stored in warm_records(pending) if everything or stored[1].id in items]


def _entries(pending: PendingState, reference: str) -> Sequence[Entry]:
    """One entry by its own id; otherwise all those of the pattern."""
    id_ = complete_id(reference, [*pending.entries, *pending.memory.patterns])
    if id_ and id_ in pending.entries:
        return [pending.entries[id_]]
    return pending.find(reference).entries


def _move(pending: PendingState, entry: Entry) -> Move:
    source = entry.written.source
    if source not in pending.files.archivable_sources:
        raise RefusedError(
            "curator does not cut this file. It must be under "
            "context/ or listed in `archive_sources`, not ignored by git, and free of secrets.",
            path=source,
            line=entry.written.line,
        )
    if not layout.is_daily_log(source):
        return move_entry(entry, _BY_HAND)
    together = [e for e in pending.entries.values() if e.written.source == source]
    return move_log(source, log_day(source) or entry.day, together, _BY_HAND)


@retried
def restore(context: Context, references: Sequence[str], dry_run: bool) -> Report:
    with changing(context, "restore", dry_run=dry_run) as job:
        pending = job.pending
        items = dict.fromkeys(
            item for reference in references for item in _items(pending, reference)
        )
        stored = [(path, record) for path, record in pending.files.records if record.id in items]
        inboxes, notes, outcome = Inboxes(context.workspace), [], []
        for record in {(r.id, r.text): r for _, r in stored}.values():
            # The archive is committed text, so the place that it names is not taken on trust.
            is_read = pending.files.is_source(record.source)
            if not is_read and not may_archive_from(record.source, context.settings):
                record = msgspec.structs.replace(record, source=layout.INBOX)
            path, entry = inboxes.append(record), pending.entries.get(record.id)
            notes.append(f"restored {record.id} to {path}")
            name = quoted(entry.written.statement) if entry else f"the text of {record.day}"
            outcome.append(f"Restored {name} to {path}.")
        changes = [*inboxes.changes(), *taken_out(pending, stored)]
        plan = plan_files(pending, changes, notes, [Restored(item) for item in items])
        return job.apply(replace(plan, outcome=tuple(outcome)))


def _items(pending: PendingState, reference: str) -> list[str]:
    logs = [record.id for _, record in pending.files.records if record.is_daily_log]
    log = complete_id(reference, logs)
    if log and log not in pending.files.restored_from_cold:
        return [log]
    stored = [e for e in _entries(pending, reference) if e.location in ("archived", "cold")]
    if not stored:
        raise RefusedError(f"`{reference}` is not in the archive. `curator show` says where it is.")
    return [pending.files.item_of(entry) for entry in stored]


@retried
def recover(context: Context, ids: Sequence[str], everything: bool, dry_run: bool) -> Report:
    """Git cannot tell an overwrite from a deletion that was meant, so a person picks."""
    if ids and everything:
        raise RefusedError("Give either ids or --all.")
    with changing(context, "recover", dry_run=dry_run) as job:
        pending, git = job.pending, context.workspace.git
        if not git.has_whole_history():
            pending.warn("This clone is shallow or partial, so a whole one may hold more lessons.")
        lost = {
            pending.ledger.id_of(written.key): (written, dated)
            for written, dated in with_dates(pending, lost_lessons(pending, afresh=True))
        }
        picked = set(lost) if everything else {_pick(reference, lost) for reference in ids}
        seen, arriving, left = [], [], []
        for id_, (written, dated) in lost.items():
            known = pending.ledger.seen.get(id_)
            day, session = (known.day, known.session) if known else (dated.day, dated.session)
            if id_ in picked:
                move = Move(id_, written.statement, written.source, day, _RECOVERED, (id_,))
                seen.append(
                    seen_record(id_, written, Dated(day, session) if known else dated, known)
                )
                arriving.append((move, written))
            else:
                left.append(
                    LostLesson(id=id_, statement=written.statement, source=written.source, day=day)
                )
        changes, archived, moves, _ = plan_arrivals(pending, arriving)
        notes = [] if lost else ["git history holds no lesson that the files have lost"]
        plan = replace(plan_files(pending, changes, notes, [*seen, *archived]), moves=tuple(moves))
        # A list alone must not commit the inbox files that are waiting, as a change would.
        report = job.apply(plan) if picked else report_of(plan, pending, job.start)
        return replace(report, lost=left)


def _pick(reference: str, lost: Collection[str]) -> str:
    if id_ := complete_id(reference, lost):
        return id_
    raise NotFoundError(
        f"No lost lesson has the id `{shorten(reference, 80)}`. `curator recover` lists them."
    )


@retried
def shrink(context: Context, files: Sequence[str | Path], tokens: int, dry_run: bool) -> Shrinkage:
    if tokens < LEAST_TOKENS:
        raise RefusedError(f"Give at least {LEAST_TOKENS} tokens; 1500 suits most.", field="tokens")
    named = named_sources(context, files)
    instructions = instruction_files(context.workspace, named)
    # A folder stands for the journals in it. An instruction file must be named itself.
    itself = named_sources(context, [f for f in files if not (context.start / f).is_dir()])
    named = [path for path in named if path in itself or path not in instructions]
    with changing(context, "shrink", dry_run=dry_run, named=named) as job:
        pending = job.pending
        for path in named:
            require_journal(pending, path)
        chosen = named if files else shrinkable_journals(pending)
        pending.record(steps.match(pending))
        outcomes = shrink_instructions(pending, [path for path in chosen if path in instructions])
        shrunk = [each.shrunk for each in outcomes.values() if each.shrunk.leaving]
        if shrunk and not dry_run:
            require_person("Moving lessons out of an instruction file confirms them")
        pending.record(steps.promote(pending))
        shrunk += shrink_journals(pending, {p: tokens for p in chosen if p not in instructions})
        plan = plan_memory(pending, shrunk=shrunk) if shrunk else plan_files(pending, [], [])
        after = {each.change.path: each.tokens_after for each in shrunk}
        rows = []
        for path in chosen:
            before = tokens_in(pending.files.contents[path])
            row = ShrunkFile(path=path, tokens_before=before, tokens_after=after.get(path, before))
            if outcome := outcomes.get(path):
                saved = dict.fromkeys(outcome.loaded_by, before - row.tokens_after)
                row = replace(row, saved_per_session=saved, kept=outcome.kept)
            rows.append(row)
        report = job.apply(plan)
        if not dry_run:  # people wrote these files, so they see what left them
            cuts = tuple(each.change for each in shrunk if each.is_instructions)
            report = replace(report, diff=redact(diff_of(cuts)) or report.diff)
        return Shrinkage(files=rows, report=report)
