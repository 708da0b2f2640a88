"""One glob syntax, for finding files and for testing a path.

`*`, `?` and `[a-z]` stay within one name, and `**` is any number of folders. Letter case is
ignored, a leading dot is not special, and braces and brackets such as `@(a|b)` are plain text.
A glob that names a folder stands for the Markdown below it. Nothing in `.git` ever matches.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

_MARKDOWN_BELOW = ("**", "*.md")
_WILDCARDS = frozenset("*?[")

_Parts = tuple[str, ...]


def find(root: Path, globs: Iterable[str], searched: set[str] | None = None) -> list[str]:
    """The files that match, as sorted paths from the root.

    `searched` gains the folders that were listed: only a change in one can bring a new match.
    """
    searched = set() if searched is None else searched
    return sorted({path for glob in globs for path in _walk(root, "", _parts(glob), searched)})


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether `find` would give this path, were the file there."""
    if ".git" in path.split("/"):
        return False
    return any(_matcher(_with_markdown_below(glob))(path.lower()) for glob in globs)


def is_excluded(path: str, globs: Iterable[str]) -> bool:
    """As `matches`, but a folder stands for everything below it, Markdown or not."""
    return any(_matcher(_with_all_below(glob))(path.lower()) for glob in globs)


def _split(glob: str) -> _Parts:
    names = glob.lower().replace("\\", "/").split("/")
    return tuple(name for name in names if name not in ("", "."))


def _parts(glob: str) -> _Parts:
    parts = _split(glob) or ("**",)
    return (*parts, "*.md") if parts[-1] == "**" else parts


@cache
def _with_markdown_below(glob: str) -> tuple[str, str]:
    parts = _parts(glob)
    return "/".join(parts), "/".join(parts + _MARKDOWN_BELOW)


@cache
def _with_all_below(glob: str) -> tuple[str, str]:
    pattern = "/".join(_split(glob)) or "**"
    return pattern, f"{pattern}/**"


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from wcmatch import glob  # on demand, because the hooks must start quickly

    return glob.compile(patterns, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX).match


def _name_matcher(part: str) -> Callable[[str], bool]:
    """A plain name and `*.suffix` are tested directly: they are most of what a walk meets."""
    if _WILDCARDS.isdisjoint(part):
        return lambda name: name == part
    suffix = part.removeprefix("*")
    if _WILDCARDS.isdisjoint(suffix):
        return lambda name: name.endswith(suffix)
    return _matcher((part,))


def _walk(root: Path, folder: str, parts: _Parts, searched: set[str]) -> Iterator[str]:
    """Enters only folders that can hold a match. wcmatch's own walk would enter `.git`."""
    first, rest = parts[0], parts[1:]
    searched.add(folder)
    with os.scandir(root / folder) as listing:
        children = [child for child in listing if child.name != ".git"]
    if first == "**":
        yield from _walk(root, folder, rest, searched)
        for child in children:
            if child.is_dir(follow_symlinks=False):  # a link could lead round in a circle
                yield from _walk(root, f"{folder}{child.name}/", parts, searched)
        return
    fits = _name_matcher(first)
    for child in children:
        if not fits(child.name.lower()):
            continue
        if child.is_dir():
            yield from _walk(root, f"{folder}{child.name}/", rest or _MARKDOWN_BELOW, searched)
        elif not rest and child.is_file():
            yield folder + child.name
