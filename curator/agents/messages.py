"""One message, in any of the formats, to turns that say truly who spoke."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from curator.agents.conversation import Command, Role, Turn, Via, clipped, command_line, written
from curator.agents.events import Json
from curator.agents.prompts import own_words
from curator.errors import RefusedError
from curator.text.digest import digest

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
_FIRST_MILLISECONDS = 1e11  # as seconds this is the year 5138, as milliseconds 1973


@dataclass(frozen=True, slots=True)
class Position:
    """Where a row is: on a line of a log, or the nth message of a JSON document."""

    source: str
    line: int | None = None
    message: int | None = None

    def refusal(self, reason: str) -> RefusedError:
        if self.message:
            return RefusedError(f"{self.source}, message {self.message}: {reason}")
        return RefusedError(reason, path=self.source, line=self.line)


# A log's JSON objects. Their outermost keys are in lower case.
Rows = Iterable[tuple[Position, Json]]


@dataclass(frozen=True, slots=True)
class _Call:
    """A tool call that waits for its result."""

    command: str = ""
    turn: int = 0  # the assistant's turn that lists `files`
    files: tuple[str, ...] = ()


class Transcript:
    """The turns read so far, and a count of what was left out."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.turns: list[Turn] = []
        self.skipped: Counter[str] = Counter()
        self.folder = ""
        self._calls: dict[str, _Call] = {}
        self._time: dt.datetime | None = None
        self._id = ""

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1

    def at(self, position: Position, time: object = None, id: object = None) -> None:
        """Start on a row. The turns that follow get its time and its id."""
        self._time, self._id = _time(time, position), _clean(str(id or ""))

    def works_in(self, folder: object) -> None:
        """The first folder named is the session's: an agent may `cd` later."""
        if isinstance(folder, str) and not self.folder:
            self.folder = _clean(folder)

    def person(self, text: str, via: Via = "prompt") -> None:
        if own := _clean(own_words(text)):
            self._add("user", own, via=via)

    def agent(self, text: str, files: Iterable[str] = ()) -> None:
        text, paths = _clean(text), tuple(dict.fromkeys(map(_clean, files)))
        if text or paths:
            self._add("assistant", text, files=paths)

    def call(self, call_id: object, tool: object, arguments: object) -> None:
        """The agent calls a tool. `result` says how that went."""
        self.agent("", self._expect(call_id, tool, arguments))

    def result(self, call_id: object, output: str, *, failed: bool, ran: bool = True) -> None:
        """A call that failed changed no file. One that was refused is no command either."""
        call = self._calls.pop(str(call_id), _Call())
        if call.files and (failed or not ran):
            turn = self.turns[call.turn]
            kept = tuple(path for path in turn.files if path not in call.files)
            self.turns[call.turn] = replace(turn, files=kept)
        self.output(output, call.command if ran else "", failed=failed)

    def output(self, text: str, command: str = "", *, failed: bool = False) -> None:
        text, command = _clean(clipped(text.strip())), _clean(command)
        if text or command:
            self._add("tool", text, command=Command(command, failed) if command else None)

    def add_message(self, message: Json, position: Position) -> None:
        """A message as the chat APIs write it."""
        role = _ROLES.get(str(message.get("role")).strip().lower())
        if role is None:
            self.skip("unknown role" if "role" in message else "not a message")
            return
        self.at(position, message.get("timestamp"), message.get("uuid"))
        content = message.get("text")
        blocks = _blocks(message.get("content") if content is None else content, position)
        before = len(self.turns)
        for block in blocks:
            if block.get("type") == "tool_result":
                output = text_of(_blocks(block.get("content"), position))
                self.result(block.get("tool_use_id"), output, failed=bool(block.get("is_error")))
        text = text_of(blocks)
        if role == "user":
            self.person(text)
        elif role == "assistant":
            calls = _calls(message, blocks)
            self.agent(text, [path for call in calls for path in self._expect(*call)])
        elif role == "tool":
            self.result(message.get("tool_call_id"), text, failed=False)
        elif text := _clean(text):
            self._add(role, text)
        if len(self.turns) == before:
            self.skip("no text of its own")

    def name_by_content(self) -> str:
        """Give turns that lack one an id that every copy agrees on, and return the opening's.

        The opening includes the first reply, since two sessions can start with the same prompt.
        """
        firsts = (
            next((turn.text for turn in self.turns if turn.role == role and turn.text), "")
            for role in ("user", "assistant")
        )
        opening = last = digest("\n".join(firsts))
        since = 0
        for turn in self.turns:
            if turn.role == "user":
                last, since = digest(last + " ".join(turn.text.split())), turn.index
            self.turns[turn.index] = replace(turn, id=turn.id or f"{last}-{turn.index - since}")
        return opening

    def _expect(self, call_id: object, tool: object, arguments: object) -> tuple[str, ...]:
        files = tuple(map(_clean, written(str(tool), arguments)))
        if call_id is not None:
            command = command_line(str(tool), arguments)
            self._calls[str(call_id)] = _Call(command, len(self.turns), files)
        return files

    def _add(self, role: Role, text: str, **more: Any) -> None:
        # One row can hold several turns, and each needs an id of its own.
        same = self._id and self.turns and self.turns[-1].id.partition("#")[0] == self._id
        id = f"{self._id}#{digest(role + text + str(more), 8)}" if same else self._id
        self.turns.append(Turn(len(self.turns), role, text, self._time, id=id, **more))


