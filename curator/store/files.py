"""Read a file with a limit, decode it or refuse it, and write it by renaming."""

import errno
import os
import re
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from curator.errors import RefusedError

_MOST_TOML_BYTES = 32 << 20


def require_regular(file: Path) -> None:
    """Opening a named pipe would wait for ever. A missing file passes."""
    if file.exists() and not file.is_file():
        raise OSError(errno.EINVAL, "Not a regular file", str(file))


def read_regular(file: Path, limit: int = -1) -> bytes:
    """For a file that curator looks for by itself. One that the user names may be a pipe."""
    require_regular(file)
    with file.open("rb") as stream:
        return stream.read(limit)


def read_limited(file: Path, limit: int) -> bytes:
    """The bytes of a file that the user names, which must exist and be within the limit."""
    try:
        with file.open("rb") as stream:
            return read_stream(str(file), stream, limit)
    except OSError as error:
        raise RefusedError(f"{error.strerror}. Check the name.", path=str(file)) from error


def read_stream(name: str, stream: BinaryIO, limit: int) -> bytes:
    data = stream.read(limit + 1)  # one byte more tells a full file from one that is too large
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit:,} bytes"
        raise RefusedError(f"this is larger than {size}. Give less at a time.", path=name)
    return data


def decode(path: str, data: bytes | None) -> str:
    """UTF-8 as text. A BOM stays in it, so that an edited file keeps it."""
    try:
        return (data or b"").decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        reason = "this is not UTF-8. Save the file as UTF-8."
        raise RefusedError(reason, path=path, line=line) from error


def read_text(file: Path, limit: int) -> str:
    """The text of a file that the user names, without a BOM."""
    return decode(str(file), read_limited(file, limit)).removeprefix("\ufeff")


def write_atomically(file: Path, data: bytes, mode: int | None = None) -> None:
    """A reader sees the old file or the new one, never half of it. Missing folders are made."""
    file.parent.mkdir(parents=True, exist_ok=True)
    # Two writers must not share a temporary file.
    temporary = file.with_name(f"{file.name}.{os.getpid()}-{threading.get_ident()}.new")
    try:
        with temporary.open("wb") as stream:
            if mode is not None:
                temporary.chmod(mode)  # before the data, which may be private
            stream.write(data)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)


def write_private(file: Path, data: bytes) -> None:
    """For a cache, which may quote lessons: a folder that it makes is closed to other users."""
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    write_atomically(file, data)


class TomlTable(NamedTuple):  # no dataclass: that import would slow the hooks
    """A table of a TOML file, which can say on what line a key is at fault."""

    path: str
    text: str
    values: dict[str, Any]
    start: int = 0  # where in the text the table begins

    def refusal(self, key: str, reason: str) -> RefusedError:
        key_line = re.compile(rf"^\W*{re.escape(key)}\b", re.MULTILINE)
        found = key_line.search(self.text, self.start)
        line = self.text.count("\n", 0, found.end()) + 1 if found else None
        return RefusedError(reason, path=self.path, line=line)

    def require_known(self, known: Collection[str], noun: str) -> None:
        for key in self.values:
            if key not in known:
                raise self.refusal(key, f"unknown {noun} `{key}`. {did_you_mean(key, known)}")


def load_toml(file: Path) -> TomlTable:
    import tomllib

    if file.exists() and not file.is_file():
        raise RefusedError("this is not a regular file. Move it away.", path=str(file))
    text = read_text(file, _MOST_TOML_BYTES)
    try:
        return TomlTable(str(file), text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        reason = f"{error}. Correct it and save it as UTF-8 TOML."
        raise RefusedError(reason, path=str(file)) from error


def did_you_mean(word: str, known: Collection[str]) -> str:
    """A sentence with the nearest known word, or with all of them."""
    import difflib

    close = difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    return f"Did you mean `{close[0]}`?" if close else f"Known: {', '.join(known)}."
