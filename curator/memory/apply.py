"""The one way a workspace changes: lock, check, write, read back, log and commit."""

import os
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import wraps
from typing import ParamSpec, TypeVar

import msgspec

from curator.cards.card import is_as_answered
from curator.errors import (
    CuratorError,
    NotFoundError,
    RefusedError,
    TransientError,
    as_curator_error,
    with_note,
)
from curator.git import states
from curator.git.commit import CommitRefusedError, IndexLockedError
from curator.memory.context import Context
from curator.memory.guards import guard_commit, guard_deletions, guard_secrets, guard_summary
from curator.memory.ownership import Fingerprints, archive_files, is_ours, own_folders, was_ours
from curator.memory.private import notices
from curator.memory.report import commit_message, diff_of, log_record, report_of
from curator.memory.state import PendingState
from curator.memory.steps import load_state
from curator.memory.summary_file import excess
from curator.model import Change, Plan
from curator.results import Report
from curator.screening import redact
from curator.store import layout
from curator.store.files import decode
from curator.store.logs import keep_failure, new_log
from curator.store.transaction import locked, transact
from curator.store.workspace import Workspace
from curator.text.fences import in_code
from curator.text.phrases import printable, some

_SETTINGS = "curator.toml"
_MARKERS = ("<<<<<<< ", ">>>>>>> ")
P = ParamSpec("P")
R = TypeVar("R")
_will_retry = ContextVar("will_retry", default=False)


def retried(command: Callable[P, R]) -> Callable[P, R]:
    """Run a command once more, from a fresh reading, after a failure that may pass."""

    @wraps(command)
    def at_most_twice(*arguments: P.args, **options: P.kwargs) -> R:
        token = _will_retry.set(True)
        try:
            return command(*arguments, **options)
        except TransientError:
            time.sleep(1)
        finally:
            _will_retry.reset(token)
        return command(*arguments, **options)

    return at_most_twice


@dataclass(frozen=True)
class Job:
    """A command that holds the workspace's lock."""

    pending: PendingState
    start: Report
    began: float
    commit: bool

    def apply(self, plan: Plan) -> Report:
        """Write and commit the plan; in a dry run, give its diff."""
        plan = guard_summary(self.pending.context.workspace, plan)
        guard_deletions(self.pending)
        report = replace(
            report_of(plan, self.pending, self.start),
            duration=_seconds_since(self.began),
            files=[change.path for change in plan.changes],
        )
        if report.dry_run:
            require_safe_to_write(self.pending.context.workspace, plan.changes, {}, self.commit)
            report = replace(report, diff=redact(diff_of(plan.changes)))
        else:
            report = _write(self.pending, plan, report, self.commit)
        # Only now, so that neither the log nor the commit message names a private file.
        return replace(report, alerts=[*report.alerts, *self._notices()])

    def _notices(self) -> Iterator[str]:
        files = self.pending.files
        if self.start.job in ("init", "run", "shrink"):
            yield from notices(self.pending.context.workspace, files.private)
            if files.copied:
                yield (
                    "The ledger holds text from files that are not in git. `curator check` names "
                    "them, and `curator scrub` takes it out."
                )


