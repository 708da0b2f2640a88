"""Revert curator's last change as a new commit, keeping all that people and agents added."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from curator.archive.moves import SHRUNK
from curator.archive.source_edits import Inboxes, cut, reinserted
from curator.errors import ChangedError, RefusedError
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.load import load_workspace
from curator.memory.memory_file import OPENING
from curator.memory.outline import STAMP
from curator.memory.ownership import Fingerprints, is_ours
from curator.memory.plan import SummaryPlan, memory_text, plan_files, plan_summary
from curator.memory.state import PendingState
from curator.model import Change, Plan
from curator.results import Report
from curator.store import archive, layout
from curator.store.archive import log_id
from curator.store.ledger import Page
from curator.store.records import Archived, Record, Reject, Restored, is_from_review
from curator.text.phrases import counted
from curator.upkeep.change import changing
from curator.upkeep.past_runs import run_to_undo
from curator.upkeep.revert import INSTALLED, Reverter
from curator.upkeep.unshrink import Piece, Unshrinker, with_earlier_lines


@retried
def undo(context: Context, expected: str | None, dry_run: bool) -> Report:
    with changing(context, "undo", dry_run=dry_run) as job:
        return job.apply(_plan(job.pending, expected))


def _plan(pending: PendingState, expected: str | None) -> Plan:
    workspace = pending.context.workspace
    run, prints = run_to_undo(workspace), Fingerprints(workspace)
    if expected and expected != run.id:
        raise ChangedError(
            "That is no longer the last change, and only the last can be undone. Nothing was "
            "changed; look at the recent changes again.",
            field="run",
        )
    back = Reverter(workspace, run, prints)
    pages = [page for page in pending.files.pages if page.path in run.files]
    changes = _entries_back(pending, back, pages)
    for path in sorted(run.files.keys() - {layout.MEMORY, layout.SUMMARY, *prints.agent_files}):
        if not prints.has_region(path):
            if layout.is_generated(path) or path.startswith(INSTALLED):
                changes.append(back.whole(path))
            elif run.job == "init" and back.is_as_left(path, workspace.read(path)):
                changes.append(back.whole(path))  # an inbox that nobody has written in
        elif back.can_go_back(path):
            changes.append(back.region(path))
    edits: list[Record] = [f for page in pages for f in page.records if is_from_review(f)]
    edits += pending.memory_edits
    rendered, records = _memory_back(pending, back, pages, edits)
    # Release 0.2.0 shrank instruction files too, and such a file has come back whole.
    journals = {change.path for change in changes if change.before != change.after}
    rendered = [change for change in rendered if change.path not in journals]
    notes = [run.note]
    if edits:
        notes.append(f"kept {counted(len(edits), 'edit')} of {layout.MEMORY}")
    deleted = dict.fromkeys(edit.pattern for edit in edits if isinstance(edit, Reject))
    notes += (
        f"a deleted bullet stays out; `curator confirm {id_}` brings it back" for id_ in deleted
    )
    archived = (record for page in pages for record in page.records if isinstance(record, Archived))
    recovered = frozenset(record.item for record in archived if record.is_recovered)
    plan = plan_files(pending, [*changes, *rendered], notes, records)
    return replace(plan, undid=run.id, left_to_history=recovered)


def _entries_back(pending: PendingState, back: Reverter, pages: Sequence[Page]) -> list[Change]:
    workspace = pending.context.workspace
    inboxes = Inboxes(workspace)
    records = {(r.id, archive.fingerprint(r.text)): r for _, r in pending.files.records}
    cut_from: set[str] = set()
    for page in pages:
        taken: dict[str, list[Piece]] = defaultdict(list)
        for record in (
            record for record in page.records if isinstance(record, Archived) and record.at
        ):
            item = records.get((record.item, record.words))
            # A shrink may cut one copy of an entry and keep another.
            if _is_back(pending, record) and not (item and item.reason == SHRUNK):
                continue
            if not item:
                raise RefusedError(
                    f"{record.item} is missing or altered. Run `curator check`.",
                    path=record.file,
                    line=1,
                )
            taken[record.source] += (
                (at, msgspec.structs.replace(item, source=record.source)) for at in record.at
            )
        cut_from |= taken.keys()
        for source, pieces in taken.items():
            if back.run.job == "shrink" or any(r.reason == SHRUNK or r.is_rest for _, r in pieces):
                Unshrinker(pending, back, source, pieces).put_back(inboxes)
            else:
                _unarchive(pending, back, inboxes, source, pieces)
    restored = {f.item for page in pages for f in page.records if isinstance(f, Restored)}
    changes = inboxes.changes() + list(_restored_taken_out(pending, back, restored))
    for path in sorted((pending.files.parsed.keys() & back.run.files.keys()) - cut_from):
        now = pending.files.contents[path]
        if not back.prints.has_region(path) and now != (
            after := with_earlier_lines(pending, back, path, now)
        ):
            commit = workspace.committed(path) == now
            changes.append(Change(path, now, after, may_grow=True, commit=commit))
    return changes


def _unarchive(
    pending: PendingState, back: Reverter, inboxes: Inboxes, source: str, pieces: Sequence[Piece]
) -> None:
    committed = back.workspace.committed(source, back.run.commit)
    now, left = inboxes.get(source) or b"", committed or b""
    texts = [(at, record.text) for at, record in pieces]
    whole = reinserted(with_earlier_lines(pending, back, source, left), texts)
    late = now[len(left) :]
    intact = back.is_as_left(source, committed) and now.startswith(left)
    if intact and (not late or whole.endswith(b"\n")):
        inboxes.put(source, whole + late)
    else:  # edited since, so the old places mean nothing
        for _, record in sorted(pieces, key=lambda piece: piece[0]):
            inboxes.append(record)


def _is_back(pending: PendingState, record: Archived) -> bool:
    """As when two merged branches archived the same text, and one run is undone already."""
    entry = pending.entries.get(record.item)
    if entry:
        return entry.location == "live" and entry.written.source == record.source
    log = pending.files.contents.get(record.source)
    return log is not None and archive.fingerprint(log.decode()) == record.words


def _restored_taken_out(pending: PendingState, back: Reverter, items: set[str]) -> Iterator[Change]:
    """What a `restore` brought back returns to the archive, unless it was edited since."""
    for source in pending.files.parsed.keys() & back.run.files.keys() if items else ():
        content = pending.files.contents[source]
        made = pending.context.workspace.committed(source, back.run.commit) or b""
        leaving = [
            written
            for written in pending.files.parsed[source].entries
            if pending.ledger.ids[written.key] in items and written.text.strip().encode() in made
        ]
        if log_id(source) in items and back.is_as_left(source, content):
            yield Change(source, content, None, may_grow=True)
        elif leaving:
            change = cut(pending.files, source, leaving)
            if isinstance(change, Change):
                yield change
            else:
                pending.warn(change)


def _memory_back(
    pending: PendingState, back: Reverter, pages: Sequence[Page], edits: Sequence[Record]
) -> tuple[list[Change], list[Record]]:
    """MEMORY.md is rendered again so that people's edits stay, and the summaries follow it."""
    earlier = _earlier_state(pending, back, pages, edits)
    text, renders = memory_text(earlier, as_read=pending)
    old = back.parent(layout.MEMORY)
    was = old.decode(errors="replace") if old else OPENING
    as_before = not edits and STAMP.sub("", text).split() == STAMP.sub("", was).split()
    memory = Change(layout.MEMORY, pending.files.memory_file, old if as_before else text.encode())
    planned = plan_summary(earlier, text)
    summaries = _summaries_back(planned, back, as_before)
    return [memory, *summaries], [] if as_before else [*edits, *renders, *planned.records]


