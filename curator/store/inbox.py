"""A session's own files in the inbox, which are only ever appended to."""

import datetime as dt
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

import filelock

from curator.errors import disk_errors
from curator.model import Problem, Use
from curator.store import layout
from curator.store.files import decode, require_regular
from curator.store.workspace import Workspace
from curator.text.digest import digest

USES = f"{layout.SESSIONS}/*.used"
_USE = re.compile(r"(\d{4}-\d\d-\d\d)\s+([pe]-[0-9a-f]{12})")


def session_file(name: str, suffix: str) -> str:
    """A safe file name that no other session gets, even where letter case is ignored."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", slug)  # on Windows
    stem = slug if slug == name and not reserved else f"{slug or 'session'}-{digest(name, 6)}"
    return f"{layout.SESSIONS}/{stem}{suffix}"


@contextmanager
def appending(workspace: Workspace) -> Iterator[None]:
    """Orders those who look before they append. A run need not wait for them, nor they for it."""
    with disk_errors():
        with suppress(OSError):
            workspace.private.mkdir(parents=True, exist_ok=True)
        folder = workspace.writable_private()  # with nowhere to lock, the lesson still matters more
        with filelock.FileLock(folder / "append-lock") if folder else nullcontext():
            yield


def append(workspace: Workspace, path: str, text: bytes) -> None:
    file = workspace.locate(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    require_regular(file)
    with file.open("ab", buffering=0) as stream:
        size = stream.tell()
        try:
            while text:
                text = text[stream.write(text) :]
            os.fsync(stream.fileno())
        except OSError:
            stream.truncate(size)  # half an entry would spoil the next one
            raise


def parse_uses(path: str, content: bytes) -> Iterator[Use | Problem]:
    for number, line in enumerate(decode(path, content).lstrip("\ufeff").splitlines(), 1):
        try:
            if found := _USE.fullmatch(line.strip()):
                yield Use(found[2], dt.date.fromisoformat(found[1]))
            elif line.strip():
                raise ValueError(line)
        except ValueError:
            yield Problem(
                path, number, "not counted as a use. Write `YYYY-MM-DD ID`, or delete it."
            )
