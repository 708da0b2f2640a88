"""Each time that a commit replaced or deleted a file. Nothing is fetched."""

import os
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from curator.store.git.run import Git, literal

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=MDT")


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
    walk = ("--topo-order", "--full-history", "--diff-merges=separate", "--no-show-signature")
    commits = [head, f"^{since}"] if since else [head]
    log = git.local.run("log", *walk, "--no-follow", "--format=", *_RAW, *commits, "--", *paths)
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
