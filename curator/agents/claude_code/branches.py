"""A Claude Code log is a tree of lines. Rewinding leaves branches that no longer count."""

from typing import NamedTuple

from curator.conversations.messages import Record, record_of


class Node(NamedTuple):
    """The little that is kept of each line, so that a large log fits in memory."""

    parent: str
    spoken: bool  # by the person or the agent
    follows_on: bool  # from the line above, if its parent is not in the file
    reply: str  # the id of the model's reply that it is part of
    is_result: bool


def node_of(line: Record) -> Node:
    parent = str(line.get("parentuuid") or line.get("logicalparentuuid") or "")
    compacted = line.get("subtype") == "compact_boundary" or line.get("iscompactsummary")
    reply = record_of(line.get("message")).get("id") if line.get("type") == "assistant" else None
    return Node(
        parent,
        spoken=line.get("type") in ("user", "assistant"),
        follows_on=bool(parent or compacted or "parentuuid" not in line),
        reply=str(reply or ""),
        is_result="tooluseresult" in line,
    )


def live(nodes: dict[str, Node]) -> set[str]:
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


def _parallel_calls(nodes: dict[str, Node], found: set[str]) -> set[str]:
    """Tool calls made in one reply fork the tree, though nothing was abandoned."""
    replies = {nodes[uuid].reply for uuid in found} - {""}
    calls = {uuid for uuid, node in nodes.items() if node.reply in replies}
    return calls | {uuid for uuid, node in nodes.items() if node.is_result and node.parent in calls}
