"""A card's globs as regular expressions, so that a hook needs no library to match a path."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from curator.cards.expressions import PathPatterns, compiled

_MOST_EXPANSIONS = 200


def path_patterns(globs: Iterable[str]) -> PathPatterns:
    """From globs as in .gitignore, with braces. Raises `ValueError` for a bad one."""
    return _patterns(tuple(globs))


@lru_cache(maxsize=1 << 10)  # many cards have the same globs, or none
def _patterns(globs: tuple[str, ...]) -> PathPatterns:
    if not globs:
        return []
    from pathspec import GitIgnoreSpec  # here, since a hook that patches the index seldom needs it

    try:
        spec = GitIgnoreSpec.from_lines(expanded(globs), backend="simple")
    except re.error as error:  # the library lets it through, for a range such as `[z-a]`
        raise ValueError(error.msg) from error
    patterns = [(p.regex.pattern, bool(p.include)) for p in spec.patterns if p.regex]
    for expression, _ in patterns:
        compiled(expression)
    return patterns


def expanded(globs: Iterable[str]) -> Iterator[str]:
    import bracex

    for glob in globs:
        sign, path = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        try:
            paths = bracex.expand(path.strip(), keep_escapes=True, limit=_MOST_EXPANSIONS)
        except bracex.ExpansionLimitException as error:
            raise ValueError(f"`{glob}` has more than {_MOST_EXPANSIONS} expansions") from error
        for each in paths:
            line = sign + (each.removeprefix(".") if each.startswith("./") else each)
            yield line
            if "[" in line and "\\" not in line:  # web frameworks name folders like `[id]`
                yield line.replace("[", r"\[").replace("]", r"\]")
