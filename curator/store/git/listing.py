"""The files of the work tree, as git knows them."""

from collections.abc import Iterable

from curator.store.git.run import Git


def files_ending_in(git: Git, suffixes: Iterable[str]) -> list[str]:
    """Tracked or not, but neither ignored nor in a submodule. Some may have been deleted."""
    wanted = [f":(icase)*{suffix}" for suffix in suffixes]
    listed = git.names(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *wanted
    )
    return sorted(set(listed))
