"""Compare HEAD, the index and the work tree before writing, since any of them may hold text."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from curator.errors import RefusedError
from curator.git.merge import unmerged
from curator.git.run import Git, literal

_LINK, _SUBMODULE = "120000", "160000"


class _Tracked(NamedTuple):
    """A path in the index."""

    mode: str
    is_hidden: bool  # skip-worktree or assume-unchanged: git does not look at its file


def require_resolved(git: Git) -> None:
    """A `stash pop` leaves conflicts with no operation under way."""
    if paths := unmerged(git):
        raise RefusedError(
            "this has a conflict that git still lists as unmerged. Resolve it, run `git add` on "
            "it, and try again.",
            path=paths[0],
        )


def left_out(git: Git, paths: Collection[str]) -> list[str]:
    """The tracked files at or below these paths that a sparse checkout has left off the disk."""
    tracked = _tracked(git, paths)
    return [
        p for p, each in tracked.items() if each.is_hidden and not os.path.lexists(git.root / p)
    ]


def not_checked_out(path: str) -> RefusedError:
    folder = path.partition("/")[0]
    return RefusedError(
        "git has this file, but it is not checked out, so curator cannot see all of the memory. "
        f"Run `git sparse-checkout add {folder}` or, if the checkout is not sparse, "
        f"`git update-index --no-skip-worktree --no-assume-unchanged {path}` and `git restore` it.",
        path=path,
    )


def require_writable(git: Git, written: Collection[str], committed: Collection[str]) -> None:
    """Refuse if writing or committing these paths would lose something, or break a clone."""
    paths = sorted({*written, *committed})
    tracked = _tracked(git, {path.partition("/")[0] for path in paths})
    names = {name for path in tracked for name in _with_folders(path)}
    spellings = {name.casefold(): name for name in names}
    for path in paths:
        for name in _with_folders(path):
            _require_plain(git, name, tracked.get(name), is_folder=name != path)
            if name not in names and name.casefold() in spellings:
                raise RefusedError(
                    f"this and {spellings[name.casefold()]} are one name on macOS and Windows. "
                    "Rename one of them with `git mv`, and commit that.",
                    path=name,
                )
        if path in tracked and tracked[path].is_hidden:
            if not os.path.lexists(git.root / path):
                raise not_checked_out(path)
            raise RefusedError(
                "curator must update this file, but git is told to overlook changes to it. Run "
                f"`git update-index --no-skip-worktree {path}`, and the same with "
                "`--no-assume-unchanged`.",
                path=path,
            )
    for path, reason in staged_only(git, committed):
        raise RefusedError(reason, path=path)


def staged_only(
    git: Git, paths: Collection[str], kept: Callable[[str], bytes] = lambda _: b""
) -> Iterator[tuple[str, str]]:
    """Those whose staged state would be wiped out by committing the file, with the reason.

    `kept` gives further text of a path that is known to be safe.
    """
    for path, status in _staged(git, paths).items():
        file = git.root / path
        if status == "D":
            if file.exists():
                yield (
                    path,
                    "its removal is staged, but it is still on disk. Commit or unstage that.",
                )
            continue
        elsewhere = _lines(git.content(path)) | _lines(file.read_bytes() if file.is_file() else b"")
        if _lines(git.content(path, ":0")) - elsewhere - _lines(kept(path)):
            reason = (
                "this has staged text that is not in the file, and a commit would drop it. Commit "
                f"it, or bring it back with `git restore {path}`, or unstage it."
            )
            yield path, reason


def _require_plain(git: Git, name: str, tracked: _Tracked | None, is_folder: bool) -> None:
    mode = tracked.mode if tracked else ""
    if mode == _SUBMODULE or (is_folder and (git.root / name / ".git").exists()):
        raise RefusedError(
            "this is a submodule or a repository of its own, and curator commits only to the one "
            "that it runs in. Make it an ordinary folder, or run curator in it with -C.",
            path=name,
        )
    if mode == _LINK and (git.root / name).is_file() and not (git.root / name).is_symlink():
        raise RefusedError(
            "git holds this as a link, but it is checked out as text (`core.symlinks` is false). "
            "Turn that on and check it out again, or commit an ordinary file in its place.",
            path=name,
        )


def _tracked(git: Git, paths: Collection[str]) -> dict[str, _Tracked]:
    """At or below these paths, in any letter case."""
    if not git.folder or not paths:
        return {}
    found = {}
    patterns = (f":(icase,literal){path}" for path in paths)
    for row in git.names("ls-files", "-z", "--stage", "-v", "--", *patterns):
        details, _, path = row.partition("\t")
        tag, mode = details.split()[:2]
        found[path] = _Tracked(mode, tag == "S" or tag.islower())
    return found


def _staged(git: Git, paths: Collection[str]) -> Mapping[str, str]:
    """git's letter for each of these paths that differs between HEAD and the index."""
    if not git.folder or not paths:
        return {}
    folders = literal({path.partition("/")[0] for path in paths})
    options = ("--cached", "-z", "--name-status", "--no-renames", "--relative")
    cells = git.names("diff", *options, "--", *folders)
    return {
        path: status for status, path in zip(cells[::2], cells[1::2], strict=True) if path in paths
    }


def _with_folders(path: str) -> list[str]:
    """`a/b/c` gives `a`, `a/b` and `a/b/c`."""
    return [*map(str, reversed(PurePosixPath(path).parents[:-1])), path]


def _lines(content: bytes | None) -> set[bytes]:
    return {line.strip() for line in (content or b"").splitlines()} - {b""}
