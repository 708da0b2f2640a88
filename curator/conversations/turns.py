"""A conversation, whichever tool wrote it down."""

import datetime as dt
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from curator.text.digest import digest

Role = Literal["user", "assistant", "tool", "system"]
# A hash of a card or phone number could be reversed by trying them all.
_GUESSABLE = re.compile(r"\d(?:[ ().-]{0,2}\d){6,}|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+")


@dataclass(frozen=True, slots=True)
class Turn:
    index: int  # from 0
    role: Role
    text: str
    time: dt.datetime | None = None  # always with a zone
    files: tuple[str, ...] = ()  # those that the assistant's tool calls wrote to


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: tuple[Turn, ...]
    skipped: Mapping[str, int] = field(default_factory=dict)  # lines that are no turn, by reason


def turns_hash(turns: Sequence[Turn]) -> str:
    said = [(turn.role, _GUESSABLE.sub("#", " ".join(turn.text.split()))) for turn in turns]
    return digest(json.dumps(said), 64)
