"""The folders that are this repository's, and those where agents keep their own files."""

import os
from pathlib import Path

from curator.git.run import Git, worktree_folders


class Repository:
    """A checkout and its worktrees."""

    def __init__(self, root: Path) -> None:
        folders = [root, *worktree_folders(Git(root))]
        self.folders = list(dict.fromkeys(folder.resolve() for folder in folders))

    def holds(self, folder: str) -> bool:
        """Whether work in that folder is work here. In a repository within this one, it is not."""
        if not Path(folder).is_absolute() or "\0" in folder:
            return False
        path = Path(os.path.realpath(folder))
        for each in (path, *path.parents):
            if each in self.folders:
                return True
            if os.path.lexists(each / ".git"):
                break
        return False


def agent_home(variable: str, usual: str) -> Path:
    """The folder that the variable names, or else the usual one in the person's home."""
    return Path(os.environ.get(variable) or Path.home() / usual)
