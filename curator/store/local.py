"""Where a workspace is, where this machine keeps its files about it, and what has changed.

Every hook imports this, so it imports nothing heavy.
"""

import os
import stat
import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from curator.errors import RefusedError
from curator.text.digest import digest

EACH_FILE = "/*"  # after a folder's path: one stamp for all that is in it, which is quicker
_USUAL_CACHES = {"linux": "~/.cache", "darwin": "~/Library/Caches"}


def find_root(start: Path) -> Path:
    """The nearest folder that curator was set up in, else the top of the repository."""
    if not start.is_dir():
        raise RefusedError(f"{start} is not a folder. Name your repository's folder with -C.")
    start = start.resolve()
    for folder in (start, *start.parents):
        if is_set_up(folder) or (folder / ".git").exists():
            return folder
    return start


def is_set_up(folder: Path) -> bool:
    own_folder = folder / spelling(folder, "memory/curator")
    return (folder / "curator.toml").exists() or own_folder.exists()


def spelling(root: Path, path: str) -> str:
    """The path, with each missing name replaced by one that differs only in letter case.

    A second spelling beside the first could not be checked out on macOS or Windows.
    """
    if os.path.lexists(f"{root}{os.sep}{path}"):
        return path
    folder, _, name = path.rpartition("/")
    folder = f"{spelling(root, folder)}/" if folder else ""
    try:
        names = [child.name for child in (root / folder).iterdir()]
    except (OSError, ValueError):
        return folder + name
    return folder + min((other for other in names if other.lower() == name.lower()), default=name)


def cache_folder() -> Path:
    chosen = os.environ.get("CURATOR_CACHE")
    if chosen:
        return Path(chosen)
    # Importing platformdirs would add half to a hook's time, so its usual answers are given here.
    usual = _USUAL_CACHES.get(sys.platform)
    standard = os.environ.get("XDG_CACHE_HOME", "")
    if usual and not standard:
        return Path(os.path.expanduser(usual), "curator")  # noqa: PTH111 - it never raises
    if sys.platform == "linux" and standard.startswith("/"):
        return Path(standard, "curator")
    import platformdirs

    return platformdirs.user_cache_path("curator")


def workspace_cache(root: Path) -> Path:
    return cache_folder() / "workspaces" / digest(os.fsencode(root))


def local_folders(root: Path) -> list[Path]:
    """Where a workspace's local files may be: the cache, and its stand-in if there is one."""
    stand_in = _stand_in(root)
    return [workspace_cache(root), *([stand_in] if _is_private(stand_in.parent) else [])]


def writable_folder(root: Path) -> Path | None:
    """The cache or, where a sandbox makes that read-only, a folder among the temporary files."""
    cache, stand_in = workspace_cache(root), _stand_in(root)
    if _make(cache):
        return cache
    if _make(stand_in.parent) and _is_private(stand_in.parent) and _make(stand_in):
        return stand_in
    return None


def _stand_in(root: Path) -> Path:
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    return Path(temporary, f"curator-{_user()}", digest(os.fsencode(workspace_cache(root))))


def _user() -> int:
    return os.getuid() if hasattr(os, "getuid") else 0  # Windows gives each user their own TEMP


def _is_private(folder: Path) -> bool:
    """Other users can write among the temporary files, and must not choose what an agent reads."""
    try:
        return folder.lstat().st_uid == _user()
    except OSError:
        return False


def _make(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def stamps(paths: Iterable[str]) -> dict[str, str]:
    """By absolute path."""
    return {path: _stamp(path) for path in paths}


def are_current(known: Mapping[str, str]) -> bool:
    return all(_stamp(path) == stamp for path, stamp in known.items())


def _stamp(path: str) -> str:
    try:
        if path.endswith(EACH_FILE):
            return _stamp_of_each(path.removesuffix(EACH_FILE))
        status = os.stat(path)  # noqa: PTH116 - pathlib is slow for thousands of files
        if stat.S_ISDIR(status.st_mode):
            # A folder's own time changes with every editor's temporary file; its names do not.
            names = "/".join(sorted(os.listdir(path)))  # noqa: PTH208
            return str(zlib.crc32(os.fsencode(names)))
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _stamp_of_each(folder: str) -> str:
    """Every hook does this for thousands of cards: an edit in place shows in no other way."""
    if sys.platform == "win32":  # it cannot open a folder, but its listing holds the times
        each = ((child.name, child.stat()) for child in os.scandir(folder))
        return str(zlib.crc32(ascii([(n, s.st_size, s.st_mtime_ns) for n, s in each]).encode()))
    opened, total = os.open(folder, os.O_RDONLY | os.O_DIRECTORY), 0
    try:
        for name in os.listdir(opened):  # noqa: PTH208
            try:
                status = os.stat(name, dir_fd=opened)
            except OSError:  # a link to nothing must not hide the changes of the others
                continue
            total += status.st_ctime_ns + status.st_size
    finally:
        os.close(opened)
    return str(total)
