"""The lines that a commit, a range or uncommitted work changes, read from git's patches."""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from curator.errors import RefusedError
from curator.git.run import Git, GitError

_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? ")
MOST_BYTES = 1 << 20  # a larger file is data, or was generated
# What `parse_diff` reads: no line of context, whatever a person has configured.
PATCH = (
    *("-p", "-U0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"),
    *("--relative", "--src-prefix=a/", "--dst-prefix=b/"),
)
_DIFF = ("diff", *PATCH, "--find-renames", "--ignore-submodules")
_MOST_FILES = 12  # a larger commit says nothing of where a lesson applies
_MOST_FILES_READ, _COMMITS_AT_ONCE = 100, 25
_MOST_CHARACTERS = 3_000  # of a file's removed lines, and of its added ones
_SHOW = ("log", "--stdin", "--no-walk=unsorted", "--no-renames", "--relative")


@dataclass
class Hunk:
    start: int  # the index of the first old line that it replaces, or goes before
    removed: int
    added: list[bytes] = field(default_factory=list)
    removed_lines: list[bytes] = field(default_factory=list)


@dataclass
class Patch:
    """One file's changes. `old` and `new` are blob ids, all zeros where there is no file."""

    old: bytes = b""
    new: bytes = b""
    path: str = ""
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def adds_file(self) -> bool:
        return not self.old.strip(b"0")

    @property
    def deletes_file(self) -> bool:
        return not self.new.strip(b"0")

    @property
    def added(self) -> list[bytes]:
        return [line for hunk in self.hunks for line in hunk.added]

    @property
    def removed(self) -> list[bytes]:
        return [line for hunk in self.hunks for line in hunk.removed_lines]

    def added_numbers(self) -> Iterator[int]:
        """Of the added lines in the new file, from 1."""
        shift = 1  # with how far earlier hunks have moved the lines
        for hunk in self.hunks:
            yield from range(hunk.start + shift, hunk.start + shift + len(hunk.added))
            shift += len(hunk.added) - hunk.removed


def parse_diff(diff: bytes) -> Iterator[Patch]:
    """The files whose lines changed."""
    for block in (b"\n" + diff).split(b"\ndiff --git ")[1:]:
        patch = Patch()
        for line in block.split(b"\n"):
            if header := _HUNK.match(line):
                number, removed = int(header[1]), int(header[2] or 1)
                # git numbers the first line removed or, if none is, the line before the gap.
                patch.hunks.append(Hunk(number - 1 if removed else number, removed))
            elif not patch.hunks:
                _read_heading(line, patch)
            elif line.startswith(b"+"):
                patch.hunks[-1].added.append(line[1:])
            elif line.startswith(b"-"):
                patch.hunks[-1].removed_lines.append(line[1:])
        if patch.hunks:
            yield patch


def _read_heading(line: bytes, patch: Patch) -> None:
    if line.startswith(b"index "):
        patch.old, _, patch.new = line.split()[1].partition(b"..")
    elif line.startswith(b"+++ b/"):
        patch.path = os.fsdecode(line.removeprefix(b"+++ b/").rstrip(b"\t"))
    elif line.startswith(b'+++ "b/'):  # a name with a quote or a control character
        quoted = line.removeprefix(b'+++ "b/').rstrip(b"\t")[:-1]
        patch.path = os.fsdecode(quoted.decode("unicode_escape").encode("latin-1"))


def read_changes(git: Git, revisions: str | None) -> list[Patch]:
    """Of text files. With no revisions: the work tree against HEAD, new files included."""
    git.require_repository()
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


class FileChange(NamedTuple):
    path: str
    removed: str = ""
    added: str = ""


class Anchor(NamedTuple):
    """A commit that brought a lesson, with the work that it did besides."""

    commit: str
    subject: str
    changes: tuple[FileChange, ...]


def read_anchors(
    git: Git, commits: Collection[str], is_work: Callable[[str], bool]
) -> dict[str, Anchor]:
    """`is_work` tells the files that count from those that only hold lessons."""
    anchors = {}
    for block in _log(git, commits, "--format=%x00%H %s", "--name-only"):
        title, *names = block.decode(errors="replace").split("\n")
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
    for block in _log(git, anchors, "--format=%x00%H", *PATCH):
        commit, _, diff = block.partition(b"\n")
        anchor = anchors[commit.decode()]
        changed = {p.path: (_text(p.removed), _text(p.added)) for p in parse_diff(diff)}
        changes = (FileChange(path, *changed.get(path, ())) for path, _, _ in anchor.changes)
        filled[anchor.commit] = anchor._replace(changes=tuple(changes))
    return filled


class Commit(NamedTuple):
    id: str
    subject: str
    patches: list[Patch]


def read_commits(
    git: Git, commits: Collection[str], is_work: Callable[[str], bool]
) -> dict[str, Commit]:
    """With all their lines. Sweeping commits are left out, and those that this clone lacks."""
    small = []
    with suppress(GitError):
        for block in _log(git, set(commits) - git.shallow_roots(), "--format=%x00%H", "--raw"):
            if block.count(b"\n:") <= _MOST_FILES_READ:
                small.append(block.split()[0].decode())
    found = {}
    for first in range(0, len(small), _COMMITS_AT_ONCE):
        batch = small[first : first + _COMMITS_AT_ONCE]
        with suppress(GitError):
            for block in _log(git, batch, "--format=%x00%H %s", *PATCH, "--find-renames"):
                title, _, diff = block.partition(b"\n")
                id_, _, subject = title.decode(errors="replace").partition(" ")
                patches = [p for p in parse_diff(diff) if p.path and is_work(p.path)]
                found[id_] = Commit(id_, subject, patches)
    return found


def _log(git: Git, commits: Collection[str], *options: str) -> list[bytes]:
    if not commits:
        return []
    output = git.run(*_SHOW, *options, stdin="\n".join([*commits, ""]).encode())
    return (b"\n" + output).split(b"\n\0")[1:]


def _text(lines: list[bytes]) -> str:
    return b"\n".join(lines)[:_MOST_CHARACTERS].decode(errors="replace")
