"""`install hooks`: git's post-commit hook, and the agents' hooks and MCP servers."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec

from curator.agents import SETTINGS_FILES
from curator.agents.base import SettingsFile
from curator.agents.json_settings import edited
from curator.agents.mcp_json import MCP_JSON
from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.plan import plan_files
from curator.errors import RefusedError
from curator.model import Change
from curator.results import Report
from curator.store.distribution import NAME, is_on_lasting_path, public_source
from curator.store.files import decode
from curator.store.git import hook as git_hook
from curator.store.workspace import Workspace

HOOKS = ("git", *SETTINGS_FILES)


@retried
def install_hooks(
    context: Context, names: Sequence[str], command: str | None, remove: bool, dry_run: bool
) -> Report:
    if not set(names) <= set(HOOKS):
        raise RefusedError(f"The hooks are {', '.join(HOOKS)}.")
    workspace, chosen = context.workspace, names or HOOKS
    words = None if remove else _command(command)
    folder = ["-C", workspace.git.prefix] if workspace.git.prefix else []
    line = f"{shlex.join([*words, *folder])} hook post-commit || true" if words else None
    hook = git_hook.hook_file(workspace) if "git" in chosen else None
    if hook and git_hook.is_installed(hook, line):
        hook = None

    with changing(context, "install", dry_run=dry_run) as job:
        files = [SETTINGS_FILES[name] for name in chosen if name in SETTINGS_FILES]
        changes = [_change(workspace, file, words) for file in files]
        touched = [change.path for change in changes if change.before != change.after]
        if hook:
            touched.append("git's post-commit hook")
        for obstacle in _obstacles(words, "mcp" in chosen) if words else ():
            job.draft.warn(obstacle)
        verb = "took curator out of" if remove else "set up"
        report = job.apply(plan_files(job.draft, changes, [f"{verb} {each}" for each in touched]))
    if not hook or dry_run:
        return report
    if line:
        git_hook.install(hook, line)
    else:
        git_hook.uninstall(hook)
    return replace(report, files=[*report.files, str(hook)])


def _obstacles(words: list[str], serving: bool) -> Iterator[str]:
    if not is_on_lasting_path(words[0]):
        yield (
            f"`{words[0]}` will not be on PATH when the hooks run, so they will fail. Install it "
            "with `uv tool install` or `pipx install`, or name it with --command."
        )
    # Only this installation's extras can be seen from here.
    ours = words == ["curator"] or words[0].startswith(sys.prefix)
    if serving and ours and not find_spec("mcp"):
        yield (
            f"The server in {MCP_JSON.path} needs the `mcp` extra. Install curator again with "
            "`[mcp]` after its path, as in `uv tool install '/path/to/curator[mcp]'`."
        )


def _command(given: str | None) -> list[str]:
    """One that works in every clone: these files are committed."""
    if given:
        try:
            return shlex.split(given) or ["curator"]
        except ValueError as error:
            raise RefusedError(f"--command cannot be read: {error}. Check its quotes.") from error
    source = public_source()
    return ["uvx", "--from", f"{NAME}[mcp] @ {source}", "curator"] if source else ["curator"]


def _change(workspace: Workspace, file: SettingsFile, words: list[str] | None) -> Change:
    before = workspace.read(file.path)
    old = decode(file.path, before)
    new = edited(file, old, words)
    if new == old:
        return Change(file.path, before, before)
    clean = workspace.git.content(file.path) == before and not workspace.git.ignored([file.path])
    return Change(file.path, before, None if new is None else new.encode(), commit=clean)
