"""What curator's plugin for OpenCode sends to a hook, and the replies that it takes."""

from curator.agents.events import (
    HookEvent,
    Hooks,
    Json,
    Kind,
    Tools,
    common_event,
    first_found,
    has_failed,
    text_in,
)

EVENTS: dict[Kind, str] = {
    "session-start": "experimental.chat.system.transform",
    "prompt": "chat.message",
    "before-tool": "tool.execute.before",
    "after-tool": "tool.execute.after",
    "compact": "session.compacted",
}
TOOLS = Tools(("bash", "shell"), ("read",), ("edit", "multiedit", "write", "patch", "apply_patch"))


def _read_event(kind: Kind, sent: Json) -> HookEvent:
    return common_event(kind, sent, TOOLS)._replace(
        start="unkept",  # it goes into the system prompt, which is made anew for each request
        output=text_in(sent, "output"),
        failed=has_failed(sent.get("exit")),
    )


HOOKS = Hooks(
    "opencode",
    EVENTS,
    _read_event,
    lambda kind, text: {"context": text},
    lambda reason: {"deny": reason},
    lambda root: first_found(root, "AGENTS.md", "CLAUDE.md"),
)
