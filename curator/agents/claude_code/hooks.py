"""Claude Code's hooks: their settings, their input and their replies."""

import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from curator.agents.base import HookEvent, Hooks, Json, SettingsFile
from curator.agents.json_settings import drop_if_empty

_OURS = re.compile(r"curator.* hook session-start")


def _edit(settings: Json, command: list[str] | None) -> None:
    hooks = settings.setdefault("hooks", {})
    groups = hooks.setdefault("SessionStart", [])
    wanted = _command_line(command) if command else None
    for group in list(groups):
        handlers = group.get("hooks", [])
        for ours in [each for each in handlers if _OURS.search(each.get("command", ""))]:
            if wanted:
                ours["command"], wanted = wanted, None
            else:
                handlers.remove(ours)
                if not handlers:
                    groups.remove(group)
    if wanted:
        groups.append({"hooks": [{"type": "command", "command": wanted}]})
    drop_if_empty(hooks, "SessionStart")
    drop_if_empty(settings, "hooks")


def _command_line(command: list[str]) -> str:
    program = shlex.join(command)
    option = "" if command == ["curator"] else f" --command {shlex.quote(program)}"
    return f"{program} hook session-start{option}"


def _read_event(sent: Mapping[str, Any]) -> HookEvent:
    folder = os.environ.get("CLAUDE_PROJECT_DIR") or sent.get("cwd")
    return HookEvent(sent.get("session_id"), folder)


def _reply(text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}


HOOKS = Hooks(
    SettingsFile(".claude/settings.json", _edit),
    _read_event,
    _reply,
    most_characters=9_500,  # past 10,000, it shows only a preview
)
