"""What curator knows of every agent, by the agent's name."""

from importlib import import_module
from pathlib import Path

from curator.agents import FOLDERS
from curator.agents.base import Agent
from curator.agents.codex import AGENTS_MD

AGENTS: dict[str, Agent] = {
    name: import_module(f"curator.agents.{folder}").AGENT for name, folder in FOLDERS.items()
}

# By the names that `install agents` takes.
INSTRUCTION_FILES = {"agents": AGENTS_MD} | {
    name: agent.instructions for name, agent in AGENTS.items() if agent.instructions
}


def project_folder() -> Path:
    """Where the agent that started this process works, which need not be the current folder."""
    return Path(next(filter(None, map(Agent.project, AGENTS.values())), "."))
