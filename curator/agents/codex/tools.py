"""The commands and edits in a Codex rollout.

Current rollouts have an event for each. Older ones have only the call and its output.
"""

import re

from curator.conversations.messages import Record, Transcript, record_of, text_of
from curator.conversations.tool_calls import command_line, fields

_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_NOT_APPLIED = re.compile(r"apply_patch verification failed|patch rejected|aborted")
_BLOCKED = "blocked by PreToolUse hook"


class Tools:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._calls: dict[str, Record] = {}  # those that wait for their output, by id
        self._running: dict[str, tuple[Record, str]] = {}  # by process: the call, its output so far
        self._reported: set[str] = set()  # the calls that an event has told of

    def add(self, item: Record) -> bool:
        """Whether the item is about a tool."""
        match item.get("type"):
            case "CommandExecution":
                self._add_command(item)
            case "FileChange":
                self._add_change(item)
            case "function_call" | "custom_tool_call" | "local_shell_call":
                self._calls[str(item.get("call_id"))] = item
            case "function_call_output" | "custom_tool_call_output":
                call = self._calls.pop(str(item.get("call_id")), {})
                self._add_output(call, text_of(item.get("output")))
            case _:
                return False
        return True

    def _add_command(self, item: Record) -> None:
        self._reported.add(str(item.get("id")))
        if item.get("status") != "declined":
            failed = item.get("status") == "failed" or bool(item.get("exit_code"))
            output = text_of(item.get("aggregated_output"))
            self._transcript.output(output, command_line("shell", item), failed=failed)

    def _add_change(self, item: Record) -> None:
        self._reported.add(str(item.get("id")))
        if item.get("status", "completed") == "completed":
            changes = record_of(item.get("changes"))
            moved = (text_of(record_of(change).get("move_path")) for change in changes.values())
            self._transcript.agent("", [*changes, *filter(None, moved)])

    def _add_output(self, call: Record, text: str) -> None:
        heading, output, code = _split(text)
        if call.get("name") == "write_stdin":  # asks after a command that was still running
            process = str(fields(call.get("arguments")).get("session_id"))
            call, earlier = self._running.pop(process, (call, ""))
            output = earlier + output
        if str(call.get("call_id")) in self._reported or heading.startswith("Script completed"):
            return  # a script says so even if its commands failed
        if running := _RUNNING.search(heading):
            self._running[running[1]] = call, output
            return
        tool = str(call.get("name") or "shell")
        arguments = call.get("arguments") or call.get("input") or call.get("action")
        blocked = code is None and _BLOCKED in output[:100]
        if command_line(tool, arguments):
            ran = code is not None
        else:
            ran = not blocked and not _NOT_APPLIED.match(output)
        # A script's patches are inside JavaScript, and their events name the files.
        self._transcript.call("call", tool, None if tool == "exec" else arguments)
        self._transcript.result("call", output, failed=bool(code), ran=ran)
        if blocked:
            self._transcript.hook(output)


def _split(text: str) -> tuple[str, str, int | None]:
    """Codex's own heading, the tool's output, and the exit code if there is one."""
    wrapped = fields(text) if text.startswith("{") else {}
    if isinstance(code := record_of(wrapped.get("metadata")).get("exit_code"), int):
        return "", text_of(wrapped.get("output")), code
    heading, found, output = text.partition("\nOutput:\n")
    if not found or "Wall time" not in heading[:200]:
        return "", text, None
    exited = _EXIT.search(heading[:400])
    return heading, output, int(exited[1]) if exited else None
