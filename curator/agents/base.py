"""What curator must know of a coding agent."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from curator.render.instruction_file import InstructionFile

if TYPE_CHECKING:
    from curator.conversations.reader import TranscriptFormat


class Override(NamedTuple):
    """While this file exists, the agent does not read AGENTS.md."""

    path: str
    advice: str


class Agent(NamedTuple):
    name: str
    instructions: InstructionFile | None = None  # None if it reads AGENTS.md alone
    override: Override | None = None
    transcripts: TranscriptFormat | None = None
    session_variable: str | None = None  # holds the session's id, in the commands that it runs
