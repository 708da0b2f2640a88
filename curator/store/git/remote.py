"""The nightly branch: fetched, checked out apart from the user's work, merged and pushed."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError, RefusedError, TransientError
from curator.store import cold
from curator.store.git.run import Git, GitError, literal
from curator.store.workspace import Workspace

REMOTE = "origin"
# GitHub's words to a token that may not change workflows, such as the nightly job's own.
_WORKFLOW_REFUSAL = "to create or update workflow"


class Clash(NamedTuple):
    """A file that both sides of a merge changed."""

    path: str
    base: bytes | None
    branch: bytes | None
    default: bytes | None
    merged: bytes  # with the default branch's lines wherever the two collide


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


def merge(workspace: Workspace, commit: str, settle: Callable[[Clash], bytes | None]) -> bool:
    """Merge the default branch in; True if any file had to be settled."""
    git, identity = workspace.git, workspace.git.identity()
    options = ("--quiet", "--no-edit", "--no-verify", "--no-ff", "-Xno-renames")
    try:
        git.run("merge", *options, "-m", "Merge the default branch", commit, env=identity)
    except GitError:
        paths = git.names("diff", "-z", "--name-only", "--diff-filter=U")
        if not paths:
            raise
    else:
        return False
    for path in paths:
        inside = path.removeprefix(git.prefix) if path.startswith(git.prefix) else f"/{path}"
        clash = _clash(git, inside)
        content = settle(clash)
        if cold.holds_records(inside) and clash.branch and clash.default:  # keep both
            further = cold.further_name(inside, clash.branch)
            workspace.locate(further).write_bytes(clash.branch)
            git.run("add", "--force", "--", *literal([further]))
        if content is None:
            git.run("rm", "--quiet", "--force", "--", *literal([inside]))
        else:
            workspace.locate(inside).write_bytes(content)
            git.run("add", "--force", "--", *literal([inside]))
    git.run("commit", "--quiet", "--no-edit", "--no-verify", "--cleanup=strip", env=identity)
    return True


def _clash(git: Git, path: str) -> Clash:
    base, branch, default = (git.content(path, f":{stage}") for stage in (1, 2, 3))
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("branch", "base", "default")]
        for file, content in zip(files, (branch, base, default), strict=True):
            file.write_bytes((content or b"").replace(b"\0", b""))
        merged = git.run("merge-file", "--stdout", "--theirs", *map(str, files))
    return Clash(path, base, branch, default, merged)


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
