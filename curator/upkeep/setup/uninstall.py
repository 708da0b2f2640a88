"""`uninstall`: take out all that makes agents, git and CI use curator. The lessons stay."""

import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from curator.agents.loading import NAMED_FILES
from curator.agents.setups import INSTALLED_FILES, SETUPS
from curator.archive.shrink.undo import give_back
from curator.archive.source_edits import Inboxes
from curator.errors import RefusedError
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.ownership import archive_files, is_ours
from curator.memory.plan import plan_files, plan_state
from curator.memory.state import PendingState
from curator.model import Change, Plan
from curator.results import Leftover, UninstallReport
from curator.store import layout
from curator.store.local import local_folders
from curator.store.records import Restored, RulesFor
from curator.store.workspace import Workspace
from curator.upkeep.change import changing
from curator.upkeep.setup import git_hook, workflow
from curator.upkeep.setup.hooks import file_change, setup_changes, switch_capture, with_git_hook
from curator.upkeep.setup.instructions import without_summary

_OWN_FOLDER = "memory/curator"
# Where people set curator up by hand.
_BY_HAND = (
    ".claude/settings.local.json",
    ".pre-commit-config.yaml",
    ".github/workflows/*.y*ml",
    ".husky/*",
)


@retried
def uninstall(context: Context, dry_run: bool) -> UninstallReport:
    workspace = context.workspace
    with changing(context, "uninstall", dry_run=dry_run) as job:
        pending = job.pending
        hook = _git_hook(workspace)
        tracked = git_hook.committed_removal(workspace, hook) if hook else None
        hook = None if tracked else hook
        plan = _plan(pending, [tracked] if tracked else [])
        report = job.apply(plan)
    if hook:
        report = replace(
            report, notes=[*report.notes, "took curator out of git's post-commit hook"]
        )
    if not dry_run:
        switch_capture(workspace, on=False)
        report = with_git_hook(report, hook, None) if hook else report
    after = {workspace.real_path(change.path): change.after for change in plan.changes}
    left = [*_still_named(workspace, after, hook), *_leftovers(pending, after)]
    return UninstallReport(**vars(report), left=left)


def _plan(pending: PendingState, hooks: Sequence[Change]) -> Plan:
    workspace = pending.context.workspace
    given, archive, restored = _lessons_back(pending)
    notes = [f"gave {path} its lessons back" for path in given]
    own = dict(given)
    for file in pending.region_files:
        if whole := given.get(file.path):
            after = without_summary(pending, replace(file, content=whole.after)).after
            own[file.path] = replace(whole, after=after)
        else:
            own[file.path] = without_summary(pending, file)
    own |= {c.path: c for c in (*hooks, *_settings(workspace), *_workflow(workspace))}
    no_rules = [RulesFor(agent, installed=False) for agent in sorted(pending.ledger.rule_agents)]
    pending.record(no_rules)
    plan = plan_files(pending, archive, [], [*restored, *no_rules])
    if pending.decisions:  # what a person did in a region must outlive it
        plan = plan_state(pending, archive, restored, [])
    changes = [*own.values(), *(change for change in plan.changes if change.path not in own)]
    notes[:0] = (
        f"removed {path}" if change.after is None else f"took curator out of {path}"
        for path, change in sorted(own.items())
        if path not in given
    )
    uncommitted = (
        f"{change.path} is ignored or has other uncommitted work, so it is not in the commit."
        for change in changes
        if not change.commit
    )
    alerts = (*plan.alerts, *uncommitted)
    return replace(plan, changes=tuple(changes), notes=tuple(notes), alerts=alerts)


def _lessons_back(pending: PendingState) -> tuple[dict[str, Change], list[Change], list[Restored]]:
    """The shrunk files, the archive's files, and the ledger's records."""
    workspace = pending.context.workspace
    inboxes = Inboxes(workspace)
    archive, restored = give_back(pending, inboxes)
    given = {change.path: change for change in inboxes.changes() if change.before != change.after}
    for path, change in given.items():
        # Its lessons leave the archive in this commit, so it has to be in the commit too.
        if workspace.committed(path) != change.before:
            reason = "this would get its lessons back, but has uncommitted work. Commit that first."
            raise RefusedError(reason, path=path)
    return given, archive, restored


