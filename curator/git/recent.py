"""What has been written in the work tree since a moment, whether or not it was committed."""

from curator.git.run import Git

_MOST_COMMITS = 200


def commit_before(git: Git, head: str, time: float) -> str:
    """The newest commit that was not written here since `time`, when HEAD was `head`.

    What a checkout, a pull or a merge brought in is at or below it. Empty if there is none.
    """
    options = ("--first-parent", "--format=%H %at %P")
    for row in (git.ask("log", *options, f"-{_MOST_COMMITS}", "HEAD", "--") or "").splitlines():
        commit, written, *parents = row.split()
        if commit == head or int(written) < int(time) or len(parents) > 1:
            return commit
    return head


def changed_since(git: Git, commit: str) -> list[str]:
    """The files that differ from the commit, deleted and untracked ones too, but no ignored one."""
    untracked = ("ls-files", "-z", "--others", "--exclude-standard")
    if not commit:
        return git.names(*untracked, "--cached")
    return git.names("diff-index", "-z", "--relative", "--name-only", commit, "--") + git.names(
        *untracked
    )


def is_merging(git: Git) -> bool:
    """Then the work tree holds other people's lines that no commit here has yet."""
    marks = ("MERGE_HEAD", "CHERRY_PICK_HEAD")
    return git.is_rebasing() or any(git.folder and (git.folder / mark).exists() for mark in marks)
