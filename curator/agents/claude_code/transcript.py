"""Claude Code transcripts: a tree of lines, of which one branch is the conversation."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # hooks import this module, and must start fast
    from curator.conversations.messages import Position, Record, Transcript

_NOT_SPOKEN = {
    "issidechain": "subagent",
    "ismeta": "added by the agent",
    "isapierrormessage": "added by the agent",
    "iscompactsummary": "earlier summary",
}


def is_line(record: Record) -> bool:
    return record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict)


def read(records: list[tuple[Position, Record]], transcript: Transcript) -> object:
    """Add the live branch's turns, and give the session's id."""
    live = _live([line for _, line in records if not line.get("issidechain")])
    read_already = set()
    session = None
    for position, line in records:
        uuid = _uuid(line)
        if not is_line(line):
            transcript.skip("not a message")
        elif reason := next((why for flag, why in _NOT_SPOKEN.items() if line.get(flag)), None):
            transcript.skip(reason)
        elif uuid and uuid not in live:
            transcript.skip("abandoned branch")
        elif uuid and uuid in read_already:
            transcript.skip("repeated line")
        else:
            read_already.add(uuid)
            session = session or line.get("sessionid")
            spoken = {"role": line["type"], "timestamp": line.get("timestamp")}
            transcript.add_message(line["message"] | spoken, position)
    return session


def _uuid(line: Record, key: str = "uuid") -> str:
    return str(line.get(key) or "")


def _live(lines: list[Record]) -> set[str]:
    """The last message and its ancestors."""
    nodes: dict[str, Record] = {}
    for line in lines:
        if _uuid(line):
            nodes.setdefault(_uuid(line), line)
    order = list(nodes)
    indexes = {uuid: index for index, uuid in enumerate(order)}
    live: set[str] = set()
    at = earliest = max((indexes[u] for u, line in nodes.items() if is_line(line)), default=-1)
    while at >= 0:
        line = nodes[order[at]]
        live.add(order[at])
        earliest = min(earliest, at)
        parent = _uuid(line, "parentuuid") or _uuid(line, "logicalparentuuid")
        compacted = line.get("subtype") == "compact_boundary" or line.get("iscompactsummary")
        if parent in indexes and parent not in live:
            at = indexes[parent]
        elif parent or compacted or "parentuuid" not in line:
            at = earliest - 1  # the link is lost, so the order of the file stands in for it
        else:
            break
    return live | _parallel_calls(nodes, live)


def _parallel_calls(nodes: dict[str, Record], live: set[str]) -> set[str]:
    """Tool calls made in one reply fork the tree, though nothing was abandoned."""
    replies = {
        uuid: _uuid(line["message"], "id")
        for uuid, line in nodes.items()
        if is_line(line) and line["type"] == "assistant"
    }
    live_replies = {reply for uuid, reply in replies.items() if reply and uuid in live}
    calls = {uuid for uuid, reply in replies.items() if reply in live_replies}
    return calls | {
        uuid
        for uuid, line in nodes.items()
        if "tooluseresult" in line and _uuid(line, "parentuuid") in calls
    }
