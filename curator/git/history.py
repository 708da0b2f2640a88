"""Questions about past commits: their messages, and what became of files."""

import datetime as dt
import os
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from curator.errors import RefusedError
from curator.git.diff import PATCH
from curator.git.line_history import Origin
from curator.git.run import Git, GitError, literal

_MOST_PATHS = 500
_MOST_STEPS = 10
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=MDT")


class Commit(NamedTuple):
    id: str  # abbreviated
    day: dt.date
    author: str
    message: str


def commits(git: Git, revisions: str | None) -> Iterator[Commit]:
    """One commit, or a range oldest first. Merges are left out."""
    walk = [] if ".." in (revisions or "") else ["--no-walk"]
    options = ("-z", "--reverse", "--no-merges", "--format=%h%n%as%n%aN%n%B")
    try:
        log = git.run("log", *options, *walk, "--end-of-options", revisions or "HEAD", "--")
    except GitError as error:
        raise RefusedError(f"{error}\nGive a commit, or a range such as main..HEAD.") from error
    for block in filter(None, log.decode(errors="replace").split("\0")):
        id_, day, author, message = block.split("\n", 3)
        yield Commit(id_, dt.date.fromisoformat(day), author, message)


def last_removals(git: Git, path: str, mark: re.Pattern[str], ids: set[str]) -> dict[str, set[str]]:
    """The ids that were last taken out of a file, not put in, by the commit that did it."""
    history = ("--full-history", "--no-merges", "--topo-order")
    patches = (*PATCH, "--text", "--format=%x00%H")
    found, unseen = {}, set(ids)
    for block in git.names("log", *history, *patches, "--", *literal([path])):
        commit, *lines = block.split("\n")
        added, removed = (
            {id_ for line in lines if line.startswith(sign) for id_ in mark.findall(line)}
            for sign in "+-"
        )
        gone = unseen & (removed - added)
        if gone:
            found[commit] = gone
        unseen -= added ^ removed
    return found


def additions(git: Git, folder: str) -> Iterator[tuple[str, str, list[str]]]:
    """The commits that added files to a folder, newest first: id, subject and those files."""
    if not git.head():
        return
    order = ("--topo-order", "--format=%x00%H %s")
    # With -c a merge shows only the files that neither parent had.
    added = ("-c", "--relative", "--name-only", "--no-renames", "--diff-filter=A")
    for block in git.names("log", *order, *added, "--", folder):
        title, *paths = block.split("\n")
        commit, _, subject = title.partition(" ")
        yield commit, subject, [path for path in paths if path]


def first_day(git: Git) -> dt.date | None:
    """Of the repository's first commit, if this clone has it."""
    days = git.ask("log", "--max-parents=0", "--format=%as", "HEAD", "--")
    return dt.date.fromisoformat(min(days.split())) if days and not git.is_shallow() else None


def first_additions(git: Git, folders: Collection[str]) -> dict[str, Origin]:
    """The commit that first added each file that these folders have had. Nothing is fetched."""
    order = ("--topo-order", "--format=%x00%H %as %aN")
    added = ("--relative", "--name-only", "--no-renames", "--diff-filter=A")
    found = {}
    for block in git.local.names("log", *order, *added, "--", *literal(folders)):
        title, *paths = block.split("\n")
        commit, day, author = title.split(" ", 2)
        origin = Origin(dt.date.fromisoformat(day), author, commit, first=True)
        found.update(dict.fromkeys(filter(None, paths), origin))
    return found


def first_addition_of(git: Git, blob: str) -> Origin | None:
    """The oldest commit that gave a file this content. Nothing is fetched."""
    options = ("--reverse", "--no-renames", "--no-patch")
    log = git.local.ask("log", *options, "--format=%H %as %aN", f"--find-object={blob}")
    if not log:
        return None
    commit, day, author = log.partition("\n")[0].split(" ", 2)
    return Origin(dt.date.fromisoformat(day), author, commit)


def added_since(git: Git, commit: str, folder: str) -> set[str]:
    options = ("-z", "--relative", "--name-only", "--no-renames", "--diff-filter=A")
    return set(git.names("diff", *options, commit, "HEAD", "--", folder))


