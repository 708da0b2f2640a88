"""Read an agent's log as a conversation, and tell whether it is this repository's."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, Protocol

from curator.agents import specstory
from curator.agents.conversation import Conversation, turns_hash
from curator.agents.events import Json
from curator.agents.messages import Position, Rows, Transcript, lower_keys
from curator.errors import RefusedError
from curator.git.run import Git, worktree_folders
from curator.store.files import decode

MAX_LINE_BYTES = 64 * 2**20
MAX_THREAD_BYTES = 64 * 2**20
_MOST_SKIPPED = 3  # times the limit; a longer line is no message, and reading on takes minutes
_FIRST_ROWS = 200
_TOO_LONG = (
    f"this line is over {(_MOST_SKIPPED + 1) * MAX_LINE_BYTES // 2**20} MiB long. "
    "Take it out, or export the conversation as JSON Lines, one message on each line."
)
_PACKED = {b"\x28\xb5\x2f\xfd": "zstd -d", b"\x1f\x8b": "gunzip"}
_EXPECTED = (
    'Give a JSON list of messages such as {"role": "user", "text": "Hello"}, bare or under '
    '"turns" or "messages", or a coding agent\'s transcript.'
)


class TranscriptFormat(Protocol):
    """How one agent writes a session down. Each agent's `transcript` module is one."""

    def is_line(self, row: Json) -> bool:
        """Whether only this agent writes such a line."""

    def read(self, rows: Rows, transcript: Transcript) -> object:
        """Add the session's turns, and give its id. `rows` can be gone through again."""


def read_conversation(
    data: bytes, source: str, formats: Sequence[TranscriptFormat] = ()
) -> Conversation:
    """The conversation in `data`. `source` names the file in messages."""
    transcript = Transcript(source)
    text = _decoded(data, source)
    if specstory.is_export(text):
        name: object = specstory.read(text.split("\n"), transcript)
    else:
        name, rows = _rows(text, transcript, formats)
        name = _read_rows(rows, transcript, formats) or name
    if not any(turn.role in ("user", "assistant") for turn in transcript.turns):
        reasons = ", ".join(f"{reason}: {n}" for reason, n in transcript.skipped.items())
        detail = f" (skipped {reasons})" if reasons else ""
        raise RefusedError(
            f"no user or assistant turn was found{detail}. {_EXPECTED}", path=source, line=1
        )
    return conversation_of(name, transcript)


def read_log(path: Path, formats: Sequence[TranscriptFormat]) -> Conversation:
    """A JSON Lines file of any size. It may have no turns: agents leave such files."""
    log, transcript = _LogFile(path), Transcript(str(path))
    name = _read_rows(log, transcript, formats)
    if log.torn and not transcript.turns and not transcript.skipped:
        raise RefusedError(
            "this is not JSON Lines in UTF-8. Export the conversation again.",
            path=str(path),
            line=min(log.torn),
        )
    transcript.skipped.update("not JSON" for _ in log.torn)
    return conversation_of(name, transcript)


def read_export(path: Path) -> Conversation:
    """A SpecStory file of any size."""
    transcript = Transcript(str(path))
    return conversation_of(specstory.read(_LogFile(path).lines(), transcript), transcript)


def _read_rows(rows: Rows, transcript: Transcript, formats: Sequence[TranscriptFormat]) -> object:
    known = (format_ for _, row in rows for format_ in formats if format_.is_line(row))
    if format_ := next(known, None):
        return format_.read(rows, transcript)
    for position, row in rows:
        transcript.add_message(row, position)
    return None


def conversation_of(name: object, transcript: Transcript) -> Conversation:
    if not isinstance(name, str | int) or name == "":
        # Many threads are saved as thread.json, and each must be a session of its own.
        name = f"{PurePath(transcript.source).stem}-{turns_hash(transcript.turns[:2])[:6]}"
    return Conversation(
        str(name).encode(errors="replace").decode(),
        tuple(transcript.turns),
        dict(transcript.skipped),
        transcript.folder,
    )


def _decoded(data: bytes, source: str) -> str:
    if len(data) > MAX_THREAD_BYTES:
        raise RefusedError(
            f"{source} is over the limit of {MAX_THREAD_BYTES // 2**20} MiB. "
            "Split the conversation, or take the tool output out of it."
        )
    for magic, command in _PACKED.items():
        if data.startswith(magic):
            raise RefusedError(f"{source} is compressed. Unpack it first with `{command}`.")
    text = decode(source, data).removeprefix("\ufeff")
    if not text.strip():
        raise RefusedError(f"the file is empty. {_EXPECTED}", path=source, line=1)
    return text


