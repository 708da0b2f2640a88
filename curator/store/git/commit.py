"""Commit exactly the planned bytes, leaving the user's staged and unstaged work alone."""

import os
import shutil
from collections.abc import Iterable, Mapping

from curator.errors import CuratorError
from curator.store.git.run import Git, GitError, literal
from curator.store.workspace import Workspace


class CommitRefusedError(CuratorError):
    """A hook, or signing, stopped the commit."""


def commit(workspace: Workspace, files: Mapping[str, bytes | None], message: str) -> None:
    git = workspace.git
    # A private index: if the commit fails there is nothing to unstage. Copying the real one
    # first saves git from hashing every file again.
    index = workspace.private / "index"
    index.with_suffix(".lock").unlink(missing_ok=True)
    index.unlink(missing_ok=True)
    users_index = git.require_ready() / "index"
    if users_index.exists():
        shutil.copy2(users_index, index)
    env = {"GIT_INDEX_FILE": str(index), **git.identity()}
    tree = ["--reset", "HEAD"] if git.head() else ["--empty"]
    git.run("read-tree", *tree, env=env)
    git.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=_listed(files), env=env)
    for path, planned in files.items():
        # What an agent appended meanwhile has not been screened, so it waits for the next run.
        if workspace.read(path) != planned:
            _stage(git, path, planned, env)
    try:
        git.run("commit", "--quiet", "--allow-empty", "--file=-", stdin=message.encode(), env=env)
    except GitError as error:
        raise CommitRefusedError(
            f"{error}\nNothing was changed. Mend what git reports, or use `run --no-commit`."
        ) from error


def sync_index(git: Git, paths: Iterable[str]) -> None:
    """Tell the user's index about the files just committed."""
    if listed := _listed(literal(paths)):
        git.run("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=listed)


def _stage(git: Git, path: str, content: bytes | None, env: Mapping[str, str]) -> None:
    if content is None:
        git.run("update-index", "--force-remove", "--", path, env=env)
        return
    blob = git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content).decode().strip()
    mode = git.run("ls-files", "--stage", "--", *literal([path]), env=env)[:6].decode() or "100644"
    git.run("update-index", "--add", "--cacheinfo", mode, blob, git.prefix + path, env=env)


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
