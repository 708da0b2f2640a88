"""What Codex sends to a hook, and the replies that it takes."""

from curator.agents.events import (
    HookEvent,
    Hooks,
    Json,
    Kind,
    Tools,
    common_event,
    first_found,
    nested_context,
    nested_denial,
    text_in,
)

EVENTS: dict[Kind, str] = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "before-tool": "PreToolUse",
    "after-tool": "PostToolUse",
    "stop": "Stop",
}
TOOLS = Tools(("Bash",), (), ("apply_patch",))


def _read_event(kind: Kind, sent: Json) -> HookEvent:
    # A command's output comes with no exit status.
    return common_event(kind, sent, TOOLS)._replace(output=text_in(sent, "tool_response"))


HOOKS = Hooks(
    "codex",
    EVENTS,
    _read_event,
    lambda kind, text: nested_context(EVENTS[kind], text),  # it rejects a reply with any other key
    nested_denial,
    lambda root: first_found(root, "AGENTS.override.md", "AGENTS.md"),
    listens_before_tool=True,
)
