"""Failures that a user can act on. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class CuratorError(Exception):
    """The work failed (exit status 1)."""

    exit_code = 1
    field: str | None = None  # the argument at fault, where that is known


class RefusedError(CuratorError):
    """The input or the request was refused, and nothing was changed (exit status 2)."""

    exit_code = 2


class TransientError(CuratorError):
    """A failure that a second try may not meet."""


class UnknownError(RefusedError):
    """Nothing has that id or those words."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """A refusal raised within is about this argument."""
    try:
        yield
    except RefusedError as error:
        error.field = field
        raise
