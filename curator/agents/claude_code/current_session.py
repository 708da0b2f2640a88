"""The session that a Claude Code process is in now.

An MCP server keeps the id that the process started with, which `--continue` then replaces. So the
session-start hook notes the real one, under a name that both find in their environment.
"""

import os
from contextlib import suppress
from pathlib import Path

from curator.store.local import local_folders, writable_folder
from curator.text.digest import digest


def note(root: Path, session: str) -> None:
    name = _file_name()
    folder = writable_folder(root) if name and session else None
    if folder:
        with suppress(OSError):
            (folder / name).parent.mkdir(exist_ok=True, mode=0o700)
            (folder / name).write_bytes(session.encode(errors="replace"))


def noted(root: Path) -> str:
    """Empty if there is no note, or no need of one."""
    name = _file_name()
    if name and "CLAUDE_PID" not in os.environ:  # commands have that variable, and the right id
        for folder in local_folders(root):
            with suppress(OSError):
                return (folder / name).read_bytes().decode(errors="replace")
    return ""


def _file_name() -> str:
    process = os.environ.get("CLAUDE_CODE_MESSAGING_SOCKET")  # used only as the process's name
    return f"sessions/{digest(process, 20)}.current" if process else ""
