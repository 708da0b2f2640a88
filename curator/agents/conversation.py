"""A conversation and its tool calls, whichever tool wrote it down."""

import datetime as dt
import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from curator.agents.events import fields
from curator.text.digest import digest

Role = Literal["user", "assistant", "tool", "system"]
Via = Literal["prompt", "queued", "refusal"]
# A hash of a card or phone number could be reversed by trying them all.
_GUESSABLE = re.compile(r"\d(?:[ ().-]{0,2}\d){6,}|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+")
_MAX_TOOL_CHARACTERS = 2000
_SHELL_TOOL = re.compile(
    r"(?:local_|run_)?(?:bash|shell|powershell|terminal)(?:_command|_cmd)?|exec_command", re.I
)
_WRITING_TOOL = re.compile(r"write|edit|create|replace|patch|insert", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
_END_OF_KEY = re.compile(r".*-----END [A-Z ]+-----", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Command:
    """A shell command that ran. One that a person or a hook refused is none."""

    line: str
    failed: bool  # as the log marks it; a pipe can hide a failure


@dataclass(frozen=True, slots=True)
class Turn:
    index: int  # from 0
    role: Role
    text: str
    time: dt.datetime | None = None  # always with a zone
    files: tuple[str, ...] = ()  # those that the assistant's tool calls wrote to
    id: str = ""  # the same in each fork or export that copies the turn
    via: Via = "prompt"  # how a person's words were typed
    command: Command | None = None  # on the tool turn that holds its output


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: tuple[Turn, ...]
    skipped: Mapping[str, int] = field(default_factory=dict)  # lines that are no turn, by reason
    folder: str = ""  # where the agent worked


def turns_hash(turns: Sequence[Turn]) -> str:
    said = [(turn.role, _GUESSABLE.sub("#", " ".join(turn.text.split()))) for turn in turns]
    return digest(json.dumps(said), 64)


def command_line(tool: str, arguments: object) -> str:
    """What a shell tool was asked to run. Empty for any other tool."""
    if not _SHELL_TOOL.fullmatch(tool):
        return ""
    named = fields(arguments)
    command = named.get("command") or named.get("cmd")
    if isinstance(command, list):
        words = [str(word) for word in command]
        wrapped = len(words) >= 3 and words[-2].lower() in ("-c", "-lc", "-command")
        return words[-1] if wrapped and "sh" in words[0].lower() else shlex.join(words)
    return command if isinstance(command, str) else ""


def written(tool: str, arguments: object) -> list[str]:
    """The files that a tool call writes: its path argument, or those named in a patch."""
    named = fields(arguments)
    if _WRITING_TOOL.search(tool) and named.get("command") != "view":
        for key in ("file_path", "filePath", "notebook_path", "path"):
            if isinstance(path := named.get(key), str) and path.strip():
                return [path]
    parts = [part for v in named.values() for part in (v if isinstance(v, list) else [v])]
    return [path for part in parts if isinstance(part, str) for path in _PATCHED_FILE.findall(part)]


def clipped(output: str) -> str:
    """The start and the end of long output, since an error is often last.

    Cuts fall at a line end, or else at a space: half of a secret would no longer be recognised.
    """
    if len(output) <= _MAX_TOOL_CHARACTERS:
        return output
    half = _MAX_TOOL_CHARACTERS // 2
    head, tail = output[:half], output[-half:]
    head = head.rpartition("\n")[0] or head.rpartition(" ")[0].rstrip("0123456789 -")
    tail = tail.partition("\n")[2]  # mid-line, a secret could lose the name that gives it away
    if key := _END_OF_KEY.match(tail):
        tail = tail[key.end() :]
    return f"{head}\n[{len(output) - len(head) - len(tail)} more characters]\n{tail}"
