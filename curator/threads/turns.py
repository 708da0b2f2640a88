"""A conversation, whichever tool wrote it down."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Role = Literal["user", "assistant", "tool", "system"]


@dataclass(frozen=True, slots=True)
class Turn:
    index: int  # from 0
    role: Role
    text: str
    time: dt.datetime | None = None  # always with a zone
    files: tuple[str, ...] = ()  # those that the assistant's tool calls wrote to


@dataclass(frozen=True, slots=True)
class Thread:
    id: str
    turns: tuple[Turn, ...]
    skipped: Mapping[str, int] = field(default_factory=dict)  # lines that are no turn, by reason