def _earlier_state(
    pending: PendingState, back: Reverter, pages: Sequence[Page], edits: Sequence[Record]
) -> PendingState:
    """The memory without the run's ledger pages, but with people's edits."""
    touched = back.run.files
    uninstalled = [
        name
        for path, name in back.prints.agent_files.items()
        if path in touched and not touched[path].after
    ]
    without = [page.path for page in pages]
    files = load_workspace(pending.context, list(pending.files.parsed), uninstalled, without)
    earlier = PendingState(pending.context, files)
    earlier.record(steps.reconcile(earlier))
    # MEMORY.md is not read for edits: what those pages made it say would pass for a person's.
    earlier.record(edits)
    earlier.amend(pending.files.outline.bom + "".join(pending.files.outline.lines))
    earlier.kept_out_of_git = pending.kept_out_of_git
    return earlier


def _summaries_back(planned: SummaryPlan, back: Reverter, as_before: bool) -> list[Change]:
    """The summary and the agents' regions: from git where that is right, else rendered again."""
    workspace, files, agents = back.workspace, back.run.files, back.prints.agent_files
    touched = [files[path] for path in agents if path in files]
    settled = [f.path for f in touched if not f.before or (as_before and back.can_go_back(f.path))]
    summary, regions = planned.file, planned.regions
    if as_before:
        regions = [change for change in regions if change.path in files]
        if layout.SUMMARY not in files:
            summary = Change(summary.path, summary.before, summary.before)
        elif back.can_go_back(summary.path):
            old = back.parent(summary.path) if files[summary.path].before else None
            summary = Change(summary.path, summary.before, old)
    if summary.before != summary.after and is_ours(workspace, summary.path, ()):
        committed = workspace.committed(summary.path) or b""
        if (summary.before or b"").split() != committed.split():
            raise RefusedError(
                f"{summary.path} has uncommitted edits, and undoing would lose them. Move them "
                f"to {layout.MEMORY}, run `git restore {summary.path}`, and try again."
            )
    return [summary, *map(back.region, settled), *(c for c in regions if c.path not in settled)]