def any_message_has(git: Git, text: str, revisions: str) -> bool:
    return bool(git.ask("rev-list", "-F", f"--grep={text}", revisions))


def current_branch(git: Git) -> str:
    """Empty on a detached HEAD."""
    return git.ask("branch", "--show-current") or ""


def recent_changes(git: Git, path: str, most: int) -> list[tuple[str, list[str]]]:
    """The last commits that changed a file, newest first, each with its parents."""
    options = (f"-{most}", "--topo-order", "--format=%H %P")
    rows = map(str.split, (git.ask("log", *options, "--", *literal([path])) or "").splitlines())
    return [(commit, parents) for commit, *parents in rows]


def current_names(git: Git, paths: Collection[str]) -> dict[str, str | None]:
    """Of those that git once had: the present name, or None if the file was deleted."""
    if not paths or not git.folder or not git.head():
        return {}
    moves = _moves(git, "diff", "HEAD")
    wanted = sorted(paths)[:_MOST_PATHS]
    for _ in range(_MOST_STEPS):
        unknown = [path for path in wanted if path not in moves]
        if unknown:
            options = ("--format=%H", "--no-renames", "--diff-filter=D")
            commits = git.run("log", *options, "--", *literal(unknown)).decode().split()
            if commits:
                moves = _moves(git, "show", "--format=", *commits) | moves
        # A new name that is gone as well may have been renamed again.
        new_names = (moves.get(path) for path in wanted)
        wanted = [name for name in new_names if name and not _exists(git, name)]
        if not wanted:
            break
    return {path: _followed(git, path, moves) for path in paths if path in moves}


def _exists(git: Git, path: str) -> bool:
    return (git.root / path).exists()


def _followed(git: Git, path: str, moves: dict[str, str | None]) -> str | None:
    name: str | None = path
    for _ in range(_MOST_STEPS):
        name = moves.get(name or "")
        if name and _exists(git, name):
            return name
    return None


def _moves(git: Git, command: str, *arguments: str) -> dict[str, str | None]:
    options = ("-z", "--relative", "--name-status", "--diff-filter=DR")
    try:
        cells = iter(git.local.names(command, *options, "-M", *arguments))
    except GitError:  # this clone lacks a blob; exact renames need none
        cells = iter(git.names(command, *options, "-M100%", *arguments))
    moves: dict[str, str | None] = {}
    for status in cells:
        old = next(cells)
        moves.setdefault(old, next(cells) if status.strip().startswith("R") else None)
    return moves


class Rewrite(NamedTuple):
    path: str
    old: str  # blob ids
    new: str | None  # None where the file was deleted


def rewrites(
    git: Git, globs: Collection[str], named: Collection[str], head: str, since: str
) -> list[Rewrite]:
    """Newest first, and against every parent of a merge, which may drop either side's lines."""
    # A glob that names a folder stands for what is below it.
    inside = [PurePosixPath(glob.replace("\\", "/").lstrip("/")) for glob in globs]
    paths = [
        f":(glob,icase){path}"
        for glob in inside
        if ".." not in glob.parts
        for path in (glob, glob / "**")
    ]
    paths += literal(named)
    walk = ("--topo-order", "--full-history", "--diff-merges=separate")
    commits = [head, f"^{since}"] if since else [head]
    log = git.local.run("log", *walk, "--format=", *_RAW, *commits, "--", *paths)
    return list(dict.fromkeys(_parsed(log)))


def uncommitted_rewrites(git: Git, paths: Collection[str]) -> list[Rewrite]:
    """The files that may differ from HEAD. `new` means nothing, since git has no such blob yet."""
    if not paths:
        return []
    diff = git.local.run("diff-index", *_RAW, "HEAD", "--", *literal(paths))
    return list(_parsed(diff))


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return git.local.ask("merge-base", "--is-ancestor", commit, of) is not None


def _parsed(raw: bytes) -> Iterator[Rewrite]:
    rows = iter(raw.split(b"\0"))
    for row in rows:
        if row.strip().startswith(b":"):
            mode, _, old, new, _ = row.decode().split()
            path = os.fsdecode(next(rows))
            if mode.startswith(":100"):  # a plain file, not a link or a submodule
                yield Rewrite(path, old, new if new.strip("0") else None)
