"""What a commit changed. A lesson usually arrives in the commit that fixed the mistake."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from curator.store.git.diff import parse_diff
from curator.store.git.run import Git, GitError

_MOST_FILES = 12  # a larger commit says nothing of where a lesson applies
_MOST_CHARACTERS = 3_000  # of a file's removed lines, and of its added ones
_SHOW = (
    "log",
    "--stdin",
    "--no-walk=unsorted",
    "--no-show-signature",
    "--no-renames",
    "--relative",
)
_PATCH = ("-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--dst-prefix=b/")


class FileChange(NamedTuple):
    path: str
    removed: str = ""
    added: str = ""


class Anchor(NamedTuple):
    commit: str
    subject: str
    changes: tuple[FileChange, ...]


def read_anchors(
    git: Git, commits: Collection[str], is_work: Callable[[str], bool]
) -> dict[str, Anchor]:
    """`is_work` tells the files that count from those that only hold lessons."""
    anchors = {}
    for record in _log(git, commits, "--format=%x00%H %s", "--name-only"):
        title, *names = record.decode(errors="replace").split("\n")
        commit, _, subject = title.partition(" ")
        paths = [path for path in names if path and is_work(path)]
        if 0 < len(paths) <= _MOST_FILES:
            anchors[commit] = Anchor(commit, subject, tuple(map(FileChange, paths)))
    try:
        return _with_lines(git, anchors)
    except GitError:  # a blob is missing, which must cost only its own commit's lines
        for commit in anchors:
            with suppress(GitError):
                anchors |= _with_lines(git, {commit: anchors[commit]})
        return anchors


def _with_lines(git: Git, anchors: dict[str, Anchor]) -> dict[str, Anchor]:
    filled = dict(anchors)
    for record in _log(git, anchors, "--format=%x00%H", *_PATCH):
        commit, _, diff = record.partition(b"\n")
        anchor = anchors[commit.decode()]
        hunks = {patch.path: patch.hunks for patch in parse_diff(diff)}
        changes = (
            FileChange(
                path,
                _text([line for hunk in hunks.get(path, ()) for line in hunk.removed_lines]),
                _text([line for hunk in hunks.get(path, ()) for line in hunk.added]),
            )
            for path, _, _ in anchor.changes
        )
        filled[anchor.commit] = anchor._replace(changes=tuple(changes))
    return filled


def _log(git: Git, commits: Collection[str], *options: str) -> list[bytes]:
    if not commits:
        return []
    output = git.run(*_SHOW, *options, stdin="\n".join([*commits, ""]).encode())
    return (b"\n" + output).split(b"\n\0")[1:]


def _text(lines: list[bytes]) -> str:
    return b"\n".join(lines)[:_MOST_CHARACTERS].decode(errors="replace")
