"""A log on disk, read a line at a time."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from curator.conversations.messages import Position, Record, lower_keys

MAX_LINE_BYTES = 64 * 2**20
_FIRST_RECORDS = 200


class LogFile:
    """The records of a JSON Lines file, as often as they are wanted.

    Each pass stops where the file first ended, so that all agree while an agent writes on.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._size = path, path.stat().st_size
        self.torn: set[int] = set()  # the lines that are not JSON

    def lines(self) -> Iterator[str]:
        """A line over the limit comes cut short."""
        with self._path.open("rb") as stream:
            while stream.tell() < self._size and (line := stream.readline(MAX_LINE_BYTES)):
                rest = line
                while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = stream.readline(MAX_LINE_BYTES)
                yield line.decode(errors="replace").removeprefix("\ufeff")

    def __iter__(self) -> Iterator[tuple[Position, Record]]:
        source = str(self._path)
        for number, line in enumerate(self.lines(), 1):
            try:
                value = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError):
                self.torn.add(number)
                continue
            if isinstance(value, dict):
                yield Position(source, number), lower_keys(value)


def first_in(path: Path, field: Callable[[Record], object]) -> str:
    """The first text that `field` finds near the start of a log. Empty if it cannot be read."""
    with suppress(OSError):
        for _, record in islice(LogFile(path), _FIRST_RECORDS) if path.is_file() else ():
            if isinstance(value := field(record), str) and value:
                return value
    return ""
