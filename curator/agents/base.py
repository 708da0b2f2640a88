"""What curator must know of a coding agent."""

import os
from typing import NamedTuple


class InstructionFile(NamedTuple):
    path: str
    opening: str = ""  # what a new file must start with
    hard_bytes: int | None = None  # the agent reads no further
    soft_bytes: int | None = None  # its maker advises no more
    soft_lines: int | None = None
    has_imports: bool = False  # the agent follows `@path` in it


class Override(NamedTuple):
    """While this file exists, the agent does not read AGENTS.md."""

    path: str
    advice: str


class Agent(NamedTuple):
    name: str
    instructions: InstructionFile | None = None  # None if it reads AGENTS.md alone
    override: Override | None = None
    has_transcripts: bool = False  # then its folder has a `transcript` module
    session_variable: str | None = None  # holds the session's id, in the commands that it runs
    shell_variables: tuple[str, ...] = ()  # others that it sets there
    project_variable: str = ""  # holds the folder that it was started in

    def project(self) -> str:
        """Where it was started, if it started this process and says so."""
        return os.environ.get(self.project_variable, "")

    @property
    def variables(self) -> tuple[str, ...]:
        """Any of these in the environment shows that the agent runs this command."""
        return tuple(filter(None, (self.session_variable, *self.shell_variables)))
