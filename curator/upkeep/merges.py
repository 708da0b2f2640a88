"""Settle a merge's conflicts in curator's own text, on a person's branch or the nightly one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from curator.archive.shrink.lines import without_frame
from curator.errors import CuratorError, RefusedError
from curator.git import merge
from curator.git.commit import require_unlocked
from curator.git.merge import Clash
from curator.memory import steps
from curator.memory.apply import new_report
from curator.memory.context import Context
from curator.memory.guards import written_versions
from curator.memory.incident import OPEN
from curator.memory.ledger_state import LedgerState
from curator.memory.ownership import (
    Fingerprints,
    archive_files,
    may_archive_from,
    own_folders,
    wrote,
)
from curator.memory.report import diff_of
from curator.memory.rule_files import is_rule_file, rule_paths
from curator.model import Change
from curator.results import Report
from curator.screening import redact
from curator.store import archive, cold, layout
from curator.store.files import decode
from curator.store.globs import matches
from curator.store.ledger import new_page, read_ledger
from curator.store.records import Archived
from curator.store.transaction import locked, transact
from curator.text.phrases import some
from curator.text.regions import BEGIN, END, region_of, split_lines
from curator.upkeep import merge_text
from curator.upkeep.change import changing, plan_memory

_AFTERWARDS = "Run `curator run` after the commit, to bring the memory up to date."


class Settlement(NamedTuple):
    changes: list[Change]  # `commit` is false where a conflict between people is still marked
    left: list[str]  # the files that a person must resolve

    @property
    def settled(self) -> list[str]:
        return [change.path for change in self.changes if change.commit]


def is_stopped(context: Context) -> bool:
    git = context.workspace.git
    return bool(merge.unmerged(git) and merge.sides(git))


def settle_conflicts(context: Context, dry_run: bool) -> Report:
    report = replace(new_report(context, "settle", dry_run), status="success")
    settlement = settle(context, dry_run=dry_run)
    done = f"{'would settle' if dry_run else 'settled and staged'} {some(settlement.settled, 10)}."
    if settlement.left:
        said = f" curator {done}" if settlement.settled else ""
        failure = CuratorError if settlement.changes and not dry_run else RefusedError
        raise failure(
            f"The merge has conflicts in people's own text: {some(settlement.left, 10)}. "
            f"Resolve those, `git add` them and commit.{said} {_AFTERWARDS}"
        )
    report = replace(report, files=settlement.settled)
    if dry_run:
        return replace(report, notes=[done], diff=redact(diff_of(tuple(settlement.changes))))
    try:
        report = _refresh(context, report)
    except CuratorError as error:  # the conflicts stay settled
        report = replace(report, alerts=[str(error), _AFTERWARDS])
    finish = "the commit is yours: `git commit`, or `--continue` the rebase or cherry-pick."
    return replace(report, notes=[*report.notes, done, finish])


def settle(context: Context, *, dry_run: bool = False, keep_both: bool = False) -> Settlement:
    """Write and stage what can be settled."""
    workspace = context.workspace
    with locked(workspace, lambda: context.progress("Waiting for another curator", 0, 0)):
        settlement = _plan_settlement(context, keep_both)
        if not dry_run:
            require_unlocked(workspace.git)
            changes = [change for change in settlement.changes if change.before != change.after]
            transact(workspace, "settle", changes, lambda: None, None, {})
            merge.stage(workspace.git, list(map(workspace.real_path, settlement.settled)))
    return settlement


def _refresh(context: Context, settled: Report) -> Report:
    """Render what the two ledgers say together, unless that would stage a person's other work."""
    workspace, git = context.workspace, context.workspace.git
    prints = Fingerprints(workspace)
    regions = [*prints.agent_files, *rule_paths(workspace)]
    if merge.has_unstaged(git, [*own_folders(workspace), *regions]):
        return replace(settled, alerts=[_AFTERWARDS])
    with changing(context, "settle", dry_run=False, commit=False, in_merge=True) as job:
        job.pending.record(steps.match(job.pending))
        report = job.apply(plan_memory(job.pending))
        paths = list(map(workspace.real_path, report.files))
        private = git.ignored(p for p in paths if p in prints.agent_files or is_rule_file(p))
        merge.stage(git, [path for path in paths if path not in private])
    return replace(report, files=sorted({*settled.files, *report.files}))


def _plan_settlement(context: Context, keep_both: bool = False) -> Settlement:
    """With `keep_both`, two people's versions of one text both stay, and nothing is marked."""
    git = context.workspace.git
    sides, changes = merge.sides(git), []
    if sides:
        settler = _Settler(context, keep_both)
        for clash in merge.clashes(git, *sides, layout.is_in_archive):
            with suppress(RefusedError):  # a version that cannot be read is left to a person
                changes += list(settler.settle(clash))
    settled = {change.path for change in changes if change.commit}
    return Settlement(changes, [path for path in merge.unmerged(git) if path not in settled])


