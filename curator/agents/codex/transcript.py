"""Codex rollouts: what the model was sent (`response_item`), and what happened (`event_msg`).

Current rollouts have an event for each command and edit. Older ones have only the call and its
output.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.agents.conversation import command_line
from curator.agents.events import Json, fields
from curator.agents.logs import Repository, agent_home, first_in
from curator.agents.messages import Rows, Transcript, object_of, objects_of, text_of

_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_NOT_APPLIED = re.compile(r"apply_patch verification failed|patch rejected|aborted")
_BLOCKED = "blocked by PreToolUse hook"
_IDE_REQUEST = re.compile(r"\A# Context from my IDE.*?^## My request for Codex:", re.S | re.M)


def find(repository: Repository) -> Iterator[Path]:
    home = agent_home("CODEX_HOME", ".codex")
    for folder in ("sessions", "archived_sessions"):
        for path in (home / folder).rglob("rollout-*.jsonl"):
            if repository.holds(first_in(path, lambda line: _payload(line).get("cwd"))):
                yield path


def is_line(row: Json) -> bool:
    kind, payload = row.get("type"), row.get("payload")
    return kind in ("session_meta", "response_item") and isinstance(payload, dict)


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the rollout's turns, and give the session's id."""
    meta = next((_payload(line) for _, line in rows if line.get("type") == "session_meta"), {})
    subagent = object_of(meta.get("source")).get("subagent")
    is_subagent = bool(subagent) or meta.get("thread_source") == "subagent"
    typed = {
        text_of(item.get("message")).strip()
        for _, line in rows
        if (item := _payload(line)).get("type") == "user_message"
    }
    transcript.works_in(meta.get("cwd"))
    tools = _ToolCalls(transcript)
    for position, line in rows:
        item = _payload(line)
        done = object_of(item.get("item")) if item.get("type") == "item_completed" else {}
        id = done.get("id") or item.get("call_id") or item.get("id")
        transcript.at(position, line.get("timestamp"), id)
        if is_subagent and _is_inherited(line, meta):
            transcript.skip("copied from the parent")
        elif line.get("type") == "response_item" and item.get("type") == "message":
            _add_message(item, typed, is_subagent, transcript)
        elif not tools.add(done or item):
            transcript.skip("not a message")
    transcript.name_by_content()  # older rollouts give messages no id
    parent = object_of(object_of(subagent).get("thread_spawn")).get("parent_thread_id")
    return (is_subagent and (meta.get("session_id") or parent)) or meta.get("id")


def _is_inherited(line: Json, meta: Json) -> bool:
    at, start = line.get("ordinal"), meta.get("subagent_history_start_ordinal")
    before = isinstance(at, int) and isinstance(start, int) and at < start
    return before or bool(object_of(line.get("metadata")).get("inherited_user_message"))


def _add_message(item: Json, typed: set[str], is_subagent: bool, transcript: Transcript) -> None:
    parts = [text_of(part) for part in objects_of(item.get("content"))]
    marks = object_of(item.get("internal_chat_message_metadata_passthrough"))
    kinds = marks.get("content_item_kinds")
    marked = list(zip(kinds, parts, strict=False)) if isinstance(kinds, list) else []
    before = len(transcript.turns)
    if item.get("role") == "assistant":
        transcript.agent("\n".join(parts))
    elif item.get("role") == "user" and not is_subagent:
        # The role also carries AGENTS.md and skills. Older rollouts repeat typed text as events.
        if marked:
            parts = [text for kind, text in marked if kind == "user.text"]
        elif typed:
            parts = [text for text in parts if text.strip() in typed]
        transcript.person(_IDE_REQUEST.sub("", "\n".join(parts).strip()))
    if len(transcript.turns) == before:
        transcript.skip("added by the agent")


def _payload(line: Json) -> Json:
    return object_of(line.get("payload"))


class _ToolCalls:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._calls: dict[str, Json] = {}  # those that wait for their output, by id
        self._running: dict[str, tuple[Json, str]] = {}  # by process: the call, its output so far
        self._reported: set[str] = set()  # the calls that an event has told of

    def add(self, item: Json) -> bool:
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

    def _add_command(self, item: Json) -> None:
        self._reported.add(str(item.get("id")))
        if item.get("status") != "declined":
            failed = item.get("status") == "failed" or bool(item.get("exit_code"))
            output = text_of(item.get("aggregated_output"))
            self._transcript.output(output, command_line("shell", item), failed=failed)

    def _add_change(self, item: Json) -> None:
        self._reported.add(str(item.get("id")))
        if item.get("status", "completed") == "completed":
            changes = object_of(item.get("changes"))
            moved = (text_of(object_of(change).get("move_path")) for change in changes.values())
            self._transcript.agent("", [*changes, *filter(None, moved)])

    def _add_output(self, call: Json, text: str) -> None:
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


def _split(text: str) -> tuple[str, str, int | None]:
    """Codex's own heading, the tool's output, and the exit code if there is one."""
    wrapped = fields(text) if text.startswith("{") else {}
    if isinstance(code := object_of(wrapped.get("metadata")).get("exit_code"), int):
        return "", text_of(wrapped.get("output")), code
    heading, found, output = text.partition("\nOutput:\n")
    if not found or "Wall time" not in heading[:200]:
        return "", text, None
    exited = _EXIT.search(heading[:400])
    return heading, output, int(exited[1]) if exited else None
