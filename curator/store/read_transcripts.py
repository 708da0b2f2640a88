"""How far each transcript was read. Kept in the cache; without it, they are read again."""

import json
import os
from contextlib import suppress
from pathlib import Path

from curator.store.files import write_private
from curator.store.stamps import stamps
from curator.store.workspace import Workspace
from curator.text.digest import digest


class ReadTranscripts:
    def __init__(self, workspace: Workspace) -> None:
        self._file = workspace.cache / "transcripts.json"
        self._marks: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._marks = dict(json.loads(self._file.read_bytes()))

    def is_read(self, path: Path) -> bool:
        return self._marks.get(_key(path)) == mark_of(path)

    def note(self, path: Path, mark: str) -> None:
        """Take the mark before reading: an agent may be writing to the file."""
        self._marks[_key(path)] = mark

    def save(self) -> None:
        with suppress(OSError):
            write_private(self._file, json.dumps(self._marks).encode())


def mark_of(path: Path) -> str:
    """Its size and time. SQLite keeps its newest rows in a second file."""
    return " ".join(stamps([str(path), f"{path}-wal"]).values())


def _key(path: Path) -> str:
    return digest(os.fsencode(path.absolute()))
