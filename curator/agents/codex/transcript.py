"""Codex rollouts. Only `response_item` lines are read: the events repeat them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # hooks import this module, and must start fast
    from curator.conversations.messages import Record, Records, Transcript


def is_line(record: Record) -> bool:
    kind, payload = record.get("type"), record.get("payload")
    return kind in ("session_meta", "response_item") and isinstance(payload, dict)


def read(records: Records, transcript: Transcript) -> object:
    """Add the rollout's turns, and give the session's id."""
    session = None
    for position, line in records:
        if is_line(line) and line["type"] == "session_meta":
            session = session or line["payload"].get("id")
        message = _message(line["payload"]) if is_line(line) else None
        if not message:
            transcript.skip("not a message")
        elif message.get("role") in ("developer", "system"):
            transcript.skip("added by the agent")
        else:
            transcript.add_message(message | {"timestamp": line.get("timestamp")}, position)
    return session


def _message(item: Record) -> Record | None:
    kind = item.get("type")
    if kind in ("function_call", "custom_tool_call"):
        call = {"name": item.get("name"), "arguments": item.get("arguments") or item.get("input")}
        return {"role": "assistant", "tool_calls": [{"function": call}]}
    if kind in ("function_call_output", "custom_tool_call_output"):
        return {"role": "tool", "content": item.get("output")}
    return item if kind == "message" else None