class _Settler:
    def __init__(self, context: Context, keep_both: bool) -> None:
        self.context, self.workspace, self.keep_both = context, context.workspace, keep_both
        self.pages = read_ledger(self.workspace)
        self.prints = Fingerprints(self.workspace)

    def settle(self, clash: Clash) -> Iterator[Change]:
        """Nothing for a file that is not curator's to settle."""
        path, settings = clash.path, self.context.settings
        usual = layout.usual_spelling(path)
        if path == self.workspace.real_path(layout.MEMORY):
            yield from self._memory(clash)
        elif path in self.prints.agent_files or is_rule_file(path) or layout.is_incident(path):
            yield from self._around_region(clash)
        elif (
            may_archive_from(path, settings) or matches(path, settings.shrink) or _is_shrunk(clash)
        ):
            yield self._journal(clash)
        elif self._wrote(usual, clash):
            yield from self._generated(usual, clash)

    def _change(self, path: str, content: bytes | None, has_conflict: bool = False) -> Change:
        return Change(path, self.workspace.read(path), content, commit=not has_conflict)

    def _wrote(self, path: str, clash: Clash) -> bool:
        archived = archive_files(self.pages)
        versions = filter(None, (clash.ours, clash.theirs))
        return layout.is_generated(path) and all(wrote(path, v, archived) for v in versions)

    def _memory(self, clash: Clash) -> Iterator[Change]:
        texts, state = _texts(clash), LedgerState(self.pages)
        merged = merge_text.merge_memory(texts, state, self.keep_both)
        yield self._change(clash.path, merged.text.encode(), merged.has_conflict)
        edits = merge_text.unrecorded_edits(texts, state)
        if edits:
            yield new_page(state.clock + 1, self.context.today, edits)

    def _journal(self, clash: Clash) -> Change:
        records = (record for page in self.pages for record in page.records)
        prints = {record.words for record in records if isinstance(record, Archived)}
        regions = [region_of(clash.path, text) for text in _texts(clash)]
        merged = merge_text.merge_entries(
            clash.path,
            _with_region(_texts(clash), regions, _shrunk_region(*regions)),
            lambda text: archive.fingerprint(text) in prints,
            self.keep_both,
        )
        is_spent = None in (clash.ours, clash.theirs) and not merged.text.strip()
        content = None if is_spent else merged.text.encode()
        return self._change(clash.path, content, merged.has_conflict)

    def _around_region(self, clash: Clash) -> Iterator[Change]:
        """One side's region, whole. The rest is people's text, and is merged as git would."""
        texts = _texts(clash)
        regions = [region_of(clash.path, text) for text in texts]
        if not any(regions) and not self.keep_both:
            return
        if clash.ours is None or clash.theirs is None:
            kept = _with_region(texts, regions, "")
            if kept[0].split() == (kept[1] + kept[2]).split():  # only the region was changed
                yield self._change(clash.path, None)
            return
        side = self._side(clash)
        if side is None:
            return
        common = regions[0] or regions[1] or regions[2]
        alike = (text.encode() for text in _with_region(texts, regions, common))
        content, has_conflict = merge.merge_lines(
            self.workspace.git, Clash(clash.path, *alike), self.keep_both
        )
        if not common or content.count(common.encode()) <= 1:
            chosen = regions[side] or common
            content = content.replace(common.encode(), chosen.encode())
            yield self._change(clash.path, content, has_conflict)

    def _generated(self, usual: str, clash: Clash) -> Iterator[Change]:
        path, _, ours, theirs = clash
        if ours is None or theirs is None:
            yield self._change(path, ours or theirs)
        elif usual == layout.SUMMARY:
            if side := self._side(clash):
                yield self._change(path, (ours, theirs)[side - 1])
        elif cold.holds_items(usual):
            yield self._change(path, ours)
            yield self._change(cold.further_name(path, theirs), theirs)
        elif archive.holds_items(usual):
            yield self._change(path, merge_text.merge_records(usual, _texts(clash)).encode())
        elif layout.is_in_archive(usual):  # a daily log, as each branch had it
            yield self._change(path, merge.merge_lines(self.workspace.git, clash, True)[0])

    def _side(self, clash: Clash) -> int | None:
        """Whose generated text to keep: 1 is ours, 2 theirs, None if people edited both.

        The one that a person edited is kept, since a render can make the other again.
        """
        if layout.is_incident(clash.path):  # a closed one is not rendered again
            return 2 if OPEN.encode() in (clash.ours or b"") else 1
        base, ours, theirs = (self.prints.of(clash.path, content) for content in clash[1:])
        if theirs in (base, ours):
            return 1
        generated = {None, *written_versions(self.workspace, clash.path)}
        if ours == base or (ours in generated and theirs not in generated):
            return 2
        return 1 if theirs in generated else None


def _texts(clash: Clash) -> list[str]:
    return [decode(clash.path, content) for content in clash[1:]]


def _is_shrunk(clash: Clash) -> bool:
    is_marked = any(BEGIN.encode() in (content or b"") for content in clash[1:])
    return (
        is_marked
        and not layout.is_generated(clash.path)
        and any(region_of(clash.path, text) for text in _texts(clash))
    )


def _shrunk_region(base: str, ours: str, theirs: str) -> str:
    """With the lines of both. A shrink tells its own from a person's by the ledger."""
    if ours == base or not ours:
        return theirs
    known = set(split_lines(base + ours))
    added = "".join(line for line in split_lines(without_frame(theirs)) if line not in known)
    listed = without_frame(ours)
    if listed and listed in ours:
        return ours.replace(listed, listed + added)
    return ours.replace(END, added + END)


def _with_region(texts: list[str], regions: list[str], new: str) -> list[str]:
    pairs = zip(texts, regions, strict=True)
    return [text.replace(region, new) if region else text for text, region in pairs]
