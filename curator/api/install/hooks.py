"""Set up git's post-commit hook, Claude Code's SessionStart hook and .mcp.json."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from curator.engine.apply import perform
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import bare_plan
from curator.errors import RefusedError
from curator.model import Change, Plan
from curator.render.lines import BOM, line_end
from curator.results import Report
from curator.store.distribution import NAME, is_on_lasting_path, public_source
from curator.store.git import hook as git_hook
from curator.store.workspace import Workspace, decode

HOOKS = ("git", "claude", "mcp")
_CLAUDE = ".claude/settings.json"
_MCP = ".mcp.json"
Json = dict[str, Any]


def install_hooks(
    context: Context, names: Sequence[str], command: str | None, remove: bool, dry_run: bool
) -> Report:
    if not set(names) <= set(HOOKS):
        raise RefusedError(f"The hooks are {', '.join(HOOKS)}.")
    workspace, chosen = context.workspace, names or HOOKS
    words = None if remove else _command(command)
    hook = git_hook.hook_file(workspace) if "git" in chosen else None
    folder = ["-C", workspace.git.prefix] * bool(workspace.git.prefix)
    line = f"{shlex.join([*words, *folder])} hook post-commit || true" if words else None
    hook = None if not hook or git_hook.is_installed(hook, line) else hook

    def planner(draft: Draft) -> Plan:
        edits = {"claude": (_CLAUDE, _session_start), "mcp": (_MCP, _server)}
        changes = [_edited(workspace, *edits[name], words) for name in chosen if name in edits]
        paths = [c.path for c in changes if c.before != c.after] + [
            "git's post-commit hook"
        ] * bool(hook)
        draft.alerts += _obstacles(words, "mcp" in chosen) if words else ()
        return bare_plan(
            draft, changes, [f"{'took curator out of' if remove else 'set up'} {p}" for p in paths]
        )

    report = perform(context, "install", planner, dry_run=dry_run)
    if not hook or dry_run:
        return report
    git_hook.install(hook, line) if line else git_hook.uninstall(hook)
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
            f"The server in {_MCP} needs the `mcp` extra. Install curator again with `[mcp]` "
            "after its path, as in `uv tool install '/path/to/curator[mcp]'`."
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


def _edited(
    workspace: Workspace,
    path: str,
    edit: Callable[[Json, list[str] | None], None],
    words: list[str] | None,
) -> Change:
    before = workspace.read(path)
    text = decode(path, before)
    try:
        settings = json.loads(text.removeprefix(BOM).strip() or "{}")
        original = json.dumps(settings)
        edit(settings, words)
    except json.JSONDecodeError as error:
        raise RefusedError(
            f"{path}:{error.lineno}: {error.msg}. Correct the JSON first."
        ) from error
    except (AttributeError, TypeError) as error:
        raise RefusedError(
            f"{path}:1: it is not laid out as Claude Code expects. Correct it."
        ) from error
    if json.dumps(settings) == original:
        return Change(path, before, before)
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    new = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    after = (BOM * text.startswith(BOM) + new.replace("\n", line_end(text))).encode()
    clean = workspace.git.content(path) == before and not workspace.git.ignored([path])
    return Change(path, before, after if settings else None, commit=clean)


def _session_start(settings: Json, words: list[str] | None) -> None:
    hooks = settings.setdefault("hooks", {})
    groups = hooks.setdefault("SessionStart", [])
    own = "" if words == ["curator"] else f" --command {shlex.quote(shlex.join(words or ()))}"
    wanted = f"{shlex.join(words)} hook session-start{own}" if words else None
    for group in list(groups):
        commands = group.get("hooks", [])
        for ours in [
            h for h in commands if re.search(r"curator.* hook session-start", h.get("command", ""))
        ]:
            if wanted:
                ours["command"], wanted = wanted, None
            else:
                commands.remove(ours)
                if not commands:
                    groups.remove(group)
    if wanted:
        groups.append({"hooks": [{"type": "command", "command": wanted}]})
    _drop_if_empty(hooks, "SessionStart")
    _drop_if_empty(settings, "hooks")


def _server(settings: Json, words: list[str] | None) -> None:
    servers = settings.setdefault("mcpServers", {})
    if words:
        servers.setdefault("curator", {}).update(command=words[0], args=[*words[1:], "mcp"])
    else:
        servers.pop("curator", None)
    _drop_if_empty(settings, "mcpServers")


def _drop_if_empty(parent: Json, key: str) -> None:
    if not parent[key]:
        del parent[key]
