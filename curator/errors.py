"""Failures that a user can act on. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class CuratorError(Exception):
    """The work failed (exit status 1)."""

    exit_code = 1

    def __init__(
        self,
        reason: object = "",
        *args: object,
        path: str | None = None,
        line: int | None = None,
        field: str | None = None,
    ) -> None:
        """`path` and `line` lead the message. `field` is the argument at fault."""
        position = f"{path}:{line}" if line else path
        super().__init__(f"{position}: {reason}" if path else reason, *args)
        self.reason, self.path, self.line, self.field = str(reason), path, line, field


class RefusedError(CuratorError):
    """The input or the request was refused, and nothing was changed (exit status 2)."""

    exit_code = 2


class TransientError(CuratorError):
    """A failure that a second try may not meet."""


class NotFoundError(RefusedError):
    """Nothing has that id or those words."""


class ChangedError(RefusedError):
    """What a person was shown, and acted on, has changed since."""


@contextmanager
def for_field(field: str) -> Iterator[None]:
    """A refusal raised within is about this argument."""
    try:
        yield
    except RefusedError as error:
        error.field = field
        raise


def with_note(error: CuratorError, note: str) -> CuratorError:
    return type(error)(
        f"{error.reason}\n{note}", path=error.path, line=error.line, field=error.field
    )


def as_curator_error(error: CuratorError | OSError) -> CuratorError:
    if isinstance(error, CuratorError):
        return error
    place = f"{error.filename}: " if error.filename else ""
    return CuratorError(
        f"{place}{error.strerror or error}. Nothing was lost; free some space or mend the "
        "permissions, and try again."
    )


@contextmanager
def disk_errors() -> Iterator[None]:
    """A disk's failure within reaches the caller as a `CuratorError`."""
    try:
        yield
    except OSError as error:
        raise as_curator_error(error) from error
