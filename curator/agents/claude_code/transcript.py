"""Claude Code transcripts. A person's words are prompts, queued prompts and refusals."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.agents.events import Json
from curator.agents.logs import Repository, agent_home, first_in
from curator.agents.messages import Position, Rows, Transcript, object_of, objects_of, text_of
from curator.text.digest import digest

_NOT_SPOKEN = {
    "ismeta": "added by the agent",
    "isapierrormessage": "added by the agent",
    "iscompactsummary": "earlier summary",
}
# Older versions mark a call that never ran by these words alone.
_REFUSED = "The user doesn't want to"
_NOT_RUN = re.compile(
    rf"{_REFUSED}|<tool_use_error>|\[Request interrupted|Permission (?:to use|for this)"
    r"|PreToolUse:|Claude requested permissions|This (?:Bash )?command .{0,40}approval"
)
_APPROVED_PLAN = "Implement the following plan:"


class _Node(NamedTuple):
    """The little that is kept of each line, so that a large log fits in memory."""

    parent: str
    spoken: bool  # by the person or the agent
    follows_on: bool  # from the line above, if its parent is not in the file
    reply: str  # the id of the model's reply that it is part of
    is_result: bool


def find(repository: Repository) -> Iterator[Path]:
    """By the lines' own `cwd`, since a folder's name can be cut short or stand for two paths."""
    for path in (agent_home("CLAUDE_CONFIG_DIR", ".claude") / "projects").rglob("*.jsonl"):
        if repository.holds(first_in(path, lambda line: line.get("cwd"))):
            yield path


def is_line(row: Json) -> bool:
    return row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the live branch's turns, and give the session's id."""
    is_subagent = all(line.get("issidechain") for _, line in rows if is_line(line))
    live, delivered = _survey(rows, is_subagent)
    read_already = set()
    session = None
    for position, line in rows:
        uuid = str(line.get("uuid") or "")
        if not (is_line(line) or _queued(line)):
            transcript.skip("not a message")
        elif line.get("issidechain") and not is_subagent:
            transcript.skip("subagent")
        elif reason := _not_spoken(line):
            transcript.skip(reason)
        elif uuid and uuid not in live:
            transcript.skip("abandoned branch")
        elif uuid in read_already or position in delivered:
            transcript.skip("repeated line")
        else:
            read_already.update([uuid] if uuid else [])
            session = session or line.get("sessionid")
            transcript.works_in(line.get("cwd"))
            _add(line, position, transcript)
    return session


def _survey(rows: Rows, is_subagent: bool) -> tuple[set[str], set[Position]]:
    """The live branch, and the queued prompts that a later line holds again."""
    nodes: dict[str, _Node] = {}
    waiting: deque[tuple[Position, str]] = deque(maxlen=20)
    delivered: set[Position] = set()
    for position, line in rows:
        if line.get("issidechain") and not is_subagent:
            continue
        if line.get("uuid"):
            nodes.setdefault(str(line["uuid"]), _node_of(line))
        said = text_of(_content(line)) if line.get("type") == "user" else _queued(line)
        if said and line.get("type") == "queue-operation":
            waiting.append((position, said))
        elif said:
            # Prompts that waited together arrive as one, each on lines of its own.
            lines = f"\n{said.strip()}\n"
            delivered.update(at for at, text in waiting if f"\n{text}\n" in lines)
    return _live_branch(nodes), delivered


def _not_spoken(line: Json) -> str | None:
    if line.get("type") == "user" and not _results(line):
        if line.get("issidechain"):
            return "subagent"  # the parent wrote its prompt
        if not _is_human(line):
            return "added by the agent"
    return next((why for flag, why in _NOT_SPOKEN.items() if line.get(flag)), None)


