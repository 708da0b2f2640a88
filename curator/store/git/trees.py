"""The files of commits, and their text. Each question takes a few calls, however large."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence

from curator.store.git.blobs import read_blobs
from curator.store.git.run import Git

_LARGEST_FILE = 2 << 20  # a larger one is data, or was generated
_BYTES_AT_ONCE = 16 << 20
_NO_BLOB = ("000000", "160000")  # the modes of a deleted file and of a submodule


def files_at(git: Git, commit: str) -> dict[str, str]:
    """Each file's blob, by its path."""
    rows = (row.partition("\t") for row in git.names("ls-tree", "-r", "-z", commit))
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
        for blob, content in read_blobs(git, batch).items():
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
