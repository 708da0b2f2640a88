"""What Copilot CLI and VS Code send to a hook, and the replies that they take.

Fields are in camelCase for Copilot's own hook file, and in snake_case for Claude Code's.
"""

import re

from curator.agents import claude_code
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
    tool_call,
)

EVENTS: dict[Kind, str] = {
    "session-start": "sessionStart",
    "subagent-start": "subagentStart",
    "prompt": "userPromptSubmitted",
    "before-tool": "preToolUse",
    "after-tool": "postToolUse",
    "tool-failed": "postToolUseFailure",
    "compact": "preCompact",
    "stop": "agentStop",
}
_VS_CODE_EDITS = (
    "editFiles",
    "create_file",
    "replace_string_in_file",
    "multi_replace_string_in_file",
)
TOOLS = Tools(
    ("bash", "powershell", "run_in_terminal", *claude_code.TOOLS.shell),
    ("view", "read_file", *claude_code.TOOLS.read),
    (
        "edit",
        "create",
        "str_replace_editor",
        "apply_patch",
        *_VS_CODE_EDITS,
        *claude_code.TOOLS.edit,
    ),
)
_INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"]


def _read_event(kind: Kind, sent: Json) -> HookEvent | None:
    subagent = text_in(sent, "agentId", "agent_id")
    if kind == "subagent-start" and not subagent:
        if "sessionId" not in sent:  # nothing ties it to the same event from Copilot's own file
            return None
        subagent = f"started at {sent.get('timestamp')}"
    result = object_in(sent, "toolResult", "tool_result")
    output = text_in(result, "textResultForLlm", "text_result_for_llm")
    output = output or text_in(sent, "error", "tool_response")
    status = re.search(r"with exit code (-?\d+)>\s*$", output[-100:])
    failed = status[1] != "0" if status else None
    name, arguments = (
        text_in(sent, "toolName", "tool_name"),
        object_in(sent, "toolArgs", "tool_input"),
    )
    event = common_event(kind, sent, TOOLS)._replace(
        # Once it has started, a subagent gives its own id as the session's.
        session=text_in(sent, "parentAgentId", "parent_agent_id", "sessionId", "session_id"),
        subagent=subagent,
        # The first prompt's own event comes before the start, so a fresh clone has no index yet.
        prompt=text_in(sent, "prompt", "initialPrompt", "initial_prompt"),
        call=tool_call(TOOLS, name, arguments),
        output=output,
        failed=True if kind == "tool-failed" else failed,
    )
    if event.start == "resumed":
        # A resume keeps the conversation but drops the start's reply, so that is told afresh.
        return event._replace(start="new", subagent=f"resumed at {_milliseconds(sent)}", prompt="")
    return event


def _milliseconds(sent: Json) -> object:
    """An event's time, the same from both hook files."""
    time = sent.get("timestamp")
    if not isinstance(time, str):
        return time
    from datetime import datetime

    return round(datetime.fromisoformat(time).timestamp() * 1000)


# The CLI reads the outer keys and VS Code the nested ones. Each takes one copy.
def _tell(kind: Kind, text: str) -> Json:
    if kind == "stop":
        decision = nested_context("Stop", text)
        return decision | {"hookSpecificOutput": {"hookEventName": "Stop", **decision}}
    if kind == "subagent-start":  # it comes back as part of the task, where recall must skip it
        text = f"<hook_context>\n{text}\n</hook_context>"
    return {"additionalContext": text} | nested_context(claude_code.EVENTS[kind], text)


def _deny(reason: str) -> Json:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return decision | nested_denial(reason)


HOOKS = Hooks(
    "copilot",
    EVENTS,
    _read_event,
    _tell,
    _deny,
    lambda root: _INSTRUCTION_FILES,
    follows_imports=True,
    listens_before_tool=True,
    hears_twice=True,
)
