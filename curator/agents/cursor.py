"""What Cursor sends to a hook, and the replies that it takes. From its documentation alone."""

from curator.agents.events import (
    HookEvent,
    Hooks,
    Json,
    Kind,
    Tools,
    common_event,
    has_failed,
    object_in,
    text_in,
)

# Cursor takes no context on a prompt or at a subagent's start.
EVENTS: dict[Kind, str] = {
    "session-start": "sessionStart",
    "before-tool": "preToolUse",
    "after-tool": "postToolUse",
    "tool-failed": "postToolUseFailure",
    "compact": "preCompact",
    "stop": "stop",
}
TOOLS = Tools(("Shell",), ("Read",), ("Write", "Edit", "StrReplace"))


def _read_event(kind: Kind, sent: Json) -> HookEvent:
    result = object_in(sent, "tool_output")
    output = [text_in(result, key) for key in ("stdout", "stderr", "output", "input")]
    roots = sent.get("workspace_roots")
    event = common_event(kind, sent, TOOLS)._replace(
        session=text_in(sent, "conversation_id", "session_id"),
        project=str(roots[0]) if roots and isinstance(roots, list) else "",
        output="\n".join(filter(None, output)),
        failed=has_failed(result.get("exitCode")),
        is_last_stop=bool(sent.get("loop_count")) or sent.get("status") in ("aborted", "error"),
    )
    if kind != "tool-failed":
        return event
    ran = not sent.get("is_interrupt") and sent.get("failure_type") != "permission_denied"
    return event._replace(output=text_in(sent, "error_message"), failed=ran)


HOOKS = Hooks(
    "cursor",
    EVENTS,
    _read_event,
    lambda kind, text: {"followup_message" if kind == "stop" else "additional_context": text},
    lambda reason: {"permission": "deny", "agent_message": reason, "user_message": reason},
    lambda root: ["AGENTS.md", "CLAUDE.md", ".cursor/rules/curator.mdc"],
    hears_twice=True,
)
