"""Sample events of each agent, and a session that sends them."""

import json
from dataclasses import dataclass

from support import Repo

ERROR = "sqlite3.OperationalError: database is locked"
FILE = "migrations/001.sql"


def tool(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


def camel_tool(name, **arguments):
    return {"toolName": name, "toolArgs": json.dumps(arguments)}


def nested(reply):
    assert list(reply) == ["hookSpecificOutput"]
    return reply["hookSpecificOutput"]


@dataclass
class Samples:
    session_key: str
    shell: object  # the fields of a command
    failure: tuple  # the hook, and the fields that it adds
    edit: dict
    context: object  # where the agent reads text in a reply
    denial: object


PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-a\n+b\n*** End Patch"
COPILOT_RESULT = {"textResultForLlm": f"{ERROR}\n<shellId: 0 completed with exit code 1>"}
SAMPLES = {
    "claude": Samples(
        "session_id",
        lambda command: tool("Bash", command=command),
        ("tool-failed", {"error": f"Exit code 1\n{ERROR}"}),
        tool("Edit", file_path=FILE, old_string="a", new_string="b"),
        lambda reply: nested(reply)["additionalContext"],
        lambda reply: nested(reply)["permissionDecisionReason"],
    ),
    "codex": Samples(
        "session_id",
        lambda command: tool("Bash", command=command),
        ("after-tool", {"tool_response": ERROR}),
        tool("apply_patch", command=PATCH),
        lambda reply: nested(reply)["additionalContext"],
        lambda reply: nested(reply)["permissionDecisionReason"],
    ),
    "gemini": Samples(
        "session_id",
        lambda command: tool("run_shell_command", command=command),
        ("after-tool", {"tool_response": {"llmContent": f"Output: {ERROR}\nExit Code: 1"}}),
        tool("replace", file_path=FILE, old_string="a", new_string="b"),
        lambda reply: nested(reply)["additionalContext"],
        lambda reply: reply["decision"] == "deny" and reply["reason"],
    ),
    "copilot": Samples(
        "sessionId",
        lambda command: camel_tool("bash", command=command),
        ("after-tool", {"toolResult": COPILOT_RESULT}),
        camel_tool("edit", path=FILE, old_str="a", new_str="b"),
        lambda reply: reply["additionalContext"],
        lambda reply: reply["permissionDecision"] == "deny" and reply["permissionDecisionReason"],
    ),
    "cursor": Samples(
        "conversation_id",
        lambda command: tool("Shell", command=command),
        ("tool-failed", {"error_message": ERROR, "failure_type": "error"}),
        tool("Write", file_path=FILE, content="b"),
        lambda reply: reply["additional_context"],
        lambda reply: reply["permission"] == "deny" and reply["agent_message"],
    ),
    "opencode": Samples(
        "session_id",
        lambda command: tool("bash", command=command),
        ("after-tool", {"output": ERROR, "exit": 1}),
        tool("edit", filePath=FILE, oldString="a", newString="b"),
        lambda reply: reply["context"],
        lambda reply: reply["deny"],
    ),
}


@dataclass
class Session:
    repo: Repo
    agent: str = "claude"
    id: str = "s-1"

    @property
    def samples(self):
        return SAMPLES[self.agent]

    def event(self, **fields):
        return json.dumps({self.samples.session_key: self.id, "cwd": str(self.repo.root), **fields})

    def send(self, hook, through=None, **fields):
        agent = through or self.agent
        done = self.repo.call("hook", hook, "--agent", agent, stdin=self.event(**fields))
        assert (done.code, done.err) == (0, "")
        return json.loads(done.out) if done.out else None

    def told(self, hook, **fields):
        reply = self.send(hook, **fields)
        return self.samples.context(reply) if reply else ""