def _settings(workspace: Workspace) -> list[Change]:
    """Every agent's hooks, MCP server and skill. One unreadable file must not stop the rest."""
    broken = set()
    for path, file in INSTALLED_FILES.items():
        try:
            file_change(workspace, file, None)
        except RefusedError:
            broken.add(path)  # `_still_named` reports it, if it matters
    changes = setup_changes(workspace, list(SETUPS), None, left_out=broken)
    return list({workspace.real_path(change.path): change for change in changes}.values())


def _workflow(workspace: Workspace) -> list[Change]:
    with suppress(RefusedError):  # one that a person wrote or edited stays
        return [Change(path, workspace.read(path), None) for path in workflow.own_files(workspace)]
    return []


def _git_hook(workspace: Workspace) -> Path | None:
    with suppress(RefusedError):  # curator never writes to such a file
        hook = git_hook.hook_file(workspace)
        return None if git_hook.is_installed(hook, None) else hook
    return None


def _still_named(
    workspace: Workspace, after: Mapping[str, bytes | None], hook: Path | None
) -> Iterator[Leftover]:
    """Files that were edited, cannot be read, or have lines of a person's about curator."""
    paths = set()
    for path in (*INSTALLED_FILES, *NAMED_FILES, *workspace.find(_BY_HAND)):
        with suppress(RefusedError):
            real = workspace.real_path(path)
            content = (after[real] if real in after else workspace.read(real)) or b""
            is_named = b"curator" in content or layout.SUMMARY.encode() in content
            if is_named and workspace.locate(real) != hook:
                paths.add(real)
    if paths:
        what = "Files that still name curator, and are yours to edit"
        yield Leftover(what=what, paths=sorted(paths), command=None)


def _leftovers(pending: PendingState, after: Mapping[str, bytes | None]) -> Iterator[Leftover]:
    workspace = pending.context.workspace

    def present(paths: Collection[str]) -> list[str]:
        real = sorted(set(map(workspace.real_path, paths)))
        return [p for p in real if (after[p] if p in after else (workspace.root / p).exists())]

    sources = filter(layout.is_own_source, pending.files.contents)
    lessons = present([layout.MEMORY, layout.CARDS, *sources, *archive_files(pending.files.pages)])
    summary = [layout.SUMMARY] if is_ours(workspace, layout.SUMMARY, ()) else []
    records = present([_OWN_FOLDER, "curator.toml", *summary])
    for what, paths in (("Your lessons", lessons), ("curator's records and settings", records)):
        if paths:
            short = _in_folders(workspace, paths)
            folder = ["-C", str(workspace.root)] if Path.cwd() != workspace.root else []
            command = shlex.join(["git", *folder, "rm", "-r", "--ignore-unmatch", *short])
            yield Leftover(what=what, paths=short, command=command)
    folders = {*local_folders(workspace.root), workspace.private}
    if local := sorted(str(folder) for folder in folders if folder.exists()):
        what = "This clone's caches and logs"
        yield Leftover(what=what, paths=local, command=shlex.join(["rm", "-rf", *local]))


def _in_folders(workspace: Workspace, paths: Collection[str]) -> list[str]:
    """A folder stands for its files, unless git has somebody else's there too."""
    git = workspace.git
    tracked = git.names("ls-files", "-z", "--", *layout.OWN_FOLDERS) if git.folder else []
    others = {name for name in tracked if name not in paths and (workspace.root / name).exists()}
    shared = {".", "memory", *(up.as_posix() for n in others for up in Path(n).parents)}

    def highest(path: str) -> str:
        folders = (up.as_posix() for up in reversed(Path(path).parents))
        is_inside = path.startswith(tuple(f"{folder}/" for folder in layout.OWN_FOLDERS))
        return next((up for up in folders if is_inside and up not in shared), path)

    return sorted(set(map(highest, paths)))
