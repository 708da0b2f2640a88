"""`install hooks`: git's post-commit hook, and the agents' hooks, MCP servers and skills."""

import shlex
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from curator.agents.loading import agents_in_use
from curator.agents.process import split_command
from curator.agents.settings import SettingsFile
from curator.agents.setups import COMMENTED, INSTALLED_FILES, SETUPS
from curator.errors import RefusedError, disk_errors
from curator.memory.agent_files import has_hooks_for
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.plan import plan_files
from curator.model import Change
from curator.results import Report
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.upkeep.change import changing
from curator.upkeep.setup import git_hook
from curator.upkeep.setup.workflow import NAME, is_on_lasting_path, public_source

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
    hook, line = _git_hook_to_change(workspace, names, words)
    if remove:  # taking one agent's hooks out leaves the capture as it is
        captures = None if names else False
    with changing(context, "install", dry_run=dry_run) as job:
        chosen = _chosen(workspace, names, words, job.pending.warn)
        if captures:
            _require_session_end(chosen)
        changes = setup_changes(workspace, chosen, words, bool(captures))
        switch = None if captures == workspace.capture_mark.exists() else captures
        notes = list(_notes(chosen, changes, remove, switch, bool(hook)))
        hindrances = obstacles(workspace, words, chosen) if words else ()
        for warning in (*edited_files(workspace, chosen), *hindrances):
            job.pending.warn(warning)
        report = job.apply(plan_files(job.pending, changes, notes))
    if switch is not None and not dry_run:
        switch_capture(workspace, switch)
    return with_git_hook(report, hook, line) if hook and not dry_run else report


def _git_hook_to_change(
    workspace: Workspace, names: Sequence[str], words: list[str] | None
) -> tuple[Path | None, str | None]:
    """The file, unless it is not asked for or is right already, and curator's line in it."""
    folder = ["-C", workspace.git.prefix] if workspace.git.prefix else []
    line = f"{shlex.join([*words, *folder])} hook post-commit || true" if words else None
    hook = git_hook.hook_file(workspace) if "git" in names or not names else None
    return None if hook and git_hook.is_installed(hook, line) else hook, line


def _chosen(
    workspace: Workspace, names: Sequence[str], words: list[str] | None, warn: Callable[[str], None]
) -> list[str]:
    """Those that are named, or else the usual ones and those in use."""
    if names:
        return [name for name in SETUPS if name in names]
    found = []
    for name, setup in SETUPS.items():
        if setup.by_default:
            found.append(name)
        elif name in agents_in_use(workspace.root):
            try:
                for file in setup.files:
                    file_change(workspace, file, words)
                found.append(name)
            except RefusedError as error:  # nobody asked for this one, so it must not stop the rest
                warn(f"{name} was left out: {error}")
    return found


def _require_session_end(chosen: Sequence[str]) -> None:
    able = [name for name, setup in SETUPS.items() if setup.session_end]
    if set(able).isdisjoint(chosen):
        raise RefusedError(f"--capture-sessions needs one of these hooks: {', '.join(able)}.")


def _notes(
    chosen: Sequence[str], changes: Sequence[Change], remove: bool, capture: bool | None, git: bool
) -> Iterator[str]:
    for change in changes:
        yield f"{'set up' if change.after and not remove else 'took curator out of'} {change.path}"
    if capture is not None:
        yield f"turned {'on' if capture else 'off'} the capture of sessions in this clone"
    if git:
        yield f"{'took curator out of' if remove else 'set up'} git's post-commit hook"
    if not remove:
        changed, setups = {change.path for change in changes}, [SETUPS[name] for name in chosen]
        yield from (s.advice for s in setups if s.advice and s.files[0].path in changed)


def switch_capture(workspace: Workspace, on: bool) -> None:
    with disk_errors():
        if on:
            workspace.private.mkdir(parents=True, exist_ok=True)
            workspace.capture_mark.touch()
        else:
            workspace.capture_mark.unlink(missing_ok=True)


def with_git_hook(report: Report, hook: Path, line: str | None) -> Report:
    """Writes the hook, which is no part of the transaction, and adds that to the report."""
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


def setup_changes(
    workspace: Workspace,
    chosen: Sequence[str],
    words: list[str] | None,
    captures: bool = False,
    left_out: Collection[str] = (),
) -> list[Change]:
    """Put in hooks that start curator with `words` or, given none, take them out.

    Some files serve several agents, and stay while any of those has hooks.
    """
    others = [name for name in SETUPS if name not in chosen and has_hooks_for(workspace, name)]
    wanted = {file.path: words for name in chosen for file in SETUPS[name].files}
    wanted = {path: its for path, its in wanted.items() if path not in left_out}
    if not words:
        named = {SETUPS[name].files[0].path for name in chosen}
        shared = {file.path for name in others for file in SETUPS[name].files} - named
        wanted = {path: None for path in wanted if path not in shared}
    files = dict(INSTALLED_FILES)
    for ending in filter(None, (SETUPS[name].session_end for name in chosen)):
        files[ending.path] = _with_session_end(files[ending.path], ending, captures)
    changes = [file_change(workspace, files[path], its) for path, its in wanted.items()]
    changes += _skill_changes(workspace, chosen, others, words)
    return [change for change in changes if change.before != change.after]


