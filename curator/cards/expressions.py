"""Match a card's expressions. They are RE2, so that no card can stall a hook. Hooks import this."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import re2

# Each expression, and whether a path that it matches is taken in or left out.
PathPatterns = Sequence[tuple[str, bool]]


@cache
def compiled(expression: str) -> Any:
    """For UTF-8 bytes, with `^` and `$` at each line. Raises `ValueError` if it is not RE2."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(encoded(f"(?m){expression}"), options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None


def encoded(text: str) -> bytes:
    """JSON can carry half a character, and `$` does not match before a carriage return."""
    return text.replace("\r\n", "\n").encode(errors="replace")


def count_matching(expressions: Iterable[str], code: bytes) -> int:
    return sum(compiled(expression).search(code) is not None for expression in expressions)


def covers(patterns: PathPatterns, path: str) -> bool:
    """As in .gitignore, the last pattern that matches decides. With none to take in, all are in."""
    for expression, is_in in reversed(patterns):
        if _is_matched(path, expression):
            return is_in
    return not any(is_in for _, is_in in patterns)


@lru_cache(maxsize=1 << 10)  # many cards have the same globs
def _is_matched(path: str, expression: str) -> bool:
    return compiled(expression).search(encoded(path)) is not None
