"""The files that set Cursor up."""

from curator.agents.cursor.hooks import EVENTS, TOOLS
from curator.agents.events import Json, Kind
from curator.agents.json_settings import edit_servers, json_file, listed_hooks
from curator.agents.settings import Setup, shell_line, timeout_seconds
from curator.agents.skill import CLAUDE_SKILL, SHARED_SKILL

_MATCHERS: dict[Kind, str] = {
    "before-tool": "|".join(TOOLS.shell),
    "after-tool": "|".join(TOOLS.shell + TOOLS.read + TOOLS.edit),
}


def _entry(command: list[str], kind: Kind) -> Json:
    matcher = {"matcher": _MATCHERS[kind]} if kind in _MATCHERS else {}
    line = shell_line(command, "cursor", kind)
    return {"command": line, **matcher, "timeout": timeout_seconds(kind)}


SETUP = Setup(
    (
        json_file(".cursor/hooks.json", listed_hooks(EVENTS, _entry)),
        json_file(".cursor/mcp.json", edit_servers),
    ),
    skills=(SHARED_SKILL, CLAUDE_SKILL),
    signs=(".cursor", ".cursorrules"),
)
