"""All that is particular to one coding agent. Every hook imports this, so it stays light.

To add an agent, list it here, give it a module with `HOOKS` (see events.py), and say in setups.py
which files set it up. To read its sessions, give it a `transcript` module too (see sessions.py).
"""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from curator.agents.events import Hooks


class InstructionFile(NamedTuple):
    path: str
    opening: str = ""  # what a new file must start with
    hard_bytes: int | None = None  # the agent reads no further
    soft_lines: int | None = None  # its maker advises no more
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


_ALL = (
    Agent(
        "claude",
        session_variable="CLAUDE_CODE_SESSION_ID",
        shell_variables=("CLAUDECODE",),
        project_variable="CLAUDE_PROJECT_DIR",
        instructions=InstructionFile("CLAUDE.md", soft_lines=200, has_imports=True),
        override=Override(
            "CLAUDE.md",
            "Claude Code reads CLAUDE.md instead. Run `curator install agents claude` too.",
        ),
        has_transcripts=True,
    ),
    Agent(
        "codex",
        session_variable="CODEX_SESSION_ID",
        shell_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX"),
        override=Override(
            "AGENTS.override.md",
            "Codex reads AGENTS.override.md instead of AGENTS.md while that file exists.",
        ),
        has_transcripts=True,
    ),
    Agent(
        "cursor",
        shell_variables=("CURSOR_AGENT",),
        instructions=InstructionFile(
            ".cursor/rules/curator.mdc",
            opening=(
                "---\ndescription: Lessons confirmed in this repository\nalwaysApply: true\n---\n"
            ),
        ),
    ),
    Agent(
        "copilot",
        has_transcripts=True,
        session_variable="COPILOT_AGENT_SESSION_ID",
        instructions=InstructionFile(".github/copilot-instructions.md"),
    ),
    Agent(
        "gemini",
        has_transcripts=True,
        shell_variables=("GEMINI_CLI",),
        instructions=InstructionFile("GEMINI.md", has_imports=True),
    ),
    Agent("opencode", has_transcripts=True, shell_variables=("OPENCODE",)),
)
AGENTS = {agent.name: agent for agent in _ALL}
FOLDERS = {name: name for name in AGENTS} | {"claude": "claude_code"}
# By the names that `install agents` takes. Most agents read AGENTS.md. Its limit is Codex's,
# which is the strictest.
INSTRUCTION_FILES = {"agents": InstructionFile("AGENTS.md", hard_bytes=32 * 1024)} | {
    agent.name: agent.instructions for agent in _ALL if agent.instructions
}


def hooks_of(name: str) -> "Hooks":
    """On demand, so that a hook imports only the agent that calls it."""
    hooks: Hooks = import_module(f"curator.agents.{FOLDERS[name]}").HOOKS
    return hooks


def project_folder() -> Path:
    """Where the agent that started this process works, which need not be the current folder."""
    return Path(next(filter(None, map(Agent.project, AGENTS.values())), "."))
