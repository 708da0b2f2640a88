"""What Claude Code sends to a hook, and the replies that it takes."""

from pathlib import Path

from curator.agents import AGENTS
from curator.agents.events import (
    HookEvent,
    Hooks,
    Json,
    Kind,
    Tools,
    common_event,
    nested_context,
    nested_denial,
    object_in,
    text_in,
)

EVENTS: dict[Kind, str] = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "before-tool": "PreToolUse",
    "after-tool": "PostToolUse",
    "tool-failed": "PostToolUseFailure",
    "stop": "Stop",
}
TOOLS = Tools(("Bash", "PowerShell"), ("Read",), ("Edit", "MultiEdit", "Write", "NotebookEdit"))
_OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]


def _read_event(kind: Kind, sent: Json) -> HookEvent:
    event = common_event(kind, sent, TOOLS)
    event = event._replace(project=AGENTS["claude"].project())
    if kind == "tool-failed":
        return event._replace(output=text_in(sent, "error"), failed=not sent.get("is_interrupt"))
    response = object_in(sent, "tool_response")
    output = f"{text_in(response, 'stdout')}\n{text_in(response, 'stderr')}"
    return event._replace(output=output, failed=False)


def _instruction_files(root: Path) -> list[str]:
    return [path for path in _OWN_FILES if (root / path).is_file()] or ["AGENTS.md"]


def _sender(sent: Json) -> str | None:
    """Cursor, Copilot and VS Code run .claude/settings.json too, and set the same variables."""
    if "cursor_version" in sent or "conversation_id" in sent:
        return "cursor"
    return "copilot" if sent.keys() & {"timestamp", "sessionId", "tool_result"} else None


HOOKS = Hooks(
    "claude",
    EVENTS,
    _read_event,
    lambda kind, text: nested_context(EVENTS[kind], text),
    nested_denial,
    _instruction_files,
    follows_imports=True,
    listens_before_tool=True,
    sender=_sender,
)
