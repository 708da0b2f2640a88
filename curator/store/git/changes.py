"""The lines that a commit, a range of commits or uncommitted work changes."""

import stat
from collections.abc import Iterator

from curator.errors import RefusedError
from curator.store.git.diff import Hunk, Patch, parse_diff
from curator.store.git.run import Git, GitError

MOST_BYTES = 1 << 20  # a larger file is data, or was generated
_DIFF = (
    *("diff", "-U0", "--inter-hunk-context=0", "--find-renames", "--relative", "--no-color"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules", "--dst-prefix=b/"),
)


def read_changes(git: Git, revisions: str | None) -> list[Patch]:
    """Of text files. With no revisions: the work tree against HEAD, new files included."""
    if not git.folder:
        raise RefusedError(f"{git.root} is not in a git repository, so it has no diff.")
    if not revisions:
        return [*_diff(git, git.head() or _empty_tree(git)), *_new_files(git)]
    try:
        return _diff(git, revisions) if ".." in revisions else _diff(git, *_ends(git, revisions))
    except GitError:
        raise RefusedError(
            f"`{revisions}` is not a commit or a range that this clone has. Give one such as "
            "`main...HEAD`; a shallow clone needs `git fetch --unshallow` first.",
            field="revisions",
        ) from None


def _ends(git: Git, revision: str) -> tuple[str, str]:
    """A commit's first parent, and the commit."""
    found = git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = found.decode().strip()
    if git.ask("rev-parse", "--verify", "--quiet", f"{commit}^") or git.is_shallow():
        return f"{commit}^", commit  # where history is cut off, git will say so
    return _empty_tree(git), commit


def _empty_tree(git: Git) -> str:
    return git.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def _diff(git: Git, *revisions: str) -> list[Patch]:
    return list(parse_diff(git.run(*_DIFF, "--end-of-options", *revisions, "--")))


def _new_files(git: Git) -> Iterator[Patch]:
    for path in git.names("ls-files", "-z", "--others", "--exclude-standard"):
        file = git.root / path
        try:
            status = file.lstat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > MOST_BYTES:
                continue
            content = file.read_bytes()
        except OSError:  # gone already, or not ours to read
            continue
        if content and b"\0" not in content:
            yield Patch(path=path, hunks=[Hunk(0, 0, content.removesuffix(b"\n").split(b"\n"))])
