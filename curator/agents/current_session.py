"""Which conversation a lesson is recorded in, so that MCP and the shell count as one session.

Some agents name it in the environment or in the MCP call. For the others, a hook notes it.
"""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from curator.agents import AGENTS
from curator.store.local import local_folders, writable_folder
from curator.text.digest import digest

_LATEST = "sessions/latest.current"
_LATEST_SECONDS = 3600  # a hook runs just before the call, but a person may be slow to allow that


def note_session(root: Path, agent: str, session: str) -> None:
    name = _claude_note() if agent == "claude" else _LATEST
    if agent == "codex" or not name or not session:  # Codex names the session in every call
        return
    if folder := writable_folder(root):
        with suppress(OSError):
            (folder / name).parent.mkdir(exist_ok=True, mode=0o700)
            draft = folder / f"{name}.{os.getpid()}"  # a reader must never find half a note
            draft.write_bytes(session.encode(errors="replace"))
            draft.replace(folder / name)


def current_session(root: Path, by_agent: bool, meta: Mapping[str, Any] | None = None) -> str:
    """Empty if nothing tells. `meta` is the `_meta` of an MCP call."""
    if chosen := os.environ.get("CURATOR_SESSION"):
        return chosen
    turn = (meta or {}).get("x-codex-turn-metadata")
    if isinstance(turn, dict) and isinstance(called := turn.get("session_id"), str) and called:
        return called
    variables = filter(None, (agent.session_variable for agent in AGENTS.values()))
    if given := next(filter(None, map(os.environ.get, variables)), ""):
        # Claude Code's commands have CLAUDE_PID, and the right id.
        name = "" if "CLAUDE_PID" in os.environ else _claude_note()
        return (name and _noted(root, name, since=0)) or given
    return _noted(root, _LATEST, since=time.time() - _LATEST_SECONDS) if by_agent else ""


def _claude_note() -> str:
    """Its MCP server keeps the id that the process started with, which `--continue` replaces."""
    process = os.environ.get("CLAUDE_CODE_MESSAGING_SOCKET")  # used only as the process's name
    return f"sessions/{digest(process, 20)}.current" if process else ""


def _noted(root: Path, name: str, since: float) -> str:
    for folder in local_folders(root):
        with suppress(OSError):
            if (folder / name).stat().st_mtime > since:
                return (folder / name).read_bytes().decode(errors="replace")
    return ""
