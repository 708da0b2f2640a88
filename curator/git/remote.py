"""The nightly branch: fetched, checked out apart from the user's work, merged and pushed."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from curator.errors import CuratorError, RefusedError, TransientError
from curator.git.merge import unmerged
from curator.git.run import Git, GitError
from curator.store.workspace import Workspace

REMOTE = "origin"
# GitHub's words to a token that may not change workflows, such as the nightly job's own.
_WORKFLOW_REFUSAL = "to create or update workflow"


def default_branch(git: Git) -> str:
    if git.ask("remote", "get-url", REMOTE) is None:
        raise RefusedError(f"There is no remote `{REMOTE}`. Add one with `git remote add`.")
    first = git.run("ls-remote", "--symref", REMOTE, "HEAD").decode().partition("\t")[0]
    if not first.startswith("ref: refs/heads/"):
        raise RefusedError(f"`{REMOTE}` has no default branch yet. Push one first.")
    return first.removeprefix("ref: refs/heads/")


def fetch(git: Git, branch: str) -> str | None:
    """The branch's newest commit, with all its history; None if there is no such branch."""
    if not git.run("ls-remote", REMOTE, f"refs/heads/{branch}"):
        return None
    tracking = f"refs/remotes/{REMOTE}/{branch}"
    deepen = ["--unshallow"] if git.is_shallow() else []
    git.run("fetch", "--quiet", *deepen, REMOTE, f"+refs/heads/{branch}:{tracking}")
    return git.ask("rev-parse", tracking)


@contextmanager
def checked_out(workspace: Workspace, commit: str) -> Iterator[Workspace]:
    git, folder = workspace.git, Path(tempfile.mkdtemp(prefix="curator-")).resolve()
    try:
        git.run("worktree", "add", "--quiet", "--detach", str(folder), commit)
        apart = Workspace(folder / git.prefix)
        apart.cache = workspace.cache
        yield apart
    finally:
        git.ask("worktree", "remove", "--force", str(folder))
        shutil.rmtree(folder, ignore_errors=True)


def merge(git: Git, commit: str, settle: Callable[[], None]) -> bool:
    """Merge the default branch in; True if any file had to be settled."""
    identity = git.identity()
    options = ("--quiet", "--no-edit", "--no-verify", "--no-ff", "-Xno-renames")
    try:
        git.run("merge", *options, "-m", "Merge the default branch", commit, env=identity)
    except GitError:
        if not unmerged(git):
            raise
    else:
        return False
    settle()
    git.run("commit", "--quiet", "--no-edit", "--no-verify", "--cleanup=strip", env=identity)
    return True


def push(git: Git, branch: str, replacing: str | None) -> None:
    """Push HEAD. With `replacing`, overwrite that commit and no other."""
    lease = [f"--force-with-lease=refs/heads/{branch}:{replacing}"] if replacing else []
    try:
        git.run("push", "--quiet", *lease, REMOTE, f"HEAD:refs/heads/{branch}")
    except GitError as error:
        overtaken = any(s in str(error) for s in ("fetch first", "non-fast-forward", "stale info"))
        if overtaken:
            raise TransientError(str(error)) from error
        if _WORKFLOW_REFUSAL in str(error):
            raise CuratorError(
                f"{error}\nThe push carries changes to .github/workflows from the default branch, "
                f"and this token may not push those. Merge the default branch into `{branch}` "
                "yourself, or use a token that may write workflows. Then run this again."
            ) from error
        raise CuratorError(str(error)) from error
