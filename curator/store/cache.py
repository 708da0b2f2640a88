"""Results kept outside the work tree, by the hash of what they were made from."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from curator.store.files import write_private
from curator.text.digest import digest

T = TypeVar("T")


@cache
def _code_version() -> str:
    """Changes with any edit of the code, which may then give other results."""
    package = Path(__file__).parent.parent
    files = sorted(package.rglob("*.py"))
    return digest(repr([(file.name, file.stat().st_mtime_ns) for file in files]))


class Cache(Generic[T]):
    """Holds what the last command used. Losing it, or failing to save it, only costs time."""

    def __init__(self, file: Path, kind: type[T]) -> None:
        self._file = file
        self._decoder = msgspec.msgpack.Decoder(kind)
        self._used: dict[str, msgspec.Raw] = {}
        self._saved: dict[str, msgspec.Raw] = {}
        with suppress(OSError, ValueError):
            self._saved = msgspec.msgpack.decode(file.read_bytes(), type=dict[str, msgspec.Raw])

    def get(self, name: str, content: bytes, make: Callable[[], T]) -> T:
        key = f"{_code_version()} {digest(content, 32)} {digest(name)}"
        saved = self._used.get(key) or self._saved.get(key)
        if saved:
            with suppress(ValueError):
                value = self._decoder.decode(saved)
                self._used[key] = saved
                return value
        value = make()
        with suppress(UnicodeEncodeError):
            self._used[key] = msgspec.Raw(msgspec.msgpack.encode(value))
        return value

    def update(self, name: str, change: Callable[[T | None], T]) -> T:
        """For a result that is built on the last one, which `change` is given if there is one."""
        key = f"{_code_version()} {digest(name)}"
        last = None
        with suppress(KeyError, ValueError):
            last = self._decoder.decode(self._saved[key])
        value = change(last)
        if value is not last:
            self._saved.pop(key, None)
            with suppress(UnicodeEncodeError):
                self._used[key] = msgspec.Raw(msgspec.msgpack.encode(value))
        return value

    def save(self) -> None:
        if self._used.keys() - self._saved.keys():
            with suppress(OSError):
                write_private(self._file, msgspec.msgpack.encode(self._used))
            self._saved = dict(self._used)