@contextmanager
def locked_job(
    context: Context,
    job: str,
    dry_run: bool,
    commit: bool,
    named: Sequence[str],
    agents: Collection[str],
    allow_secrets: bool,
    in_merge: bool,
) -> Iterator[Job]:
    """Lock the workspace and load it. A failure within is logged, and changes nothing.

    Commands come here through `upkeep.change.changing`.
    """
    workspace, start, began = context.workspace, new_report(context, job, dry_run), time.monotonic()
    _require_whole_workspace(workspace, commit and not dry_run, in_merge)
    with locked(workspace, lambda: context.progress("Waiting for another curator", 0, 0)):
        private: list[str] = []
        try:
            pending = load_state(context, named, agents)
            private = sorted(pending.files.private)
            if not allow_secrets:
                guard_secrets(pending)
            yield Job(pending, start, began, commit)
        except NotFoundError as error:
            if not private:
                raise
            note = (
                f"A lesson in a file that is not in git ({some(private)}) takes no decision, "
                "since that would be committed. Edit the file, or `git add` it first."
            )
            raise with_note(error, note) from None
        except RefusedError:
            raise
        except (CuratorError, OSError) as error:
            failure = as_curator_error(error)
            is_last_try = not (isinstance(error, TransientError) and _will_retry.get())
            if is_last_try and not dry_run:
                alerts = [redact(printable(str(failure)))]
                record = replace(start, duration=_seconds_since(began), alerts=alerts)
                # What git turned down leaves no trace in the work tree.
                in_work_tree = not isinstance(error, CommitRefusedError | IndexLockedError)
                keep_failure(workspace, new_log(log_record(record)), in_work_tree)
            raise with_note(failure, "Nothing was changed.") from None


def new_report(context: Context, job: str, dry_run: bool) -> Report:
    now = context.now()
    return Report(
        timestamp=now.isoformat(timespec="milliseconds"),
        job=job,
        status="failed",
        duration=0,
        run=f"{now:%H%M%S}{now.microsecond // 1000:03}-{secrets.token_hex(2)}",
        dry_run=dry_run,
    )


def _seconds_since(began: float) -> float:
    return round(time.monotonic() - began, 2)


def _write(pending: PendingState, plan: Plan, report: Report, commit: bool) -> Report:
    workspace = pending.context.workspace
    also = uncommitted(pending) if commit else {}
    # Even an undo that finds nothing left to revert is logged, so that the next one moves on.
    if not plan.changes and not also and report.job not in ("run", "undo"):
        return report
    shared = (change for change in plan.changes if change.path not in pending.files.private)
    changed = msgspec.to_builtins(Fingerprints(workspace).touched(shared))
    log = log_record(report) | {"changed": changed} | ({"undid": plan.undid} if plan.undid else {})
    if report.job == "scrub":  # whose outcome would quote the lines that it took out
        log["outcome"] = []
    changes = [*plan.changes, new_log(log)]
    require_safe_to_write(workspace, changes, also, commit)
    message = commit_message(replace(report, files=[*report.files, *also])) if commit else None
    guard_commit(pending, changes, also, message)
    transact(workspace, report.run, changes, lambda: _read_back(pending, plan), message, also)
    files = sorted({*also, *(change.path for change in changes)})
    return replace(report, files=files, commit=workspace.git.head() if commit else None)


def uncommitted(pending: PendingState) -> dict[str, bytes | None]:
    """The workspace's own files that git does not have yet, as they were when they were read."""
    workspace = pending.context.workspace
    folders, archived = own_folders(workspace), archive_files(pending.files.pages)
    # Many repositories ignore `*.log`, `logs/` or `archive/` with other things in mind.
    hidden = filter(layout.is_generated, workspace.git.untracked(folders))
    files: dict[str, bytes | None] = {}
    for path in {*workspace.git.dirty(folders), *hidden}:
        usual = layout.usual_spelling(path)
        is_gone = not os.path.lexists(workspace.root / path)
        if layout.is_own_source(path):
            if is_gone or path in pending.files.contents:
                files[path] = pending.files.contents.get(path)
        elif _is_added_card(pending, path):
            files[path] = workspace.read(path)
        elif is_gone:
            if was_ours(workspace, path, pending.files.pages):
                files[path] = None
        elif workspace.spelling(usual) == path and is_ours(workspace, usual, archived):
            files[workspace.real_path(path)] = workspace.read(path)
    regions = {file.path: file for file in pending.region_files}
    for path in workspace.git.dirty(list(regions)):
        if regions[path].is_ours_to_commit(workspace):
            files[path] = regions[path].content
    return files


