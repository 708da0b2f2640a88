"""What curator must know of a coding agent."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from curator.conversations.reader import TranscriptFormat


class Agent(NamedTuple):
    name: str
    transcripts: TranscriptFormat | None = None
