"""Gemini CLI's chats: a log in which a message is written again as it changes.

Older versions wrote one JSON document. `$patch` lines are passed over: they change what the model
is sent, not what was said.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator.agents.events import Json
from curator.agents.logs import Repository, agent_home
from curator.agents.messages import (
    Position,
    Rows,
    Transcript,
    lower_keys,
    object_of,
    objects_of,
    text_of,
)
from curator.store.files import read_regular
from curator.text.digest import digest

_ATTACHED = "--- Content from referenced files ---"
_FAILED = re.compile(r"^Exit Code: -?[1-9]\d*$", re.MULTILINE)
_FRAME = re.compile(
    r"^(?:</?untrusted_context>|(?:Exit Code|Process Group PGID): \d+|\w[\w ]{0,20}: \(none\))$\n?",
    re.MULTILINE,
)


def find(repository: Repository) -> Iterator[Path]:
    hashed = {digest(str(folder), 64) for folder in repository.folders}  # older versions' names
    for chats in (agent_home("GEMINI_CLI_HOME", "") / ".gemini" / "tmp").glob("*/chats"):
        if chats.parent.name in hashed or repository.holds(_project_root(chats)):
            yield from (path for path in chats.rglob("*") if path.suffix in (".json", ".jsonl"))


def is_line(row: Json) -> bool:
    return "sessionid" in row and "projecthash" in row


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the chat's turns, and give the session's id."""
    header = next(row for _, row in rows if is_line(row))
    is_subagent = header.get("kind") == "subagent"
    above = Path(transcript.source).absolute().parent  # a subagent's is named after its parent
    transcript.works_in(_project_root(above.parent if is_subagent else above))
    last = _last_versions(rows)
    for number, (position, message) in enumerate(_messages(rows)):
        if last.get(str(message.get("id"))) != number:
            transcript.skip("rewritten or rewound")
            continue
        transcript.at(position, message.get("timestamp"), message.get("id"))
        if message.get("type") == "gemini":
            transcript.agent(text_of(message.get("content")))
            for call in objects_of(message.get("toolcalls")):
                _add_call(call, transcript)
        elif message.get("type") == "user":
            text = _without_hooks(text_of(message.get("content")))
            shown = text_of(message.get("displaycontent"))  # as typed, before a command expanded
            answers = any("functionResponse" in p for p in objects_of(message.get("content")))
            if not is_subagent and not answers:
                transcript.person((shown or text).partition(_ATTACHED)[0])
        else:
            transcript.skip("not a message")
    return above.name if is_subagent and above.parent.name == "chats" else header["sessionid"]


def _messages(rows: Rows) -> Iterator[tuple[Position, Json]]:
    for position, row in rows:
        if "id" in row or "$rewindto" in row:
            yield position, row
        yield from ((position, lower_keys(each)) for each in objects_of(row.get("messages")))


def _last_versions(rows: Rows) -> dict[str, int]:
    """For each message that still stands, the number of its last version."""
    last: dict[str, int] = {}
    for number, (_, message) in enumerate(_messages(rows)):
        if "$rewindto" not in message:
            last[str(message.get("id"))] = number
        while str(message.get("$rewindto", "")) in last:
            last.popitem()
    return last


def _add_call(call: Json, transcript: Transcript) -> None:
    result = next(iter(objects_of(call.get("result"))), {})
    response = object_of(object_of(result.get("functionResponse")).get("response"))
    output = _without_hooks(text_of(response.get("output") or response.get("error")))
    failed = bool(_FAILED.search(output[-300:]))
    ran = call.get("status") == "success" or failed
    if call.get("name") == "run_shell_command" and ran:
        output = _FRAME.sub("", output.partition("Output: ")[2] or output).removeprefix("(empty)")
    transcript.call(call.get("id"), call.get("name"), call.get("args"))
    transcript.result(call.get("id"), output, failed=failed, ran=ran)


def _without_hooks(text: str) -> str:
    first, *rest = text.split("<hook_context>")
    return first + "".join(piece.partition("</hook_context>")[2] for piece in rest)


def _project_root(chats: Path) -> str:
    with suppress(OSError):
        if chats.name == "chats":
            return (
                read_regular(chats.with_name(".project_root"), 4096)
                .decode(errors="replace")
                .strip()
            )
    return ""