def _is_added_card(pending: PendingState, path: str) -> bool:
    """As `add` left it. What a person wrote or edited, and any `enforce`, is theirs to commit."""
    card = pending.files.cards.get(path)
    if not card or not is_as_answered(path, card):
        return False
    entry = pending.entries.get(pending.ledger.id_of(card.entry))
    return bool(
        entry and not entry.written.private and not pending.context.workspace.git.content(path)
    )


def _read_back(pending: PendingState, plan: Plan) -> None:
    """Read the workspace afresh, as the next clone will, before anything is committed."""
    if not plan.changes:
        return
    after = load_state(pending.context, list(pending.files.parsed))
    kept = {entry.id for entry in after.entries.values() if entry.location != "gone"}
    kept |= plan.left_to_history
    missing = [e for e in pending.entries.values() if e.location != "gone" and e.id not in kept]
    # An undo may forget which entry an edited text belongs to; the text is what must be there.
    texts = {written.text.strip() for written, _ in after.files.found} if missing else set()
    # It may now be a part of a longer entry, as a restored title is.
    lost = [e.id for e in missing if not any(e.written.text.strip() in text for text in texts)]
    faults = [f"{some(lost)} would be lost"] if lost else []
    if after.memory_edits and not pending.memory_edits and _writes(plan.changes, layout.MEMORY):
        faults.append(f"{layout.MEMORY} does not read as it was meant")
    if plan.tokens_after and _writes(plan.changes, layout.SUMMARY):
        text = decode(layout.SUMMARY, pending.context.workspace.read(layout.SUMMARY))
        over = excess(text.replace("\r\n", "\n"), pending.context.settings.summary_tokens)
        if over:
            faults.append(f"{layout.SUMMARY} has {over}")
    if faults:
        raise TransientError(
            f"The check before the commit failed: {'; '.join(faults)}. "
            "If nobody was editing these files, please report it as a bug."
        )


def _writes(changes: Sequence[Change], path: str) -> bool:
    return any(change.path == path for change in changes)


def _require_whole_workspace(
    workspace: Workspace, committing: bool, in_merge: bool = False
) -> None:
    """Before reading: what is on disk must be all that there is."""
    git = workspace.git
    if committing:
        git.require_ready()
        if git.ignored([workspace.real_path(layout.MEMORY)]):
            raise RefusedError(
                f"git is told to ignore {layout.MEMORY}, so there is nothing to review. Take it "
                "out of .gitignore, or use `curator run --no-commit`."
            )
    if not in_merge:
        git.require_no_operation()
    states.require_resolved(git)
    for path in states.left_out(git, [*layout.OWN_FOLDERS, _SETTINGS]):
        if path == _SETTINGS or layout.is_generated(path) or layout.is_own_source(path):
            raise states.not_checked_out(path)


def require_safe_to_write(
    workspace: Workspace, changes: Sequence[Change], also: Mapping[str, bytes | None], commit: bool
) -> None:
    """`also` is what is committed along with the changes."""
    real = {workspace.real_path(change.path): change for change in changes}
    committed = {**also, **{p: c.after for p, c in real.items() if c.commit}} if commit else {}
    states.require_writable(workspace.git, real.keys(), committed.keys())
    for path, content in committed.items():
        # Markers in a code example, or that git has already, are not from an unfinished merge.
        # As it was read, since archiving an entry would carry half of a conflict away.
        markers = _markers(real[path].before if path in real else content)
        known = _markers(workspace.git.content(path)) if markers else {}
        new = [line for marker, line in markers.items() if marker not in known]
        if new:
            reason = "a merge conflict is still marked here. Resolve it, and try again."
            raise RefusedError(reason, path=path, line=new[0])


def _markers(content: bytes | None) -> dict[str, int]:
    """Each with its line."""
    if not content or b"<<<<<<< " not in content:
        return {}
    lines = content.decode(errors="replace").split("\n")
    rows = enumerate(zip(lines, in_code(lines), strict=True), 1)
    return {
        line.strip(): number
        for number, (line, is_code) in rows
        if line.startswith(_MARKERS) and not is_code
    }
