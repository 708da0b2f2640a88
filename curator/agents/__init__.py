"""All that is particular to one coding agent. To add one, add its folder and list it here.

A folder holds `AGENT` in `__init__.py`, `HOOKS` in `hooks.py` and `SETUP` in `settings.py`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from curator.agents.events import Hooks
    from curator.agents.registry import AGENTS, INSTRUCTION_FILES
    from curator.agents.sessions import TRANSCRIPT_FORMATS

__all__ = ["AGENTS", "FOLDERS", "INSTRUCTION_FILES", "TRANSCRIPT_FORMATS", "hooks_of"]

FOLDERS = {
    "claude": "claude_code",
    "codex": "codex",
    "cursor": "cursor",
    "copilot": "copilot",
    "gemini": "gemini",
    "opencode": "opencode",
}


def hooks_of(name: str) -> "Hooks":
    hooks: Hooks = import_module(f"curator.agents.{FOLDERS[name]}.hooks").HOOKS
    return hooks


def __getattr__(name: str) -> Any:
    # On demand, so that a hook imports only the agent that calls it.
    if name == "TRANSCRIPT_FORMATS":
        return import_module("curator.agents.sessions").TRANSCRIPT_FORMATS
    if name.isupper():
        return getattr(import_module("curator.agents.registry"), name)
    raise AttributeError(f"module 'curator.agents' has no attribute {name!r}")
