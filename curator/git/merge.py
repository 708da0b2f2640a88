"""The three versions of each file that a merge, rebase, cherry-pick or squash has stopped on."""

import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from curator.git.objects import files_at
from curator.git.run import Git, GitError, literal

_MARKER = re.compile(rb"([<|=>])\1{6,}(?: .*)?")
_SQUASHED = re.compile(rb"^commit ([0-9a-f]{40,})", re.MULTILINE)


class Clash(NamedTuple):
    """A file in conflict. Ours is HEAD's version; None stands for no file."""

    path: str
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None


def unmerged(git: Git) -> list[str]:
    """From the workspace, so those outside it begin with `../`."""
    return list(dict.fromkeys(path for path, _, _ in _stages(git)))


def _stages(git: Git) -> Iterator[tuple[str, str, str]]:
    for row in git.names("ls-files", "-z", "--unmerged", "--", ":/") if git.folder else ():
        details, _, path = row.partition("\t")
        _, blob, stage = details.split()
        yield path, stage, blob


def sides(git: Git) -> tuple[str | None, str] | None:
    """The base and the commit that is being brought in, if one is."""
    if not git.folder:
        return None
    theirs = git.resolve("MERGE_HEAD")
    if not theirs and (git.folder / "SQUASH_MSG").exists():
        newest = _SQUASHED.search((git.folder / "SQUASH_MSG").read_bytes())
        theirs = newest[1].decode() if newest else None
    if theirs:
        return git.ask("merge-base", "HEAD", theirs), theirs
    picked = git.resolve("CHERRY_PICK_HEAD") or (git.is_rebasing() and git.resolve("REBASE_HEAD"))
    if not picked or git.resolve(f"{picked}^2"):  # git does not note which parent was meant
        return None
    return git.resolve(f"{picked}^"), picked


def clashes(
    git: Git, base: str | None, theirs: str, is_archived: Callable[[str], bool]
) -> Iterator[Clash]:
    """Those in the workspace that nobody has begun to resolve by hand.

    They are read from the commits. Git takes an inbox file that was archived for a renamed one,
    so its index mixes the two files, and lists the conflict under the archive's name alone.
    """
    stages: dict[str, dict[str, str]] = {}
    for path, stage, blob in _stages(git):
        stages.setdefault(path, {})[stage] = blob
    paths = [p for p in stages if not p.startswith("../") and _is_untouched(git, p)]
    origins = {stages[path].get("1") for path in paths if is_archived(path)} - {None}
    for path, blob in files_at(git, base).items() if base and origins else ():
        if blob in origins and path not in stages and not (git.root / path).exists():
            paths.append(path)
    for path in paths:
        before = git.content(path, base) if base else None
        yield Clash(path, before, git.content(path), git.content(path, theirs))


def _is_untouched(git: Git, path: str) -> bool:
    """Whether the file holds what git left there: all that each side added, and nothing new."""
    file = git.root / path
    if file.is_symlink():
        return False
    now = file.read_bytes() if file.is_file() else None
    versions = [git.content(path, f":{stage}") for stage in (1, 2, 3)]
    if None in versions[1:] or path.endswith(".gz"):  # git marks nothing in these
        return now in versions[1:]
    base, ours, theirs, found = (set((each or b"").splitlines()) for each in (*versions, now))
    markers = set(filter(_MARKER.fullmatch, found))
    is_whole = (ours | theirs) - base <= found
    return bool(markers) and is_whole and found - markers <= base | ours | theirs


def merge_lines(git: Git, clash: Clash, keep_both: bool) -> tuple[bytes, bool]:
    """Git's own merge, and whether it has a conflict marked."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, content in zip(files, (clash.ours, clash.base, clash.theirs), strict=True):
            file.write_bytes(content or b"")
        options = ["--union"] if keep_both else [f"-L{file.name}" for file in files]
        try:
            git.run("merge-file", *options, *map(str, files))
        except GitError:
            return files[0].read_bytes(), True
        return files[0].read_bytes(), False


def stage(git: Git, paths: list[str]) -> None:
    """As they are on disk, or as deleted."""
    if paths:
        git.run("update-index", "--add", "--remove", "--", *paths)


def has_unstaged(git: Git, paths: list[str]) -> bool:
    options = ("-z", "--modified", "--others", "--exclude-standard")
    return bool(git.names("ls-files", *options, "--", *literal(paths)))