def text_of(content: object) -> str:
    """The text in a string or a list of blocks. Anything else has none."""
    texts = (
        part.get("text") if isinstance(part, dict) else part
        for part in (content if isinstance(content, list) else [content])
        if not isinstance(part, dict) or part.get("type", "text") in _TEXT_BLOCKS
    )
    return "\n".join(text for text in texts if isinstance(text, str))


def object_of(value: object) -> Json:
    """A log is another program's, so a field may be missing or of another type."""
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Json]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def lower_keys(row: Json) -> Json:
    return {key.strip().lower(): value for key, value in row.items()}


def _clean(text: str) -> str:
    # JSON can spell half of a surrogate pair, which no file can hold.
    return text.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def _blocks(content: object, position: Position) -> list[Json]:
    if content is None:
        return []
    parts: list[Any] = content if isinstance(content, list) else [content]
    if not all(isinstance(part, str | dict) for part in parts):
        raise position.refusal(
            "the text is neither a string nor a list of blocks. Put it in quotes."
        )
    return [{"text": part} if isinstance(part, str) else part for part in parts]


def _calls(message: Json, blocks: list[Json]) -> list[tuple[object, object, object]]:
    """Each tool call's id, tool and arguments."""
    calls: list[tuple[object, object, object]] = [
        (b.get("id"), b.get("name"), b.get("input")) for b in blocks if b.get("type") == "tool_use"
    ]
    for call in objects_of(message.get("tool_calls")):
        function = object_of(call.get("function"))
        calls.append((call.get("id"), function.get("name"), function.get("arguments")))
    return calls


def _time(value: object, position: Position) -> dt.datetime | None:
    stamp = "" if value is None else str(value).strip()
    if not stamp:
        return None
    try:
        if re.fullmatch(r"\d{9,13}(?:\.\d+)?", stamp):
            number = float(stamp)
            seconds = number / 1000 if number >= _FIRST_MILLISECONDS else number
            return dt.datetime.fromtimestamp(seconds, dt.UTC)
        time = dt.datetime.fromisoformat(stamp.upper().removesuffix(" UTC"))
    except (ValueError, OverflowError, OSError) as error:
        raise position.refusal(
            f"cannot read the timestamp {stamp[:40]!r}. "
            "Write it like 2026-03-01T09:00:00Z or as Unix time, or leave it out."
        ) from error
    return time if time.tzinfo else time.replace(tzinfo=dt.UTC)
