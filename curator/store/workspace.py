"""Find a workspace and read its files, never leaving it."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from curator.errors import RefusedError
from curator.git import remote
from curator.git.run import Git, is_link
from curator.store import globs, layout
from curator.store.files import read_regular
from curator.store.local import spelling, workspace_cache, writable_folder
from curator.text.digest import digest

_LONGEST_LINK = 255  # bytes
_MOST_LINKS = 8  # in a chain, which may be a circle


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

    @property
    def capture_mark(self) -> Path:
        """Exists where sessions are captured. Transcripts are private, so each clone opts in."""
        return self.private / "capture-sessions"

    def writable_private(self) -> Path | None:
        """A sandbox may make `.git` read-only. Then the cache stands in, if that can be written."""
        return self.private if os.access(self.private, os.W_OK) else writable_folder(self.root)

    def locate(self, path: str) -> Path:
        """The real file behind a workspace path: the same one in every clone, on every system."""
        file = self._past_links(path)
        for _ in range(_MOST_LINKS):
            target = self._link_as_text(file)
            if target is None:
                break
            file = self._past_links(target)
        return file

    def spelling(self, path: str) -> str:
        return spelling(self.root, path)

    def _link_as_text(self, file: Path) -> str | None:
        """Where it leads, if git checked a link out as this file. Git is asked last: it is slow."""
        try:
            status = file.stat()
            if not stat.S_ISREG(status.st_mode) or not 0 < status.st_size <= _LONGEST_LINK:
                return None
            text = os.fsdecode(file.read_bytes())
        except (OSError, ValueError):
            return None
        path = file.relative_to(self.root)
        if not text.isprintable() or not is_link(self.git, path.as_posix()):
            return None
        return (path.parent / text).as_posix()

    def _past_links(self, path: str) -> Path:
        real = os.path.realpath(os.path.join(self.root, self.spelling(path)))  # noqa: PTH118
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
            return read_regular(self.locate(path), limit)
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

    def find_generated(self, patterns: Iterable[str]) -> list[str]:
        """Those that are named as curator names its files, in its own spelling."""
        found = {layout.usual_spelling(path): path for path in self.find(patterns)}
        # With both `Archive/` and `archive/` there, the first is somebody else's.
        return sorted(
            path
            for path, on_disk in found.items()
            if layout.is_generated(path) and (path == on_disk or self.is_taken(path))
        )

    def is_taken(self, path: str) -> bool:
        """Whether anything at all has this name, a folder or a dangling link included."""
        return os.path.lexists(self.root / self.spelling(path))

    def obstacle(self, path: str) -> str | None:
        """What stands where one of this path's folders should be, if anything does."""
        for folder in (parent.as_posix() for parent in reversed(Path(path).parents)):
            if self.is_taken(folder) and not (self.root / self.spelling(folder)).is_dir():
                return self.spelling(folder)
        return None

    def committed(self, path: str, revision: str = "HEAD") -> bytes | None:
        """What `read` would give in a checkout of that revision."""
        return self.git.content(self.real_path(path), revision)

    @contextmanager
    def checked_out(self, commit: str) -> Iterator["Workspace"]:
        """This workspace at that commit, apart from the user's work. The two share a cache."""
        with remote.checked_out(self.git, commit) as root:
            apart = Workspace(root)
            apart.cache = self.cache
            yield apart