def _rows(
    text: str, transcript: Transcript, formats: Sequence[TranscriptFormat]
) -> tuple[object, list[tuple[Position, Json]]]:
    """The conversation's id if it has one, and each row with its position in the file."""
    source = transcript.source
    name = None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        values = _lines(text, transcript, error)
    else:
        if isinstance(document, dict):
            top = lower_keys(document)
            if any(format_.is_line(top) for format_ in formats):
                return None, [(Position(source, 1), top)]
            name = top.get("thread_id") or top.get("id")
            document = top.get("turns", top.get("messages", [document]))
            if top.get("system"):
                transcript.add_message(
                    {"role": "system", "content": top["system"]}, Position(source)
                )
        if not isinstance(document, list):
            raise RefusedError(f"there is no list of messages. {_EXPECTED}", path=source, line=1)
        values = [(Position(source, message=n), value) for n, value in enumerate(document, 1)]
    rows = []
    for position, value in values:
        if isinstance(value, dict):
            rows.append((position, lower_keys(value)))
        else:
            transcript.skip("not a message")
    return name, rows


def _lines(text: str, transcript: Transcript, failure: Exception) -> list[tuple[Position, Any]]:
    """JSON Lines. A log that is still being written may have a torn line, so a few are let by."""
    values = []
    torn = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            values.append((Position(transcript.source, number), json.loads(line)))
        except (ValueError, RecursionError) as error:
            # A broken document with a message on each line must not pass for a log.
            if not values:
                raise _not_json(transcript.source, failure) from error
            torn += 1
            if torn > len(values):
                raise _not_json(transcript.source, error, number) from error
            transcript.skip("not JSON")
    return values


def _not_json(source: str, error: Exception, line: int | None = None) -> RefusedError:
    if isinstance(error, json.JSONDecodeError):
        line = line or error.lineno
        cause = f"not valid JSON ({error.msg}: column {error.colno})"
    else:
        cause = "the JSON is nested too deeply or holds too long a number"
    return RefusedError(
        f"{cause}. Correct it, or export the conversation again.", path=source, line=line or 1
    )


class _LogFile:
    """The rows of a JSON Lines file, as often as they are wanted.

    Each pass stops where the file first ended, so that all agree while an agent writes on.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._size = path, path.stat().st_size
        self.torn: set[int] = set()  # the lines that are not JSON

    def lines(self) -> Iterator[str]:
        """A line over the limit comes cut short."""
        with self._path.open("rb") as stream:
            number = 0
            while stream.tell() < self._size and (line := stream.readline(MAX_LINE_BYTES)):
                number, rest, most = (
                    number + 1,
                    line,
                    stream.tell() + _MOST_SKIPPED * MAX_LINE_BYTES,
                )
                while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    if stream.tell() >= most:
                        raise Position(str(self._path), number).refusal(_TOO_LONG)
                    rest = stream.readline(MAX_LINE_BYTES)
                yield line.decode(errors="replace").removeprefix("\ufeff")

    def __iter__(self) -> Iterator[tuple[Position, Json]]:
        source = str(self._path)
        for number, line in enumerate(self.lines(), 1):
            try:
                value = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError):
                self.torn.add(number)
                continue
            if isinstance(value, dict):
                yield Position(source, number), lower_keys(value)


def first_in(path: Path, field: Callable[[Json], object]) -> str:
    """The first text that `field` finds near the start of a log. Empty if it cannot be read."""
    with suppress(OSError, RefusedError):
        for _, row in islice(_LogFile(path), _FIRST_ROWS) if path.is_file() else ():
            if isinstance(value := field(row), str) and value:
                return value
    return ""


class Repository:
    """A checkout and its worktrees."""

    def __init__(self, root: Path) -> None:
        folders = [root, *worktree_folders(Git(root))]
        self.folders = list(dict.fromkeys(folder.resolve() for folder in folders))

    def holds(self, folder: str) -> bool:
        """Whether work in that folder is work here. In a repository within this one, it is not."""
        if not Path(folder).is_absolute() or "\0" in folder:
            return False
        path = Path(os.path.realpath(folder))
        for each in (path, *path.parents):
            if each in self.folders:
                return True
            if os.path.lexists(each / ".git"):
                break
        return False


def agent_home(variable: str, usual: str) -> Path:
    """The folder that the variable names, or else the usual one in the person's home."""
    return Path(os.environ.get(variable) or Path.home() / usual)
