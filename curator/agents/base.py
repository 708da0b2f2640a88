"""What curator must know of a coding agent."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from curator.render.instruction_file import InstructionFile

if TYPE_CHECKING:
    from curator.conversations.reader import TranscriptFormat

Json = dict[str, Any]


class SettingsFile(NamedTuple):
    """A JSON file of an agent's in which curator keeps entries of its own."""

    path: str
    # Puts them in, given the command that starts curator; given None, takes them out.
    edit: Callable[[Json, list[str] | None], None]


class HookEvent(NamedTuple):
    """What an agent tells a hook, in the same shape whichever agent it is."""

    session: str | None
    folder: str | None


class Hooks(NamedTuple):
    settings: SettingsFile
    read_event: Callable[[Mapping[str, Any]], HookEvent]
    reply: Callable[[str], Json]
    most_characters: int  # of the text in one reply


class Override(NamedTuple):
    """While this file exists, the agent does not read AGENTS.md."""

    path: str
    advice: str


class Agent(NamedTuple):
    name: str
    instructions: InstructionFile | None = None  # None if it reads AGENTS.md alone
    override: Override | None = None
    hooks: Hooks | None = None
    transcripts: TranscriptFormat | None = None
