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


def explained(error: CuratorError | OSError) -> CuratorError:
    if isinstance(error, CuratorError):
        return error
    place = f"{error.filename}: " if error.filename else ""
    return CuratorError(
        f"{place}{error.strerror or error}. Nothing was lost; free some space or mend the "
        "permissions, and try again."
    )


@contextmanager
def writing() -> Iterator[None]:
    """A disk's failure within reaches the caller as a `CuratorError`."""
    try:
        yield
    except OSError as error:
        raise explained(error) from error
