"""One message, in any of the formats, to turns that say truly who spoke."""

import datetime as dt
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from curator.conversations.injected import without_injected
from curator.conversations.turns import Role, Turn
from curator.errors import RefusedError

Record = dict[str, Any]

MAX_TOOL_CHARACTERS = 2000
_ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
    "system": "system",
    "developer": "system",
}
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_WRITING_TOOL = re.compile(r"write|edit|create|replace|patch|insert", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
_FIRST_MILLISECONDS = 1e11  # as seconds this is the year 5138, as milliseconds 1973


@dataclass(frozen=True, slots=True)
class Position:
    """Where a record is: on a line of a log, or the nth message of a JSON document."""

    source: str
    line: int | None = None
    message: int | None = None

    def refusal(self, reason: str) -> RefusedError:
        if self.message:
            return RefusedError(f"{self.source}, message {self.message}: {reason}")
        return RefusedError(reason, path=self.source, line=self.line)


class Transcript:
    """The turns read so far, and a count of what was left out."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.turns: list[Turn] = []
        self.skipped: Counter[str] = Counter()
        self._calls: dict[str, tuple[int, list[str]]] = {}  # by id: the turn, and what it wrote

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1

    def add_message(self, message: Record, position: Position) -> None:
        role = _ROLES.get(str(message.get("role")).strip().lower())
        if role is None:
            self.skip("unknown role" if "role" in message else "not a message")
            return
        time = _time(message.get("timestamp"), position)
        content = message.get("text")
        blocks = _blocks(message.get("content") if content is None else content, position)
        before = len(self.turns)
        for block in blocks:
            if block.get("type") == "tool_use" and role == "assistant":
                self._calls[str(block.get("id"))] = len(self.turns), _files({}, [block])
            if block.get("type") == "tool_result":
                if block.get("is_error"):
                    self._unwrite(*self._calls.get(str(block.get("tool_use_id")), (0, [])))
                self._add("tool", _text(_blocks(block.get("content"), position)), time)
        text = _text(blocks)
        if role == "user":
            text = without_injected(text)
        self._add(role, text, time, _files(message, blocks) if role == "assistant" else ())
        if len(self.turns) == before:
            self.skip("no text of its own")

    def _unwrite(self, index: int, paths: list[str]) -> None:
        """A call that failed, or that the user turned down, changed no file."""
        if paths:
            turn = self.turns[index]
            self.turns[index] = replace(turn, files=tuple(f for f in turn.files if f not in paths))

    def _add(
        self, role: Role, text: str, time: dt.datetime | None, files: Iterable[str] = ()
    ) -> None:
        text = _clean(_clipped(text) if role == "tool" else text)
        paths = tuple(dict.fromkeys(map(_clean, files)))
        if text or paths:
            self.turns.append(Turn(len(self.turns), role, text, time, paths))


def _clean(text: str) -> str:
    # JSON can spell half of a surrogate pair, which no file can hold.
    return text.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def _clipped(text: str) -> str:
    """Cut at a line end, or else at a space: half of a secret would no longer be recognised."""
    if len(text) <= MAX_TOOL_CHARACTERS:
        return text
    head = text[:MAX_TOOL_CHARACTERS]
    head = head.rpartition("\n")[0] or head.rpartition(" ")[0].rstrip("0123456789 -")
    return f"{head}\n[{len(text) - len(head)} more characters]"


def _blocks(content: object, position: Position) -> list[Record]:
    if content is None:
        return []
    parts: list[Any] = content if isinstance(content, list) else [content]
    if not all(isinstance(part, str | dict) for part in parts):
        raise position.refusal(
            "the text is neither a string nor a list of blocks. Put it in quotes."
        )
    return [{"text": part} if isinstance(part, str) else part for part in parts]


def _text(blocks: list[Record]) -> str:
    texts = (block.get("text") for block in blocks if block.get("type", "text") in _TEXT_BLOCKS)
    return "\n".join(text for text in texts if isinstance(text, str))


def _files(message: Record, blocks: list[Record]) -> list[str]:
    calls = [(b.get("name"), b.get("input")) for b in blocks if b.get("type") == "tool_use"]
    listed = message.get("tool_calls")
    for call in listed if isinstance(listed, list) else ():
        if isinstance(call, dict) and isinstance(function := call.get("function"), dict):
            calls.append((function.get("name"), function.get("arguments")))
    return [path for name, arguments in calls for path in _written(str(name), arguments)]


def _written(tool: str, arguments: object) -> list[str]:
    """The files that a tool call writes: its path argument, or those named in a patch."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a patch comes as plain text
            arguments = json.loads(arguments)
    named = arguments if isinstance(arguments, dict) else {"input": arguments}
    if _WRITING_TOOL.search(tool) and named.get("command") != "view":
        for key in ("file_path", "notebook_path", "path"):
            if isinstance(path := named.get(key), str) and path.strip():
                return [path]
    parts = [part for v in named.values() for part in (v if isinstance(v, list) else [v])]
    return [path for part in parts if isinstance(part, str) for path in _PATCHED_FILE.findall(part)]


def _time(value: object, position: Position) -> dt.datetime | None:
    written = "" if value is None else str(value).strip()
    if not written:
        return None
    try:
        if re.fullmatch(r"\d{9,13}(?:\.\d+)?", written):
            number = float(written)
            seconds = number / 1000 if number >= _FIRST_MILLISECONDS else number
            return dt.datetime.fromtimestamp(seconds, dt.UTC)
        time = dt.datetime.fromisoformat(written.upper().removesuffix(" UTC"))
    except (ValueError, OverflowError, OSError) as error:
        raise position.refusal(
            f"cannot read the timestamp {written[:40]!r}. "
            "Write it like 2026-03-01T09:00:00Z or as Unix time, or leave it out."
        ) from error
    return time if time.tzinfo else time.replace(tzinfo=dt.UTC)
