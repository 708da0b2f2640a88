"""Copilot CLI's events. A subagent's are in the same file, marked by `agentId`."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.agents.events import Json
from curator.agents.logs import Repository, agent_home, first_in
from curator.agents.messages import Rows, Transcript, object_of, text_of

_EXIT = re.compile(r"^<[^<>\n]{0,60}(?:completed|exited) with exit code (-?\d+)>$", re.MULTILINE)
_FEEDBACK = "User feedback: "
_TURNS = ("user.message", "assistant.message", "tool.execution_complete")


def find(repository: Repository) -> Iterator[Path]:
    folder = agent_home("COPILOT_HOME", ".copilot") / "session-state"
    paths = folder.glob("*/events.jsonl")
    return (path for path in paths if repository.holds(first_in(path, _folder)))


def is_line(row: Json) -> bool:
    return row.get("type") in ("session.start", *_TURNS) and isinstance(row.get("data"), dict)


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the session's turns, and give its id."""
    session = None
    for position, line in rows:
        kind, data = line.get("type"), object_of(line.get("data"))
        transcript.at(position, line.get("timestamp"), line.get("id"))
        if kind == "session.start":
            session = session or data.get("sessionId")
            transcript.works_in(_folder(line))
        elif kind == "tool.execution_start":
            transcript.call(data.get("toolCallId"), data.get("toolName"), data.get("arguments"))
        elif kind == "tool.execution_complete":
            _add_result(data, transcript)
        elif kind not in _TURNS:
            transcript.skip("not a message")
        else:
            _add_message(line, data, transcript)
    return session


def _add_message(line: Json, data: Json, transcript: Transcript) -> None:
    if line.get("agentid") or data.get("parentToolCallId"):
        transcript.skip("subagent")
    elif line.get("type") == "assistant.message":
        transcript.agent(text_of(data.get("content")))
    elif data.get("source") not in (None, "user"):
        transcript.skip("added by the agent")
    else:
        waited = data.get("delivery") not in (None, "idle")
        transcript.person(text_of(data.get("content")), "queued" if waited else "prompt")


def _add_result(data: Json, transcript: Transcript) -> None:
    error = text_of(object_of(data.get("error")).get("message"))
    output = text_of(object_of(data.get("result")).get("content"))
    code = object_of(data.get("shellExecution")).get("exitCode")
    if ends := list(_EXIT.finditer(output)):  # what hooks added comes after it
        output, code = output[: ends[-1].start()], ends[-1][1] != "0"
    feedback = error.partition(_FEEDBACK)[2] if error.startswith("The user rejected") else ""
    ran = bool(data.get("success"))
    said = "" if feedback else error or output
    transcript.result(data.get("toolCallId"), said, failed=bool(code), ran=ran)
    transcript.person(feedback, "refusal")


def _folder(line: Json) -> object:
    return object_of(object_of(line.get("data")).get("context")).get("cwd")
