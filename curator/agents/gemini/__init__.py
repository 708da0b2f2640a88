"""What Gemini CLI sends to a hook, and the replies that it takes."""

import os
import re

from curator.agents.events import (
    HookEvent,
    Hooks,
    Json,
    Kind,
    Tools,
    common_event,
    nested_context,
    object_in,
    text_in,
)

# PreCompress is no sign that anything was forgotten: it fires before every request.
EVENTS: dict[Kind, str] = {
    "session-start": "SessionStart",
    "prompt": "BeforeAgent",
    "before-tool": "BeforeTool",
    "after-tool": "AfterTool",
    "stop": "AfterAgent",
}
TOOLS = Tools(("run_shell_command",), ("read_file",), ("replace", "write_file"))


def _read_event(kind: Kind, sent: Json) -> HookEvent | None:
    response = object_in(sent, "tool_response")
    if response.get("error"):  # Gemini would drop the reply
        return None
    output = text_in(response, "llmContent")
    return common_event(kind, sent, TOOLS)._replace(
        project=os.environ.get("GEMINI_PROJECT_DIR", ""),
        output=re.sub(r"(?m)^Output: ", "", output, count=1),
        failed=bool(re.search(r"(?m)^Exit Code: -?[1-9]", output)),
    )


HOOKS = Hooks(
    "gemini",
    EVENTS,
    _read_event,
    lambda kind, text: nested_context(EVENTS[kind], text),
    lambda reason: {"decision": "deny", "reason": reason},
    lambda root: ["GEMINI.md"],
    follows_imports=True,
)
