"""Edit an agent's JSON settings, keeping every byte that is not curator's."""

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from curator.agents.events import Json, Kind
from curator.agents.settings import SettingsFile, our_lines, plain_line, shell_line, timeout_seconds
from curator.errors import RefusedError
from curator.text.regions import BOM

if TYPE_CHECKING:
    from curator.agents.json_text import JsonText, Keys

# Puts curator's entries in, given the command that starts it; given None, takes them out.
Edit = Callable[["JsonText", list[str] | None], None]


def json_file(path: str, *edits: Edit) -> SettingsFile:
    return SettingsFile(path, lambda text, command: _edited(path, edits, text, command))


def _edited(path: str, edits: tuple[Edit, ...], text: str, command: list[str] | None) -> str | None:
    from curator.agents.json_text import JsonText  # hooks import this module, and never edit

    try:
        settings = JsonText(text)
        for edit in edits:
            edit(settings, command)
    except json.JSONDecodeError as error:
        reason = f"{error.msg}. Correct the JSON first."
        raise RefusedError(reason, path=path, line=error.lineno) from error
    except (AttributeError, TypeError, RecursionError) as error:
        reason = "it is not laid out as the agent expects. Correct it."
        raise RefusedError(reason, path=path, line=1) from error
    is_bare = "".join(settings.text.removeprefix(BOM).split()) == "{}"
    return None if is_bare and settings.text != text else settings.text


def set_server(settings: "JsonText", key: str, server: Json | None) -> None:
    """Keeps what a person added to curator's MCP server, such as its environment."""
    if server:
        settings.merge((key, "curator"), server)
    elif settings.get((key, "curator")) is not None:
        _remove(settings, (key, "curator"))


def grouped_hooks(
    agent: str, events: Mapping[Kind, str], matchers: Mapping[Kind, str], per_second: int = 1
) -> Edit:
    """Claude Code's layout, which others share. `per_second` is the unit of the timeout."""

    def group(command: list[str], kind: Kind) -> Json:
        line, timeout = shell_line(command, agent, kind), timeout_seconds(kind) * per_second
        matcher = {"matcher": matchers[kind]} if kind in matchers else {}
        hook = {"type": "command", "command": line, "timeout": timeout}
        if agent == "codex":  # it goes on when a hook fails
            hook["commandWindows"] = plain_line(command, agent, kind)
        return {**matcher, "hooks": [hook]}

    return lambda settings, command: _set_hooks(settings, command, events, group)


def listed_hooks(events: Mapping[Kind, str], entry: Callable[[list[str], Kind], Json]) -> Edit:
    """The layout with a version number, and a plain list of hooks for each event."""

    def edit(settings: "JsonText", command: list[str] | None) -> None:
        if command:
            settings.merge(("version",), settings.get(("version",), 1))
        had_hooks = "hooks" in settings.value
        _set_hooks(settings, command, events, entry)
        if had_hooks and list(settings.value) == ["version"]:
            settings.remove(("version",))

    return edit


def _set_hooks(
    settings: "JsonText",
    command: list[str] | None,
    events: Mapping[Kind, str],
    entry: Callable[[list[str], Kind], Json],
) -> None:
    ours = our_lines(settings.text)
    for kind, event in events.items():
        keys = ("hooks", event)
        lines = _lines(settings, keys)
        outdated = [place for place, line in lines.items() if line in ours]
        # A person who has built curator's call into a line of their own needs no second one.
        is_called = any(f"curator hook {kind} " in line for line in set(lines.values()) - ours)
        if command and not is_called:
            # One that shares its group is moved out, since the matcher is the other hooks' too.
            alone = [each for each in outdated if len(settings.get((*each[:3], "hooks"), ())) <= 1]
            place = alone[0][:3] if alone else (*keys, len(settings.get(keys, ())))
            settings.merge(place, entry(command, kind))
            outdated = [each for each in outdated if each[:3] != place]
        for place in reversed(outdated):
            is_whole_group = len(settings.get((*place[:3], "hooks"), ())) == 1
            _remove(settings, place[:3] if is_whole_group else place)


def _lines(settings: "JsonText", keys: "Keys") -> dict["Keys", str]:
    """The command line of each hook in a list of hooks, or of groups of hooks, by its place."""
    entries, lines = settings.get(keys, []), dict["Keys", str]()
    if not isinstance(entries, list):
        raise TypeError(keys)
    for position, each in enumerate(entries):
        if each.get("hooks"):
            lines |= _lines(settings, (*keys, position, "hooks"))
        else:
            lines[(*keys, position)] = each.get("command") or each.get("bash") or ""
    return lines


def _remove(settings: "JsonText", keys: "Keys") -> None:
    """With the lists and objects that held nothing else."""
    settings.remove(keys)
    if keys[:-1] and settings.is_empty(keys[:-1]):
        _remove(settings, keys[:-1])


def edit_servers(settings: "JsonText", command: list[str] | None) -> None:
    set_server(settings, "mcpServers", mcp_server(command))


def mcp_server(command: list[str] | None) -> Json | None:
    return {"command": command[0], "args": [*command[1:], "mcp"]} if command else None
