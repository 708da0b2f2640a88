"""When, and from whom, each line of a file first came.

Blame would re-date a line for a typo fix or a formatter, so the file's diffs are replayed,
and an added line that mostly repeats removed text keeps that text's origin.
"""

import datetime as dt
import os
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from curator.git.diff import PATCH, Patch, parse_diff
from curator.git.objects import files_at
from curator.git.run import Git, GitError, literal

_WORD = re.compile(r"[^\W_]+")
_DIFF = (*PATCH, "-M", "--full-index", "--text")
_FOLLOWED_FILES = 40  # following renames costs a walk of the history for each file
_NAMED_FILES = 500  # more would not fit on a command line, so their folders are named
_SHINGLE = 8


class Origin(NamedTuple):
    day: dt.date
    author: str
    commit: str | None  # None while it is uncommitted
    first: bool = False  # the file came with this commit


class LineHistory(NamedTuple):
    present: dict[str, list[Origin]]  # for each line of each file
    by_text: dict[bytes, Origin]  # of every line that the files ever had, stripped


_Line = tuple[bytes, Origin]


def line_origins(git: Git, paths: Sequence[str], today: dt.date) -> dict[str, list[Origin]]:
    """An origin for each line of each file that git has."""
    return line_history(git, paths, today).present


def line_history(
    git: Git, paths: Sequence[str], today: dt.date, follow_copies: bool = True
) -> LineHistory:
    """Without `follow_copies`, only renamed files are traced to earlier names, which is quicker."""
    if not paths or not git.head():
        return LineHistory({}, {})
    git.require_version()
    names = _folders(paths)
    if len(paths) < _NAMED_FILES:
        followed = paths if follow_copies else _maybe_renamed(git, paths)
        names = literal({*paths, *_earlier_names(git, followed)})
    replay = _replayed(git, names)
    blobs = {path: blob.encode() for path, blob in files_at(git, "HEAD", *_folders(paths)).items()}
    uncommitted = git.run("diff", "HEAD", *_DIFF, "--", *names)
    for patch in replay.add(Origin(today, git.author, None), uncommitted, merge=False):
        blobs[patch.path] = patch.new
    present = {
        path: [origin for _, origin in replay.files[blobs[path]]]
        for path in paths
        if replay.files.get(blobs.get(path, b""))
    }
    return LineHistory(present, replay.latest)


def past_origins(git: Git, paths: Sequence[str], blobs: Collection[str]) -> dict[str, list[Origin]]:
    """By blob id, for past versions of these files. None if the clone would have to fetch."""
    try:
        few = len(paths) < _NAMED_FILES
        names = literal({*paths, *_earlier_names(git, paths)}) if few else _folders(paths)
        files = _replayed(git.local, names).files
    except GitError:
        return {}
    return {blob: [origin for _, origin in files.get(blob.encode(), ())] for blob in blobs}


def _replayed(git: Git, names: Sequence[str]) -> "_Replay":
    log = git.run(
        *("log", "--reverse", "--topo-order", "--full-history"),
        *("--diff-merges=first-parent", "--format=%x00%H %as %P%x09%aN"),
        *(*_DIFF, "--", *names),
    )
    replay = _Replay()
    for block in (b"\n" + log).split(b"\n\0")[1:]:
        header, _, diff = block.partition(b"\n")
        ids, _, author = header.decode(errors="replace").partition("\t")
        commit, day, *parents = ids.split()
        replay.add(Origin(dt.date.fromisoformat(day), author, commit), diff, len(parents) > 1)
    return replay


def _folders(paths: Sequence[str]) -> list[str]:
    return sorted({path.partition("/")[0] for path in paths})


def _maybe_renamed(git: Git, paths: Sequence[str]) -> list[str]:
    """Those that came in a commit that also deleted a file."""
    options = ("--full-diff", "--diff-filter=AD", "--no-renames", "--name-status", "--relative")
    log = git.run("log", "--format=%x00", *options, "--", *literal(paths))
    added = {
        os.fsdecode(line.removeprefix(b"A\t"))
        for commit in log.split(b"\0")
        if b"\nD\t" in commit
        for line in commit.split(b"\n")
    }
    return [path for path in paths if path in added]


def _earlier_names(git: Git, paths: Sequence[str]) -> Iterator[str]:
    # To find where a file came from, git reads other files, which this clone may lack and must
    # not fetch. An exact rename it can see without them.
    options = ("-z", "--follow", "--name-only", "--relative", "--format=")
    for path in paths[:_FOLLOWED_FILES]:
        for similarity in ("-M50%", "-M100%"):
            with suppress(GitError):
                yield from git.local.names("log", *options, similarity, "--", *literal([path]))
                break


class _Replay:
    def __init__(self) -> None:
        self.files: dict[bytes, list[_Line]] = {}  # by blob id, so branches and renames just work
        # By a line's letters. Each copy of a repeated line keeps its own origin when it comes back.
        self.removed: dict[str, deque[Origin]] = defaultdict(deque)
        self.just_removed: set[str] = set()
        self.latest: dict[bytes, Origin] = {}

    def add(self, origin: Origin, diff: bytes, merge: bool) -> list[Patch]:
        patches = list(parse_diff(diff))
        replaced: dict[str, Origin] = {}
        self.just_removed = set()
        for patch in patches:
            old = self.files.get(patch.old, [])
            for hunk in patch.hunks:
                for text, source in old[hunk.start : hunk.start + hunk.removed]:
                    letters = _letters(text)
                    if not merge or letters not in self.removed:  # else its branch removed it
                        self.removed[letters].append(source)
                    self.just_removed.add(letters)
                    replaced.update(dict.fromkeys(_shingles(letters), source))
        for patch in patches:
            if patch.new in self.files or patch.deletes_file:
                continue
            old = self.files.get(patch.old, [])
            own = origin._replace(first=patch.adds_file)
            lines: list[_Line] = []
            position = 0
            for hunk in patch.hunks:
                lines += old[position : hunk.start]
                lines += [(text, self._origin(text, own, replaced, merge)) for text in hunk.added]
                position = hunk.start + hunk.removed
            self.files[patch.new] = lines + old[position:]
        return patches

    def _origin(self, text: bytes, own: Origin, replaced: dict[str, Origin], merge: bool) -> Origin:
        key, letters = text.strip(), _letters(text) if self.removed else ""
        known = self.latest.get(key) if merge else None
        if not merge and self.removed.get(letters):
            known = self.removed[letters].popleft()
        # One copy more than was removed is a new line, not an edit.
        if not known and replaced and (merge or letters not in self.just_removed):
            shingles = _shingles(letters)
            votes = Counter(replaced[shingle] for shingle in shingles if shingle in replaced)
            if votes.total() * 2 > len(shingles):
                known = votes.most_common(1)[0][0]
        self.latest[key] = known or own
        return known or own


def _letters(line: bytes) -> str:
    return "".join(_WORD.findall(line.decode(errors="replace").lower()))


def _shingles(letters: str) -> list[str]:
    return [letters[i : i + _SHINGLE] for i in range(max(len(letters) - _SHINGLE + 1, 1))]
