"""Find a workspace and read its files, never leaving it."""

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import platformdirs

from curator.errors import RefusedError
from curator.store.git.run import Git
from curator.text.digest import digest


def find_root(start: Path) -> Path:
    """The nearest folder that curator was set up in, else the top of the repository."""
    if not start.is_dir():
        raise RefusedError(f"{start} is not a folder. Name your repository's folder with -C.")
    start = start.resolve()
    for folder in (start, *start.parents):
        if any((folder / mark).exists() for mark in ("curator.toml", "memory/curator", ".git")):
            return folder
    return start


def cache_folder() -> Path:
    return Path(os.environ.get("CURATOR_CACHE") or platformdirs.user_cache_path("curator"))


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.git = Git(root)
        self.cache = cache_folder() / "workspaces" / digest(os.fsencode(root))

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
            raise RefusedError(
                f"{path} cannot be read: {error.strerror}. Make it a readable file."
            ) from error

    def find(self, globs: Iterable[str]) -> list[str]:
        """The files that match, in any letter case."""
        found = {path for glob in globs for path in _walk(self.root, "", _parts(glob))}
        return sorted(found)


def decode(path: str, data: bytes | None) -> str:
    """A file that curator edits as text. A BOM stays in it, so that it is written back."""
    try:
        return (data or b"").decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RefusedError(f"{path}:{line}: this is not UTF-8. Save the file as UTF-8.") from error


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names the file or a folder above it."""
    patterns = ("/".join(_parts(glob)).replace("**/", "*") for glob in globs)
    return any(
        fnmatchcase(path.lower(), p) or fnmatchcase(path.lower(), f"{p}/*") for p in patterns
    )


def _parts(glob: str) -> list[str]:
    return [part for part in glob.lower().replace("\\", "/").split("/") if part not in ("", ".")]


def _walk(root: Path, folder: str, parts: list[str]) -> Iterator[str]:
    if not parts:  # the glob named a folder
        parts = ["**", "*.md"]
    first, *rest = parts
    if first == "**":
        yield from _walk(root, folder, rest or ["*.md"])
    with os.scandir(root / folder) as children:
        for child in children:
            if child.name == ".git":
                continue
            if first == "**":
                if child.is_dir(follow_symlinks=False):
                    yield from _walk(root, f"{folder}{child.name}/", parts)
            elif fnmatchcase(child.name.lower(), first):
                if child.is_dir():
                    yield from _walk(root, f"{folder}{child.name}/", rest)
                elif not rest and child.is_file():
                    yield folder + child.name
