"""Whether this clone's sessions are captured as they end.

The hook is committed, but transcripts are private, so each person turns it on for themselves.
"""

from curator.errors import disk_errors
from curator.store.workspace import Workspace

_MARK = "capture-sessions"


def is_on(workspace: Workspace) -> bool:
    return (workspace.private / _MARK).exists()


def switch(workspace: Workspace, on: bool) -> None:
    with disk_errors():
        if on:
            workspace.private.mkdir(parents=True, exist_ok=True)
            (workspace.private / _MARK).touch()
        else:
            (workspace.private / _MARK).unlink(missing_ok=True)
