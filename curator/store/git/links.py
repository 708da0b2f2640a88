"""Symbolic links that git checked out as text, as it does with `core.symlinks=false`."""

from curator.store.git.run import Git, literal


def is_link(git: Git, path: str) -> bool:
    listed = git.ask("ls-files", "--stage", "--", *literal([path]))
    return bool(listed and listed.startswith("120000 "))
