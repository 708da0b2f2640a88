"""The nightly branch: fetched, checked out apart from the user's work, merged and pushed."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from curator.errors import CuratorError, RefusedError, TransientError
from curator.git.merge import unmerged
from curator.git.run import Git, GitError

_REMOTE = "origin"
# GitHub's words to a token that may not change workflows, such as the nightly job's own.
_WORKFLOW_REFUSAL = "to create or update workflow"
# The summary of a ref that git itself would not push, because the branch has moved meanwhile.
_OVERTAKEN = "[rejected]"


def address(git: Git) -> str:
    found = git.ask("remote", "get-url", _REMOTE)
    if found is None:
        raise RefusedError(f"There is no remote `{_REMOTE}`. Add one with `git remote add`.")
    return found


def default_branch(git: Git) -> str:
    address(git)
    first = git.run("ls-remote", "--symref", _REMOTE, "HEAD").decode().partition("\t")[0]
    if not first.startswith("ref: refs/heads/"):
        raise RefusedError(f"`{_REMOTE}` has no default branch yet. Push one first.")
    return first.removeprefix("ref: refs/heads/")


def fetch(git: Git, branch: str) -> str | None:
    """The branch's newest commit, with all its history; None if there is no such branch."""
    if not git.run("ls-remote", _REMOTE, f"refs/heads/{branch}"):
        return None
    tracking = f"refs/remotes/{_REMOTE}/{branch}"
    deepen = ["--unshallow"] if git.is_shallow() else []
    git.run("fetch", "--quiet", *deepen, _REMOTE, f"+refs/heads/{branch}:{tracking}")
    return git.ask("rev-parse", tracking)


@contextmanager
def checked_out(git: Git, commit: str) -> Iterator[Path]:
    """The workspace's folder in a temporary work tree."""
    folder = Path(tempfile.mkdtemp(prefix="curator-")).resolve()
    try:
        git.run("worktree", "add", "--quiet", "--detach", str(folder), commit)
        yield folder / git.prefix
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
        git.run("push", "--porcelain", *lease, _REMOTE, f"HEAD:refs/heads/{branch}")
    except GitError as error:
        # A refused ref's line is `!`, the refspec and a summary, with tabs between them.
        rows = (line.split("\t", 2) for line in error.output.splitlines())
        summary = next((row[-1] for row in rows if row[0] == "!"), "")
        message = f"{error}\n{branch}: {summary}" if summary else str(error)
        if summary.startswith(_OVERTAKEN):
            raise TransientError(message) from error
        if _WORKFLOW_REFUSAL in message:  # a server gives its reason in prose alone
            message += (
                "\nThe push carries changes to .github/workflows from the default branch, "
                f"and this token may not push those. Merge the default branch into `{branch}` "
                "yourself, or use a token that may write workflows. Then run this again."
            )
        raise CuratorError(message) from error
