"""The one way a workspace changes: lock, plan, write, read back, log and commit."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.fingerprints import Fingerprints
from curator.engine.guards import guard
from curator.engine.overwriting import spare_summary
from curator.engine.report import commit_message, diff_of, log_record, report_of
from curator.errors import CuratorError, RefusedError, TransientError, as_curator_error
from curator.model import Change, Plan
from curator.render.summary import excess
from curator.results import Report
from curator.screening import redact
from curator.store import layout
from curator.store.git.commit import CommitRefusedError
from curator.store.logs import keep_failure, new_log
from curator.store.transaction import locked, transact
from curator.store.workspace import decode
from curator.text.phrases import printable, some

Planner = Callable[[Draft], Plan]


def perform(
    context: Context,
    job: str,
    planner: Planner,
    *,
    dry_run: bool,
    commit: bool = True,
    named: Sequence[str] = (),
    guarded: bool = True,
) -> Report:
    """Plan from a fresh reading and apply the plan, with one more try after a passing failure."""
    workspace, now = context.workspace, context.now()
    began = time.monotonic()
    start = Report(
        timestamp=now.isoformat(timespec="milliseconds"),
        job=job,
        status="failed",
        duration=0,
        run=f"{now:%H%M%S}{now.microsecond // 1000:03}-{secrets.token_hex(2)}",
        dry_run=dry_run,
    )

    def attempt() -> Report:
        draft = Draft(context, named)
        if guarded:
            guard(draft)
        plan = spare_summary(workspace, planner(draft))
        report = report_of(plan, draft, start)
        report = replace(
            report,
            duration=round(time.monotonic() - began, 2),
            files=[change.path for change in plan.changes],
        )
        if dry_run:
            return replace(report, diff=redact(diff_of(plan.changes)))
        return _apply(draft, plan, report, commit)

    if commit and not dry_run:
        workspace.git.require_ready()
        _require_tracked(context)
    workspace.git.require_no_merge()
    with locked(workspace, lambda: context.progress("Waiting for another curator", 0, 0)):
        try:
            try:
                return attempt()
            except TransientError:
                time.sleep(1)
                return attempt()
        except RefusedError:
            raise
        except (CuratorError, OSError) as error:
            failure = as_curator_error(error)
            if not dry_run:
                elapsed = round(time.monotonic() - began, 2)
                record = replace(start, duration=elapsed, alerts=[redact(printable(str(failure)))])
                # What a hook turned down leaves no trace in the work tree.
                in_work_tree = not isinstance(error, CommitRefusedError)
                keep_failure(workspace, new_log(log_record(record)), in_work_tree)
            raise failure from None


def _require_tracked(context: Context) -> None:
    if context.workspace.git.ignored([layout.MEMORY]):
        raise RefusedError(
            f"git is told to ignore {layout.MEMORY}, so there is nothing to review. Take it out "
            "of .gitignore, or use `curator run --no-commit`."
        )


def _apply(draft: Draft, plan: Plan, report: Report, commit: bool) -> Report:
    workspace = draft.context.workspace
    also = _uncommitted(draft) if commit else {}
    # Even an undo that finds nothing left to revert is logged, so that the next one moves on.
    if not plan.changes and not also and report.job not in ("run", "undo"):
        return report
    changed = msgspec.to_builtins(Fingerprints(workspace).touched(plan.changes))
    changes = [*plan.changes, new_log(log_record(report) | {"changed": changed})]
    message = commit_message(replace(report, files=[*report.files, *also])) if commit else None
    transact(workspace, report.run, changes, lambda: _read_back(draft, plan), message, also)
    files = sorted({*also, *(change.path for change in changes)})
    return replace(report, files=files, commit=workspace.git.head() if commit else None)


def _uncommitted(draft: Draft) -> dict[str, bytes | None]:
    """The workspace's own files that git does not have yet, as they were when they were read."""
    workspace = draft.context.workspace
    dirty = workspace.git.dirty(layout.OWN_FOLDERS)
    # Many repositories ignore `*.log`, `logs/` or `archive/` with other things in mind.
    hidden = filter(layout.is_generated, workspace.git.untracked(["memory/curator", "archive"]))
    files: dict[str, bytes | None] = {}
    for path in {*dirty, *hidden}:
        if path in draft.shelf.files and layout.is_own_source(path):
            files[path] = draft.shelf.files[path]
        elif layout.is_generated(path) or (layout.is_own_source(path) and not workspace.read(path)):
            files[path] = workspace.read(path)
    regions = {file.path: file for file in draft.agent_files}
    for path in workspace.git.dirty(list(regions)):
        if regions[path].is_ours_to_commit(workspace):
            files[path] = regions[path].content
    return files


def _read_back(draft: Draft, plan: Plan) -> None:
    """Read the workspace afresh, as the next clone will, before anything is committed."""
    if not plan.changes:
        return
    after = Draft(draft.context, list(draft.shelf.readings))
    kept = {entry.id for entry in after.entries.values() if entry.location != "gone"}
    missing = [e for e in draft.entries.values() if e.location != "gone" and e.id not in kept]
    # An undo may forget which entry an edited text belongs to; the text is what must be there.
    texts = {written.text.strip() for written, _ in after.shelf.found} if missing else set()
    lost = [entry.id for entry in missing if entry.written.text.strip() not in texts]
    faults = [f"{some(lost)} would be lost"] if lost else []
    if after.reviewed and not draft.reviewed and _writes(plan.changes, layout.MEMORY):
        faults.append(f"{layout.MEMORY} does not read as it was meant")
    if plan.tokens_after and _writes(plan.changes, layout.SUMMARY):
        text = decode(layout.SUMMARY, draft.context.workspace.read(layout.SUMMARY))
        if over := excess(text.replace("\r\n", "\n"), draft.context.settings.summary_tokens):
            faults.append(f"{layout.SUMMARY} has {over}")
    if faults:
        raise TransientError(
            f"The check before the commit failed: {'; '.join(faults)}. Nothing was changed. "
            "If nobody was editing these files, please report it as a bug."
        )


def _writes(changes: Sequence[Change], path: str) -> bool:
    return any(change.path == path for change in changes)
