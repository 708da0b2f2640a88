"""The files of past commits and their text, as far as this clone has them."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from curator.git.run import Git, GitError, literal

_AT_ONCE = 50
_LARGEST_FILE = 2 << 20  # a larger one is data, or was generated
_BYTES_AT_ONCE = 16 << 20
_NO_BLOB = ("000000", "160000")  # the modes of a deleted file and of a submodule


def versions(git: Git, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each content that these files or folders have had, with its path, newest first.

    Nothing is fetched: what a partial or damaged clone lacks is left out.
    """
    if not git.folder or not git.head():
        return
    local = git.local
    options = ("--objects", "--full-history", "--missing=allow-any")
    listed = local.ask("rev-list", *options, "HEAD", "--", *literal(paths))
    if listed is None:  # older trees are missing too
        listed = local.ask("rev-list", *options, "--no-walk", "HEAD", "--", *literal(paths)) or ""
    rows = [row.partition(" ") for row in listed.split("\n")]
    named = [(id_, path.removeprefix(git.prefix)) for id_, _, path in rows if path]
    for first in range(0, len(named), _AT_ONCE):
        batch = named[first : first + _AT_ONCE]
        try:
            contents = _read_blobs(local, [id_ for id_, _ in batch])
        except GitError:
            continue
        yield from ((path, contents[id_]) for id_, path in batch if id_ in contents)


class Blobs:
    """Contents by blob id. What a partial clone lacks is left out, and never fetched."""

    def __init__(self, git: Git) -> None:
        self._git = git.local

    @cached_property
    def _is_partial(self) -> bool:
        return self._git.is_partial()

    def read(self, ids: Collection[str]) -> dict[str, bytes]:
        # Asked for one that it cannot fetch, git gives up on the rest too.
        here = [id_ for id_ in ids if not self._is_partial or id_ in self._present]
        return _read_blobs(self._git, here) if here else {}

    @cached_property
    def _present(self) -> set[str]:
        options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return set(self._git.run("cat-file", *options).decode().split())


def _read_blobs(git: Git, ids: Collection[str]) -> dict[str, bytes]:
    """By id, in one call. An id that names no blob is left out."""
    output = git.run("cat-file", "--batch", stdin="".join(f"{id_}\n" for id_ in ids).encode())
    contents, at = {}, 0
    for id_ in ids:
        start = output.index(b"\n", at) + 1
        _, kind, *size = output[at:start].split()
        at = start + int(size[0]) + 1 if size else start
        if kind == b"blob":
            contents[id_] = output[start : at - 1]
    return contents


def files_at(git: Git, commit: str, *folders: str) -> dict[str, str]:
    """Each file's blob, by its path. With `folders`, only those in them."""
    rows = (row.partition("\t") for row in git.names("ls-tree", "-r", "-z", commit, "--", *folders))
    return {path: about.split()[2] for about, _, path in rows if not about.startswith(_NO_BLOB)}


def deleted_since(git: Git, commit: str) -> set[str]:
    """The commit's files that the work tree has lost. A sparse checkout has lost none."""
    paths = git.names("diff-index", "-z", "--relative", "--name-only", "--diff-filter=D", commit)
    return {path for path in paths if not os.path.lexists(git.root / path)}


def steps(git: Git, start: str, commits: Sequence[str]) -> dict[str, dict[str, str | None]]:
    """For each commit, the blobs that differ from the one before it in the list, by path."""
    pairs = "".join(f"{new} {old}\n" for old, new in zip([start, *commits], commits, strict=False))
    options = ("--stdin", "--always", "-r", "-z", "--raw", "--no-renames", "--relative")
    output = git.run("diff-tree", *options, stdin=pairs.encode())
    cells = map(os.fsdecode, filter(None, output.split(b"\0")))
    found: dict[str, dict[str, str | None]] = {}
    changes: dict[str, str | None] = {}
    for cell in cells:
        if cell.startswith(":"):
            _, mode, _, blob, _ = cell.split()
            changes[next(cells)] = None if mode in _NO_BLOB else blob
        else:
            changes = found[cell.strip()] = {}
    return found


def texts(git: Git, blobs: Collection[str]) -> Iterator[tuple[str, bytes | None]]:
    """Each blob that is text, with its content; None if the clone lacks it."""
    if not blobs:
        return
    asked = "".join(f"{blob}\n" for blob in blobs).encode()
    answers = git.run("cat-file", "--batch-check=%(objectsize)", stdin=asked).splitlines()
    sizes = {blob: int(size) for blob, size in zip(blobs, answers, strict=True) if size.isdigit()}
    yield from ((blob, None) for blob in blobs if blob not in sizes)
    for batch in _batches(sizes):
        for blob, content in _read_blobs(git, batch).items():
            if b"\0" not in content[:8_000]:  # git's own test for a binary file
                yield blob, content


def _batches(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """So that a large repository is never in memory at once."""
    batch: list[str] = []
    total = 0
    for blob, size in sizes.items():
        if size <= _LARGEST_FILE:
            batch.append(blob)
            total += size
        if total >= _BYTES_AT_ONCE:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
