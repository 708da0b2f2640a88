"""What became of files that are no longer there."""

from collections.abc import Collection

from curator.store.git.run import Git, GitError, literal

_MOST_PATHS = 500
_MOST_STEPS = 10


def current_names(git: Git, paths: Collection[str]) -> dict[str, str | None]:
    """Of those that git once had: the present name, or None if the file was deleted."""
    if not paths or not git.folder or not git.head():
        return {}
    moves = _moves(git, "diff", "HEAD")
    wanted = sorted(paths)[:_MOST_PATHS]
    for _ in range(_MOST_STEPS):
        unknown = [path for path in wanted if path not in moves]
        if unknown:
            options = ("--format=%H", "--no-renames", "--diff-filter=D", "--no-show-signature")
            commits = git.run("log", *options, "--", *literal(unknown)).decode().split()
            if commits:
                moves = _moves(git, "show", "--format=", "--no-show-signature", *commits) | moves
        # A new name that is gone as well may have been renamed again.
        new_names = (moves.get(path) for path in wanted)
        wanted = [name for name in new_names if name and not _exists(git, name)]
        if not wanted:
            break
    return {path: _followed(git, path, moves) for path in paths if path in moves}


def _exists(git: Git, path: str) -> bool:
    return (git.root / path).exists()


def _followed(git: Git, path: str, moves: dict[str, str | None]) -> str | None:
    name: str | None = path
    for _ in range(_MOST_STEPS):
        name = moves.get(name or "")
        if name and _exists(git, name):
            return name
    return None


def _moves(git: Git, command: str, *arguments: str) -> dict[str, str | None]:
    options = ("-z", "--relative", "--name-status", "--diff-filter=DR")
    try:
        cells = iter(git.local.names(command, *options, "-M", *arguments))
    except GitError:  # this clone lacks a blob; exact renames need none
        cells = iter(git.names(command, *options, "-M100%", *arguments))
    moves: dict[str, str | None] = {}
    for status in cells:
        old = next(cells)
        moves.setdefault(old, next(cells) if status.strip().startswith("R") else None)
    return moves
