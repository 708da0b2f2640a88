"""Past versions of files, as far as this clone has them."""

from collections.abc import Collection, Iterator

from curator.store.git.run import Git, GitError, literal

_AT_ONCE = 50


def versions(git: Git, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each content that these files or folders have had, with its path, newest first.

    Nothing is fetched: what a partial or damaged clone lacks is left out.
    """
    if not git.folder or not git.head():
        return
    local = Git(git.root, offline=True)
    options = ("--objects", "--full-history", "--missing=allow-any")
    listed = local.ask("rev-list", *options, "HEAD", "--", *literal(paths))
    if listed is None:  # older trees are missing too
        listed = local.ask("rev-list", *options, "--no-walk", "HEAD", "--", *literal(paths)) or ""
    rows = [row.partition(" ") for row in listed.split("\n")]
    named = [(id_, path.removeprefix(git.prefix)) for id_, _, path in rows if path]
    for first in range(0, len(named), _AT_ONCE):
        batch = named[first : first + _AT_ONCE]
        try:
            output = local.run(
                "cat-file", "--batch", stdin="".join(f"{id_}\n" for id_, _ in batch).encode()
            )
        except GitError:
            continue
        at = 0
        for _, path in batch:
            start = output.index(b"\n", at) + 1
            _, kind, *size = output[at:start].split()
            at = start + int(size[0]) + 1 if size else start
            if kind == b"blob":
                yield path, output[start : at - 1]
