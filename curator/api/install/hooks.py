"""`install hooks`: git's post-commit hook, and the agents' hooks and MCP servers."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace

from curator.agents.setups import SETUPS
from curator.engine.agent_setup import (
    edited_files,
    file_change,
    obstacles,
    setup_changes,
    start_command,
)
from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.plan import plan_files
from curator.errors import RefusedError
from curator.results import Report
from curator.store import session_capture
from curator.store.git import hook as git_hook
from curator.store.workspace import Workspace

HOOKS = ("git", *SETUPS)


@retried
def install_hooks(
    context: Context,
    names: Sequence[str],
    command: str | None,
    remove: bool,
    dry_run: bool,
    captures: bool | None = None,
) -> Report:
    if not set(names) <= set(HOOKS):
        raise RefusedError(f"The hooks are {', '.join(HOOKS)}.")
    workspace = context.workspace
    words = None if remove else start_command(command)
    folder = ["-C", workspace.git.prefix] if workspace.git.prefix else []
    line = f"{shlex.join([*words, *folder])} hook post-commit || true" if words else None
    hook = git_hook.hook_file(workspace) if "git" in names or not names else None
    if hook and git_hook.is_installed(hook, line):
        hook = None

    with changing(context, "install", dry_run=dry_run) as job:
        chosen = (
            [n for n in SETUPS if n in names]
            if names
            else _in_use(workspace, words, job.draft.warn)
        )
        if captures and words and not any(SETUPS[name].session_end for name in chosen):
            able = ", ".join(name for name, setup in SETUPS.items() if setup.session_end)
            raise RefusedError(f"--capture-sessions needs one of these hooks: {able}.")
        changes = setup_changes(workspace, chosen, words, bool(captures))
        notes = [
            f"set up {change.path}"
            if words and change.after
            else f"took curator out of {change.path}"
            for change in changes
        ]
        wanted = False if remove and not names else captures if words else None
        switches = wanted is not None and wanted != session_capture.is_on(workspace)
        if switches:
            notes.append(
                f"turned {'on' if wanted else 'off'} the capture of sessions in this clone"
            )
        if hook:
            notes.append(f"{'took curator out of' if remove else 'set up'} git's post-commit hook")
        for warning in edited_files(workspace, chosen):
            job.draft.warn(warning)
        if words:
            for obstacle in obstacles(workspace, words, chosen):
                job.draft.warn(obstacle)
            changed = {change.path for change in changes}
            setups = [SETUPS[name] for name in chosen]
            notes += [
                each.advice for each in setups if each.advice and each.files[0].path in changed
            ]
        report = job.apply(plan_files(job.draft, changes, notes))
    if switches and not dry_run:
        session_capture.switch(workspace, bool(wanted))
    if not hook or dry_run:
        return report
    try:
        if line:
            git_hook.install(hook, line)
        else:
            git_hook.uninstall(hook)
    except OSError as error:
        if not report.commit:
            raise
        alert = f"The rest is committed, but {hook} could not be changed: {error.strerror}."
        return replace(report, alerts=[*report.alerts, alert])
    return replace(report, files=[*report.files, str(hook)])


def _in_use(
    workspace: Workspace, words: list[str] | None, warn: Callable[[str], None]
) -> list[str]:
    """What is set up when nothing is named."""
    found = []
    for name, setup in SETUPS.items():
        if setup.by_default:
            found.append(name)
        elif setup.is_used_in(workspace.root):
            try:
                for file in setup.files:
                    file_change(workspace, file, words)
                found.append(name)
            except RefusedError as error:  # nobody asked for this one, so it must not stop the rest
                warn(f"{name} was left out: {error}")
    return found