def _add(line: Json, position: Position, transcript: Transcript) -> None:
    time, queued = line.get("timestamp"), _queued(line)
    transcript.at(position, time, line.get("uuid") or (queued and digest(f"{time}{queued}")))
    if queued:
        transcript.person(queued, "queued")
    elif results := _results(line):
        for block in results:
            _add_result(block, line, transcript)
        if not line.get("issidechain"):
            transcript.person(text_of(_content(line)))
    elif line["type"] == "user" and (text := text_of(_content(line))).startswith(_APPROVED_PLAN):
        transcript.agent(text.removeprefix(_APPROVED_PLAN))  # the agent wrote the plan
    else:
        spoken = {"role": line["type"], "timestamp": time, "uuid": line.get("uuid")}
        transcript.add_message(line["message"] | spoken, position)


def _add_result(block: Json, line: Json, transcript: Transcript) -> None:
    output, failed = text_of(block.get("content")), bool(block.get("is_error"))
    ran = not (failed and (line.get("tooldenialkind") or _NOT_RUN.match(output)))
    feedback = text_of(line.get("userfeedback"))
    if not ran and output.startswith(_REFUSED):
        feedback = feedback or output.partition("the user said:")[2].partition("\n\nNote: The ")[0]
        output = ""
    transcript.result(block.get("tool_use_id"), "" if feedback else output, failed=failed, ran=ran)
    transcript.person(feedback, "refusal")


def _queued(line: Json) -> str:
    """What the person typed while the agent worked."""
    attachment = object_of(line.get("attachment"))
    if line.get("type") == "queue-operation" and line.get("operation") == "enqueue":
        text = text_of(line.get("content")).strip()
        return "" if text.startswith(("<", "{", "/")) else text  # notices wait in the same queue
    if attachment.get("type") == "queued_command" and not line.get("issidechain"):
        typed = _is_human(attachment) and attachment.get("commandMode", "prompt") == "prompt"
        return text_of(attachment.get("prompt")).strip() if typed else ""
    return ""


def _is_human(row: Json) -> bool:
    """Old versions and headless runs give no origin."""
    origin = object_of(row.get("origin")).get("kind", "human")
    return origin == "human" and row.get("rowsource") != "harness"


def _content(line: Json) -> object:
    return object_of(line.get("message")).get("content")


def _results(line: Json) -> list[Json]:
    return [block for block in objects_of(_content(line)) if block.get("type") == "tool_result"]


def _node_of(line: Json) -> _Node:
    parent = str(line.get("parentuuid") or line.get("logicalparentuuid") or "")
    compacted = line.get("subtype") == "compact_boundary" or line.get("iscompactsummary")
    reply = object_of(line.get("message")).get("id") if line.get("type") == "assistant" else None
    return _Node(
        parent,
        spoken=line.get("type") in ("user", "assistant"),
        follows_on=bool(parent or compacted or "parentuuid" not in line),
        reply=str(reply or ""),
        is_result="tooluseresult" in line,
    )


def _live_branch(nodes: dict[str, _Node]) -> set[str]:
    """The last message and its ancestors, by uuid."""
    order = list(nodes)
    indexes = {uuid: index for index, uuid in enumerate(order)}
    found: set[str] = set()
    at = earliest = max((indexes[uuid] for uuid, node in nodes.items() if node.spoken), default=-1)
    while at >= 0:
        node = nodes[order[at]]
        found.add(order[at])
        earliest = min(earliest, at)
        if node.parent in indexes and node.parent not in found:
            at = indexes[node.parent]
        elif node.follows_on:
            at = earliest - 1  # the link is lost, so the order of the file stands in for it
        else:
            break
    found |= _parallel_calls(nodes, found)
    for uuid, node in nodes.items():  # attachments can hang off the branch
        if not node.spoken and node.parent in found:
            found.add(uuid)
    return found


def _parallel_calls(nodes: dict[str, _Node], found: set[str]) -> set[str]:
    """Tool calls made in one reply fork the tree, though nothing was abandoned."""
    replies = {nodes[uuid].reply for uuid in found} - {""}
    calls = {uuid for uuid, node in nodes.items() if node.reply in replies}
    return calls | {uuid for uuid, node in nodes.items() if node.is_result and node.parent in calls}
