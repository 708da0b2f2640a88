"""`run` while git has stopped on conflicts: settle curator's, and leave the commit to a person."""

from dataclasses import replace

from curator.engine import steps
from curator.engine.apply import changing, new_report
from curator.engine.context import Context
from curator.engine.fingerprints import Fingerprints
from curator.engine.merge import Settlement, plan_settlement
from curator.engine.own_files import own_folders
from curator.engine.plan import plan_memory
from curator.engine.report import diff_of
from curator.errors import CuratorError, RefusedError
from curator.results import Report
from curator.screening import redact
from curator.store.git import merge
from curator.store.git.commit import require_unlocked
from curator.store.transaction import locked, transact
from curator.text.phrases import some

_AFTERWARDS = "Run `curator run` after the commit, to bring the memory up to date."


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
        settlement = plan_settlement(context, keep_both)
        if not dry_run:
            require_unlocked(workspace.git)
            changes = [change for change in settlement.changes if change.before != change.after]
            transact(workspace, "settle", changes, lambda: None, None, {})
            merge.stage(workspace.git, list(map(workspace.real_path, settlement.settled)))
    return settlement


def _refresh(context: Context, settled: Report) -> Report:
    """Render what the two ledgers say together, unless that would stage a person's other work."""
    workspace, git = context.workspace, context.workspace.git
    if merge.has_unstaged(git, [*own_folders(workspace), *Fingerprints(workspace).agent_files]):
        return replace(settled, alerts=[_AFTERWARDS])
    with changing(context, "settle", dry_run=False, commit=False, in_merge=True) as job:
        job.draft.record(steps.match(job.draft))
        report = job.apply(plan_memory(job.draft))
        paths = list(map(workspace.real_path, report.files))
        private = git.ignored(set(paths) & set(Fingerprints(workspace).agent_files))
        merge.stage(git, [path for path in paths if path not in private])
    return replace(report, files=sorted({*settled.files, *report.files}))
