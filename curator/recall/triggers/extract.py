"""The commands, errors and paths that a lesson names."""

from collections.abc import Iterator

from curator.model import ParsedEntry


def triggers_of(statement: str, written: ParsedEntry) -> Iterator[tuple[str, object]]:
    """Each with the key that it is filed under, and a detail that JSON can hold."""
    yield from ()
