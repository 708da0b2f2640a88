"""Edit an agent's JSON settings, keeping what is there and the way it was saved."""

import json
import re
from collections.abc import Callable, Mapping

from curator.agents.events import Json, Kind
from curator.agents.settings import OUR_HOOK, SettingsFile, shell_line, timeout_seconds
from curator.errors import RefusedError
from curator.render.lines import BOM, line_end

# Puts curator's entries in, given the command that starts it; given None, takes them out.
Edit = Callable[[Json, list[str] | None], None]


def json_file(path: str, *edits: Edit) -> SettingsFile:
    return SettingsFile(path, lambda text, command: _edited(path, edits, text, command))


def _edited(path: str, edits: tuple[Edit, ...], text: str, command: list[str] | None) -> str | None:
    try:
        settings = json.loads(text.removeprefix(BOM).strip() or "{}")
        original = json.dumps(settings)
        for edit in edits:
            edit(settings, command)
    except json.JSONDecodeError as error:
        reason = f"{error.msg}. Correct the JSON first."
        raise RefusedError(reason, path=path, line=error.lineno) from error
    except (AttributeError, TypeError) as error:
        reason = "it is not laid out as the agent expects. Correct it."
        raise RefusedError(reason, path=path, line=1) from error
    if json.dumps(settings) == original:
        return text
    if not settings:
        return None
    indented = re.search(r'\n([ \t]+)"', text)
    new = json.dumps(settings, indent=indented[1] if indented else "  ", ensure_ascii=False) + "\n"
    bom = BOM if text.startswith(BOM) else ""
    return bom + new.replace("\n", line_end(text))


def set_server(settings: Json, key: str, server: Json | None) -> None:
    """Keeps what a person added to curator's MCP server, such as its environment."""
    if server:
        settings.setdefault(key, {}).setdefault("curator", {}).update(server)
    elif "curator" in settings.get(key, {}):
        del settings[key]["curator"]
        _drop_if_empty(settings, key)


def grouped_hooks(
    agent: str, events: Mapping[Kind, str], matchers: Mapping[Kind, str], per_second: int = 1
) -> Edit:
    """Claude Code's layout, which others share. `per_second` is the unit of the timeout."""

    def group(command: list[str], kind: Kind) -> Json:
        line, timeout = shell_line(command, agent, kind), timeout_seconds(kind) * per_second
        matcher = {"matcher": matchers[kind]} if kind in matchers else {}
        return {**matcher, "hooks": [{"type": "command", "command": line, "timeout": timeout}]}

    return lambda settings, command: _set_hooks(settings, command, events, group)


def listed_hooks(events: Mapping[Kind, str], entry: Callable[[list[str], Kind], Json]) -> Edit:
    """The layout with a version number, and a plain list of hooks for each event."""

    def edit(settings: Json, command: list[str] | None) -> None:
        if command:
            settings.setdefault("version", 1)
        had_hooks = "hooks" in settings
        _set_hooks(settings, command, events, entry)
        if had_hooks and list(settings) == ["version"]:
            settings.clear()

    return edit


def _set_hooks(
    settings: Json,
    command: list[str] | None,
    events: Mapping[Kind, str],
    entry: Callable[[list[str], Kind], Json],
) -> None:
    for kind, event in events.items():
        old = settings.get("hooks", {}).get(event, [])
        new = [rest for rest in map(_without_ours, old) if rest is not None]
        if command:
            place = next((n for n, each in enumerate(old) if _without_ours(each) != each), len(old))
            new.insert(place, entry(command, kind))
        if new != old:
            settings.setdefault("hooks", {})[event] = new
            _drop_if_empty(settings["hooks"], event)
            _drop_if_empty(settings, "hooks")


def _without_ours(entry: Json) -> Json | None:
    """What is left of a hook, or of a group of hooks."""
    if entry.get("hooks"):
        theirs = [hook for hook in entry["hooks"] if _without_ours(hook) is not None]
        return entry | {"hooks": theirs} if theirs else None
    return None if OUR_HOOK.search(entry.get("command") or entry.get("bash") or "") else entry


def _drop_if_empty(parent: Json, key: str) -> None:
    if not parent[key]:
        del parent[key]