def _with_session_end(file: SettingsFile, ending: SettingsFile, is_asked: bool) -> SettingsFile:
    """Once there, that hook stays with the others: a teammate may have turned it on."""

    def edit(text: str, words: list[str] | None) -> str | None:
        if ending.edit(text, None) != text:
            # First, while the start hook still tells by which command curator's lines are known.
            return file.edit(ending.edit(text, words) or "", words)
        new = file.edit(text, words)
        return ending.edit(new, words) if new and is_asked else new

    return SettingsFile(file.path, edit)


def _skill_changes(
    workspace: Workspace, chosen: Sequence[str], others: Sequence[str], words: list[str] | None
) -> list[Change]:
    """Write the skill where it is needed, and take it from where the chosen agents have no use."""
    needed = _fewest_skills([*others, *chosen]) if words else _skills_of(others)
    if words and needed <= _skills_of(chosen) and _skills_of(chosen):
        concerned = _skills_of([*others, *chosen])  # the copy that the others had is now a second
    else:
        concerned = _skills_of(chosen) | needed
    changes: dict[str, Change] = {}
    # By real path, and those that are needed last: one skills folder is often a link to the other.
    for path in sorted(concerned, key=lambda path: (path in needed, path)):
        with suppress(RefusedError):  # a person's own skill of that name stays
            skill = INSTALLED_FILES[path]._replace(path=workspace.real_path(path))
            changes.pop(skill.path, None)
            if path not in needed:
                changes[skill.path] = file_change(workspace, skill, None)
            elif words and path in _skills_of(chosen):
                changes[skill.path] = file_change(workspace, skill, words)
    return list(changes.values())


def _fewest_skills(names: Sequence[str]) -> set[str]:
    """So that an agent which reads several folders finds the skill in one, where that can be."""
    needed: set[str] = set()
    for skills in sorted((SETUPS[name].skills for name in names), key=len):
        if skills and not any(skill.path in needed for skill in skills):
            needed.add(skills[0].path)
    return needed


def _skills_of(names: Sequence[str]) -> set[str]:
    return {skill.path for name in names for skill in SETUPS[name].skills}


def edited_files(workspace: Workspace, chosen: Sequence[str]) -> Iterator[str]:
    """A warning for each skill or plugin that stays as a person left it."""
    paths = _skills_of(chosen) | {file.path for name in chosen for file in SETUPS[name].files}
    for path in sorted(paths):
        with suppress(RefusedError, OSError):  # it is named where it has to be changed
            if INSTALLED_FILES[path].is_edited(workspace.read_text(workspace.real_path(path))):
                yield (
                    f"{path} has been edited, so it is left as it is. To replace or remove it, "
                    "move it away and run this again."
                )


def obstacles(workspace: Workspace, words: list[str], chosen: Sequence[str]) -> Iterator[str]:
    if workspace.git.prefix:
        yield from filter(None, (SETUPS[name].subfolder_warning for name in chosen))
    if not is_on_lasting_path(words[0]):
        yield (
            f"`{words[0]}` will not be on PATH when the hooks run, so they will fail. Install it "
            "with `uv tool install` or `pipx install`, or name it with --command."
        )
    # Only this installation's extras can be seen from here.
    ours = words == ["curator"] or words[0].startswith(sys.prefix)
    if chosen and ours and not find_spec("mcp"):
        yield (
            "The MCP server needs the `mcp` extra. Install curator again with "
            "`[mcp]` after its path, as in `uv tool install '/path/to/curator[mcp]'`."
        )


def start_command(given: str | None) -> list[str]:
    """One that works in every clone: these files are committed."""
    if given:
        try:
            return split_command(given) or ["curator"]
        except ValueError as error:
            raise RefusedError(f"--command cannot be read: {error}. Check its quotes.") from error
    source = public_source()
    return ["uvx", "--from", f"{NAME}[mcp] @ {source}", "curator"] if source else ["curator"]


def file_change(workspace: Workspace, file: SettingsFile, words: list[str] | None) -> Change:
    other = COMMENTED.get(file.path)
    theirs = workspace.read(other.path) if other else None
    if other and theirs is not None and (b'"curator"' in theirs or not workspace.read(file.path)):
        file = other
    before = workspace.read(file.path)
    old = decode(file.path, before)
    new = file.edit(old, words)
    if (new or "") == old:
        return Change(file.path, before, before)
    clean = workspace.git.content(file.path) == before and not workspace.git.ignored([file.path])
    return Change(file.path, before, None if new is None else new.encode(), commit=clean)
