"""The files that set Claude Code up."""

from curator.agents.claude_code.hooks import EVENTS, TOOLS
from curator.agents.events import Kind
from curator.agents.json_settings import MCP_JSON, grouped_hooks, json_file
from curator.agents.settings import Setup
from curator.agents.skill import CLAUDE_SKILL

_MATCHERS: dict[Kind, str] = {
    "before-tool": "|".join(TOOLS.shell),
    "after-tool": "|".join(TOOLS.shell + TOOLS.read + TOOLS.edit),
    "tool-failed": "|".join(TOOLS.shell),
}

SETUP = Setup(
    (json_file(".claude/settings.json", grouped_hooks("claude", EVENTS, _MATCHERS)), MCP_JSON),
    skills=(CLAUDE_SKILL,),
    signs=(".claude", "CLAUDE.md"),
    by_default=True,
    session_end=json_file(
        ".claude/settings.json", grouped_hooks("claude", {"session-end": "SessionEnd"}, {})
    ),
)
