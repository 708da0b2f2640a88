"""Past versions of files, as far as this clone has them."""

from collections.abc import Collection, Iterator
from functools import cached_property

from curator.store.git.run import Git, GitError, literal

_AT_ONCE = 50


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
            contents = read_blobs(local, [id_ for id_, _ in batch])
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
        return read_blobs(self._git, here) if here else {}

    @cached_property
    def _present(self) -> set[str]:
        options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return set(self._git.run("cat-file", *options).decode().split())


def read_blobs(git: Git, ids: Collection[str]) -> dict[str, bytes]:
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
