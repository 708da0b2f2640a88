"""Codex rollouts: what the model was sent (`response_item`), and what happened (`event_msg`)."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.agents.codex.tools import Tools
from curator.agents.places import Repository, agent_home
from curator.conversations.log_file import first_in
from curator.conversations.messages import (
    Record,
    Records,
    Transcript,
    record_of,
    records_of,
    text_of,
)

_IDE_REQUEST = re.compile(r"\A# Context from my IDE.*?^## My request for Codex:", re.S | re.M)


def find(repository: Repository) -> Iterator[Path]:
    home = agent_home("CODEX_HOME", ".codex")
    for folder in ("sessions", "archived_sessions"):
        for path in (home / folder).rglob("rollout-*.jsonl"):
            if repository.holds(first_in(path, lambda line: _payload(line).get("cwd"))):
                yield path


def is_line(record: Record) -> bool:
    kind, payload = record.get("type"), record.get("payload")
    return kind in ("session_meta", "response_item") and isinstance(payload, dict)


def read(records: Records, transcript: Transcript) -> object:
    """Add the rollout's turns, and give the session's id."""
    meta = next((_payload(line) for _, line in records if line.get("type") == "session_meta"), {})
    subagent = record_of(meta.get("source")).get("subagent")
    is_subagent = bool(subagent) or meta.get("thread_source") == "subagent"
    typed = {
        text_of(item.get("message")).strip()
        for _, line in records
        if (item := _payload(line)).get("type") == "user_message"
    }
    transcript.works_in(meta.get("cwd"))
    tools = Tools(transcript)
    for position, line in records:
        item = _payload(line)
        done = record_of(item.get("item")) if item.get("type") == "item_completed" else {}
        id = done.get("id") or item.get("call_id") or item.get("id")
        transcript.at(position, line.get("timestamp"), id)
        if is_subagent and _is_inherited(line, meta):
            transcript.skip("copied from the parent")
        elif line.get("type") == "response_item" and item.get("type") == "message":
            _add_message(item, typed, is_subagent, transcript)
        elif not tools.add(done or item):
            transcript.skip("not a message")
    transcript.name_by_content()  # older rollouts give messages no id
    parent = record_of(record_of(subagent).get("thread_spawn")).get("parent_thread_id")
    return (is_subagent and (meta.get("session_id") or parent)) or meta.get("id")


def _is_inherited(line: Record, meta: Record) -> bool:
    at, start = line.get("ordinal"), meta.get("subagent_history_start_ordinal")
    before = isinstance(at, int) and isinstance(start, int) and at < start
    return before or bool(record_of(line.get("metadata")).get("inherited_user_message"))


def _add_message(item: Record, typed: set[str], is_subagent: bool, transcript: Transcript) -> None:
    parts = [text_of(part) for part in records_of(item.get("content"))]
    marks = record_of(item.get("internal_chat_message_metadata_passthrough"))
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
    for kind, text in marked:
        if kind == "hooks.additional_context":
            transcript.hook(text)
    if len(transcript.turns) == before:
        transcript.skip("added by the agent")


def _payload(line: Record) -> Record:
    return record_of(line.get("payload"))
