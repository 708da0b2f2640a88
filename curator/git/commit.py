"""Commit exactly the planned bytes, leaving the user's staged and unstaged work alone."""

import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from curator.errors import CuratorError, TransientError
from curator.git.run import Git, GitError, literal, nul_separated
from curator.git.states import staged_only

_PAUSES = (0, 0.2, 1, 2)  # seconds
_EVERY_PATH = ("ls-files", "-z", "--full-name", "--", ":/")


class CommitRefusedError(CuratorError):
    """A hook, or signing, stopped the commit."""


class IndexLockedError(TransientError):
    """Another git holds the user's index, or a crashed one left its lock behind."""


def require_unlocked(git: Git) -> None:
    """A commit that the index does not hear of would be reverted by the user's next one."""
    if git.folder and (git.folder / "index.lock").exists():
        raise _locked(git)


def _locked(git: Git) -> IndexLockedError:
    return IndexLockedError(
        f"git's index is locked. Wait for the other git to finish or, if none is running, delete "
        f"{git.folder}/index.lock."
    )


def commit(
    git: Git,
    files: Mapping[str, bytes | None],
    message: str,
    index: Path,
    read: Callable[[str], bytes | None],
) -> None:
    """`index` is a file that git may overwrite, and `read` gives what a path holds now."""
    # A private index: if the commit fails there is nothing to unstage. Copying the real one
    # first saves git from hashing every file again.
    index.with_suffix(".lock").unlink(missing_ok=True)
    index.unlink(missing_ok=True)
    users_index = git.require_ready() / "index"
    if users_index.exists():
        shutil.copy2(users_index, index)
    env = {"GIT_INDEX_FILE": str(index), **git.identity()}
    tree = ["--reset", "HEAD"] if git.head() else ["--empty"]
    git.run("read-tree", *tree, env=env)
    git.run(
        "update-index", "--add", "--remove", "-z", "--stdin", stdin=nul_separated(files), env=env
    )
    for path, planned in files.items():
        # What an agent appended meanwhile has not been screened, so it waits for the next run.
        if read(path) != planned:
            _stage(git, path, planned, env)
    try:
        git.run("commit", "--quiet", "--allow-empty", "--file=-", stdin=message.encode(), env=env)
    except GitError as error:
        raise CommitRefusedError(
            f"{error}\nMend what git reports, or use `run --no-commit`."
        ) from error


def sync_index(git: Git, paths: Iterable[str], before: str | None) -> None:
    """Tell the user's index of the commit that followed `before`: our files, and a hook's."""
    ours = set(paths)
    _reset(git, [*literal(ours), *_added_by_hooks(git, ours, before)])


def sync_index_late(git: Git, paths: Iterable[str], replaced: Callable[[str], bytes]) -> None:
    """After a crash, sparing what the user has staged since. `replaced` gives the old text."""
    ours = set(paths)
    theirs = {p for p, _ in staged_only(git, ours, replaced) if git.content(p, ":0") is not None}
    _reset(git, literal(ours - theirs))


def _reset(git: Git, named: list[str]) -> None:
    options = ("--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
    for pause in _PAUSES if named else ():  # an editor's git may hold the index for a moment
        time.sleep(pause)
        with suppress(TransientError):
            git.run("reset", *options, stdin=nul_separated(named))
            return
    if named:
        raise _locked(git)


def take_back(git: Git, before: str | None) -> None:
    """Move the branch back from the commit just made. The index and the files stay as they are."""
    target = ["HEAD", before] if before else ["-d", "HEAD"]
    git.run("update-ref", "-m", "curator: the index was locked", *target)


def _added_by_hooks(git: Git, ours: set[str], before: str | None) -> list[str]:
    """As pathspecs, leaving out those in which the user has staged something else."""
    options = ("-z", "--name-only", "--no-renames", "--no-relative")
    in_commit = git.names("diff-tree", "-r", "--root", "--no-commit-id", *options, "HEAD")
    others = set(in_commit) - {git.prefix + path for path in ours}
    if others:
        staged = ("diff", "--cached", *options, before) if before else _EVERY_PATH
        others -= set(git.names(*staged))
    return [f":(top,literal){path}" for path in others]


def _stage(git: Git, path: str, content: bytes | None, env: Mapping[str, str]) -> None:
    if content is None:
        git.run("update-index", "--force-remove", "--", path, env=env)
        return
    blob = git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content).decode().strip()
    mode = git.run("ls-files", "--stage", "--", *literal([path]), env=env)[:6].decode() or "100644"
    git.run("update-index", "--add", "--cacheinfo", mode, blob, git.prefix + path, env=env)
