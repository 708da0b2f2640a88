"""The files of the work tree, and the other work trees, as git knows them."""

from collections.abc import Iterable
from pathlib import Path

from curator.store.git.run import Git


def files_ending_in(git: Git, suffixes: Iterable[str]) -> list[str]:
    """Tracked or not, but neither ignored nor in a submodule. Some may have been deleted."""
    wanted = [f":(icase)*{suffix}" for suffix in suffixes]
    listed = git.names(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *wanted
    )
    return sorted(set(listed))


def worktree_folders(git: Git) -> list[Path]:
    """The workspace's folder in each of the repository's work trees."""
    listed = (git.ask("worktree", "list", "--porcelain") or "").split("\n")
    trees = [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]
    return [Path(tree, git.prefix) for tree in trees]
