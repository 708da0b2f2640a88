"""`archive`, `restore`, `recover` and `shrink`: move text to the archive and back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from curator.archive.ageing import Ageing, ageing_of, move_entry, move_log
from curator.archive.lost import Lost, id_of, lost_lessons
from curator.archive.moves import plan_arrivals, taken_out, warm_records
from curator.archive.shrink import (
    instruction_files,
    journal_tokens,
    shrink_journals,
    shrinkable_journals,
)
from curator.archive.source_edits import Inboxes
from curator.errors import NotFoundError, RefusedError
from curator.git.history import first_addition_of, first_day
from curator.git.line_history import Origin, past_origins
from curator.git.objects import Blobs
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.load import named_sources
from curator.memory.lookup import complete_id
from curator.memory.ownership import may_archive_from
from curator.memory.plan import plan_files
from curator.memory.reconcile import seen_record
from curator.memory.report import quoted, report_of
from curator.memory.sessions import Dated, date_entries, new_file_corrections
from curator.memory.state import PendingState
from curator.model import Entry, Move, ParsedEntry
from curator.results import LostLesson, Report, Shrinkage, ShrunkFile
from curator.store import layout
from curator.store.archive import log_day
from curator.store.records import Restored
from curator.store.settings import LEAST_TOKENS
from curator.text.phrases import counted, shorten, some
from curator.upkeep.change import changing, plan_memory

_BY_HAND = "archived by hand"
_REASON = "recovered from git history"


def staying(ageing: Ageing) -> list[Move]:
    """The old entries that curator may archive, but that are neither due nor stale."""
    listed = {id_ for move in ageing.due() for id_ in move.entries}
    listed |= {entry.id for entry in ageing.stale()}
    old = (e for e in ageing.movable() if ageing.is_old(e.day) and e.id not in listed)
    return [move_entry(entry, _why_it_stays(ageing, entry)) for entry in old]


def _why_it_stays(ageing: Ageing, entry: Entry) -> str:
    if protection := ageing.protection(entry):
        return protection
    if layout.is_daily_log(entry.written.source):
        return "its daily log stays"
    if entry.written.flagged:
        return "feedback c"
    if ageing.proposal(entry.id) in ageing.state.declined:
        return "its move was declined"
    return ageing.pattern(entry).status


def obstacles(pending: PendingState) -> Iterator[str]:
    """The settings and files that keep entries from being considered at all."""
    ageing, settings = ageing_of(pending), pending.context.settings
    live = [entry for entry in pending.entries.values() if entry.location == "live"]
    old = [e.written.source for e in live if ageing.is_old(e.day) and not ageing.protection(e)]
    if live and not any(ageing.is_old(entry.day) for entry in live):
        age = max((pending.today - min(entry.day for entry in live)).days, 0)
        yield (
            f"Entries move after {counted(settings.archive_days, 'day')} (`archive_days`), "
            f"and the oldest is {counted(age, 'day')} old."
        )
    barred = [path for path in old if path not in pending.files.archivable_sources]
    if only_read := [path for path in barred if not may_archive_from(path, settings)]:
        yield (
            f"Files that curator only reads hold {_counted_in(only_read)}. "
            "To let it archive from them, list them as `archive_sources` in curator.toml."
        )
    if secret := [
        p for p in barred if p in pending.files.secrets and may_archive_from(p, settings)
    ]:
        yield f"Files with secrets hold {_counted_in(secret)}. Run `curator scrub` first."
    explained = {*only_read, *secret}
    if ignored := [path for path in barred if path not in explained]:
        yield f"Files that git ignores hold {_counted_in(ignored)}. They are never archived."


def _counted_in(paths: list[str]) -> str:
    """`paths` has each entry's file."""
    return f"{counted(len(paths), 'old entry')} ({some(sorted(set(paths)))})"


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
        moves = [_move(pending, entry) for entry in named if entry.location == "live"]
        if stale:
            ageing = ageing_of(pending, pending.files.archivable_sources)
            moves += (move_entry(entry, ageing.staleness(entry)) for entry in ageing.stale())
        items = {pending.files.item_of(entry) for entry in named if entry.location != "live"}
        everything = not references and not stale
        frozen = [s for s in warm_records(pending) if to_cold and (everything or s[1].id in items)]
        unique = list({move.id: move for move in moves}.values())
        pending.record(steps.promote(pending))
        notes = ["No entry is stale.", *obstacles(pending)] if stale and not moves else []
        report = job.apply(plan_memory(pending, unique, frozen, straight_to_cold=to_cold))
        return replace(report, notes=[*report.notes, *notes])


