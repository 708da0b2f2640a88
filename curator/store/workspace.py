"""Find a workspace and read its files, never leaving it."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from curator.errors import RefusedError
from curator.store import globs
from curator.store.git.run import Git
from curator.store.local import workspace_cache
from curator.text.digest import digest


class Workspace:
    def __init__(self, root: Path, offline: bool = False) -> None:
        self.root = root
        self.git = Git(root, offline)
        self.cache = workspace_cache(root)

    @cached_property
    def private(self) -> Path:
        """For the lock and the journal: outside the work tree, and safe from cache cleaning."""
        if self.git.folder:
            return self.git.folder / "curator" / digest(os.fsencode(self.git.prefix), 8)
        return self.cache / "private"

    def locate(self, path: str) -> Path:
        """The real file behind a workspace path."""
        real = os.path.realpath(f"{self.root}{os.sep}{path}")
        # As text, because pathlib's own way is slow for thousands of files.
        inside = f"{real}{os.sep}".removeprefix(f"{str(self.root).rstrip(os.sep)}{os.sep}")
        if inside == f"{real}{os.sep}" or f"{os.sep}.git{os.sep}" in f"{os.sep}{inside}":
            raise RefusedError(
                f"{path} leads out of the workspace, to {real}. Replace the link with a file, "
                "or list it under `exclude` in curator.toml."
            )
        return Path(real)

    def real_path(self, path: str) -> str:
        return self.locate(path).relative_to(self.root).as_posix()

    def read(self, path: str, limit: int = -1) -> bytes | None:
        try:
            with self.locate(path).open("rb") as file:
                return file.read(limit)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            reason = f"this cannot be read: {error.strerror}. Make it a readable file."
            raise RefusedError(reason, path=path) from error

    def read_text(self, path: str) -> str:
        """For text that is only looked at: "" if it is missing, and bad bytes are replaced."""
        return (self.read(path) or b"").decode(errors="replace")

    def find(self, patterns: Iterable[str]) -> list[str]:
        """The files that match these globs."""
        return globs.find(self.root, patterns)
