"""A conversation, whichever tool wrote it down."""

import datetime as dt
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from curator.text.digest import digest

Role = Literal["user", "assistant", "tool", "system"]
Via = Literal["prompt", "queued", "refusal"]
# A hash of a card or phone number could be reversed by trying them all.
_GUESSABLE = re.compile(r"\d(?:[ ().-]{0,2}\d){6,}|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+")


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
    told: tuple[tuple[int, str], ...] = ()  # what hooks said, each with the next turn's index


def turns_hash(turns: Sequence[Turn]) -> str:
    said = [(turn.role, _GUESSABLE.sub("#", " ".join(turn.text.split()))) for turn in turns]
    return digest(json.dumps(said), 64)