def _entries(pending: PendingState, reference: str) -> Sequence[Entry]:
    """One entry by its own id; otherwise all those of the pattern."""
    id_ = complete_id(reference, [*pending.entries, *pending.memory.patterns])
    return (
        [pending.entries[id_]]
        if id_ in pending.entries and id_
        else pending.find(reference).entries
    )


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
            is_read = record.source in pending.files.parsed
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
            id_of(pending, written): (written, dated)
            for written, dated in _dated(pending, lost_lessons(pending, afresh=True))
        }
        picked = set(lost) if everything else {_pick(reference, lost) for reference in ids}
        seen, arriving, left = [], [], []
        for id_, (written, dated) in lost.items():
            known = pending.ledger.seen.get(id_)
            day, session = (known.day, known.session) if known else (dated.day, dated.session)
            if id_ in picked:
                move = Move(id_, written.statement, written.source, day, _REASON, (id_,))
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


def _dated(pending: PendingState, lost: Sequence[Lost]) -> Iterator[tuple[ParsedEntry, Dated]]:
    """As a run would have dated each entry while its file still had it."""
    if not lost:
        return
    git = pending.context.workspace.git
    versions: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in lost:
        versions[each.written.source, each.blob].add(each.written.key)
    blobs = {blob for _, blob in versions}
    origins = past_origins(git, sorted({path for path, _ in versions}), blobs)
    contents, began = Blobs(git).read(blobs), first_day(git)
    dates: dict[str, Dated] = {}
    for (path, blob), keys in versions.items():
        entries, lines = pending.files.parse(path, contents[blob]).entries, origins.get(blob, ())
        # A partial clone cannot trace lines, but it knows which commit wrote this version.
        whole = None if lines else first_addition_of(git, blob)
        whole = whole or Origin(pending.today, git.author, None)
        corrections = new_file_corrections([(entries, lines)], whole, began)
        days = date_entries(entries, lines, whole, corrections=corrections)
        dates |= {w.key: day for w, day in zip(entries, days, strict=True) if w.key in keys}
    yield from ((each.written, dates[each.written.key]) for each in lost)


@retried
def shrink(context: Context, files: Sequence[str | Path], tokens: int, dry_run: bool) -> Shrinkage:
    if tokens < LEAST_TOKENS:
        raise RefusedError(f"Give at least {LEAST_TOKENS} tokens; 1500 suits most.", field="tokens")
    named = named_sources(context, files)
    for path in sorted(instruction_files(context.workspace, named)):
        reason = "agents read this as instructions, so it is not shrunk. Name a journal of lessons."
        raise RefusedError(reason, path=path)
    with changing(context, "shrink", dry_run=dry_run, named=named) as job:
        pending = job.pending
        for path in named:
            if path in pending.files.private:
                reason = (
                    "this is untracked or ignored, and what is cut would be committed in the "
                    "archive. To share it, `git add` it first."
                )
                raise RefusedError(reason, path=path)
            if path not in pending.files.parsed or layout.is_daily_log(path):
                reason = (
                    "this is no journal. Name a file of lessons; daily logs are archived whole."
                )
                raise RefusedError(reason, path=path)
        chosen = named or shrinkable_journals(pending)
        before = journal_tokens(pending)
        pending.record(steps.match(pending))
        pending.record(steps.promote(pending))
        shrunk = list(shrink_journals(pending, dict.fromkeys(chosen, tokens)))
        plan = plan_memory(pending, shrunk=shrunk) if shrunk else plan_files(pending, [], [])
        after = {each.change.path: each.tokens_after for each in shrunk}
        rows = [
            ShrunkFile(path=p, tokens_before=before[p], tokens_after=after.get(p, before[p]))
            for p in chosen
        ]
        return Shrinkage(files=rows, report=job.apply(plan))
