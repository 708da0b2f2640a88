"""Past runs, and the one to undo. Each is known by its log, which outlasts a rewritten commit."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import msgspec

from curator.errors import RefusedError
from curator.git.history import additions
from curator.memory.context import Context
from curator.memory.ownership import Touched
from curator.results import LogRecord, PastChange
from curator.screening import redact
from curator.store import layout
from curator.store.logs import log_files, parse_log
from curator.store.workspace import Workspace
from curator.text.phrases import printable, shorten

BY_HAND = "Use `curator reject`, `confirm` or `restore` for the part that you want back"
# Logs of release 0.1.0 have no `undid`, and name the run only in a note.
_UNDID_NOTE = re.compile(r"undid .*, run (\S+)")

# The jobs whose change counts even if it touched no generated file.
_ANY_FILE = ("card", "enforce", "init", "install", "refine", "scrub", "shrink", "uninstall")


class _Log(msgspec.Struct, frozen=True):
    run: str
    job: str
    status: str
    timestamp: str = ""
    notes: list[str] = []
    rulings: list[str] = []
    outcome: list[str] = []
    changed: list[Touched] | None = None
    undid: str | None = None

    @property
    def undone_runs(self) -> list[str]:
        if self.undid:
            return [self.undid]
        notes = self.notes if self.job == "undo" else []
        return [found[1] for found in map(_UNDID_NOTE.fullmatch, notes) if found]

    @property
    def changed_the_memory(self) -> bool:
        if self.status == "failed" or self.job == "undo":
            return False
        return self.changed is None or any(
            self.job in _ANY_FILE or layout.is_generated(f.path) for f in self.changed
        )


class Run(NamedTuple):
    id: str
    job: str
    commit: str
    subject: str
    files: dict[str, Touched]

    @property
    def note(self) -> str:
        subject = shorten(redact(printable(self.subject)), 100)
        return f"undid {self.commit[:12]} ({subject}), run {self.id}"


def history(context: Context, limit: int | None) -> list[LogRecord]:
    """From the logs, newest first."""
    return list(islice(_log_records(context), limit))


def last_run(context: Context) -> LogRecord | None:
    return next((record for record in _log_records(context) if record.job == "run"), None)


def _log_records(context: Context) -> Iterator[LogRecord]:
    for file in log_files(context.workspace):
        try:
            yield msgspec.convert(parse_log(file.read_bytes()), LogRecord)
        except msgspec.ValidationError as error:
            context.warn([f"{file.name}: this log cannot be read ({error}). Restore it with git."])


def run_to_undo(workspace: Workspace) -> Run:
    git, undone = workspace.git, set[str]()

    def not_undone(paths: Sequence[str], commit: str | None) -> list[_Log]:
        logs = _changing_logs(workspace, paths, commit, undone)
        return [log for log in logs if log.run not in undone]

    folder = workspace.real_path(layout.LOGS)
    if not_undone(sorted({*git.dirty([folder]), *git.untracked([folder])}), None):
        raise RefusedError(
            "The last run is not committed yet. Commit its files, with its log in "
            f"{layout.LOGS}/, and then undo it."
        )
    for commit, subject, paths in additions(git, folder):
        logs = not_undone(paths, commit)
        if not logs:
            continue
        if any(log.job == "scrub" for log in logs):
            raise RefusedError("The last change was a scrub, and undoing it would commit secrets.")
        if commit in git.shallow_roots():
            raise RefusedError(
                "This clone is too shallow to undo. Run `git fetch --unshallow` first."
            )
        if len(logs) > 1:
            raise RefusedError(
                f"Commit {commit[:12]} holds {len(logs)} runs, and git has no record of the files "
                f"between them. {BY_HAND}, or `git revert {commit[:12]}` for the whole commit."
            )
        if logs[0].changed is None:
            raise RefusedError(f"The log in {commit[:12]} does not say what changed. {BY_HAND}.")
        files = {file.path: file for file in logs[0].changed}
        return Run(logs[0].run, logs[0].job, commit, subject, files)
    raise RefusedError("There is nothing to undo: no commit of curator's has changed this memory.")


def recent_changes(workspace: Workspace, limit: int) -> list[PastChange]:
    """The committed changes of the memory, in the order in which `undo` takes them back.

    The next to undo is always among them, however many later ones are undone.
    """
    changes: list[PastChange] = []
    undone: set[str] = set()
    for commit, subject, paths in additions(workspace.git, workspace.real_path(layout.LOGS)):
        for log in _changing_logs(workspace, paths, commit, undone):
            stands = log.run not in undone
            # Logs of release 0.1.0 have no outcome. A restore's notes repeat its outcome, in ids.
            notes = [] if log.outcome and log.job == "restore" else log.notes
            said = (log.outcome or log.rulings) + notes or [subject]
            change = PastChange(
                run=log.run,
                timestamp=log.timestamp,
                job=log.job,
                outcome=[redact(printable(line)) for line in said],
                undone=not stands,
                next_to_undo=stands and all(earlier.undone for earlier in changes),
            )
            changes.append(change)
        if len(changes) >= limit and any(change.next_to_undo for change in changes):
            break
    return [change for n, change in enumerate(changes) if n < limit or change.next_to_undo]


def _changing_logs(
    workspace: Workspace, paths: Sequence[str], commit: str | None, undone: set[str]
) -> list[_Log]:
    """Those that changed the memory. The runs that any of the logs undid are added to `undone`."""
    logs = list(filter(None, (_read(workspace, path, commit) for path in paths)))
    undone.update(run for log in logs for run in log.undone_runs)
    return [log for log in logs if log.changed_the_memory]


def _read(workspace: Workspace, path: str, commit: str | None) -> _Log | None:
    """`path` is as git names it, past any link."""
    if not layout.is_log(layout.LOGS + path.removeprefix(workspace.real_path(layout.LOGS))):
        return None
    present = workspace.read(path)
    content = present or (commit and workspace.git.content(path, commit))
    if not content:
        return None
    try:
        log = msgspec.convert(parse_log(content), _Log)
    except msgspec.ValidationError as error:
        raise RefusedError(
            f"this log cannot be read ({error}). Restore it with git.", path=path
        ) from error
    pages = [f for f in log.changed or () if f.path.startswith(layout.LEDGER)]
    # `git revert` takes a log away along with what its run, or undo, did to the ledger.
    stands = any(bool(workspace.read(page.path)) == bool(page.after) for page in pages)
    return log if present or stands else None
