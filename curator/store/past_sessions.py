"""What was read from agents' transcripts, and what became of it. It stays on this machine.

The redacted text is in the cache, since the transcripts can give it again. What was worded or
dropped cannot be made again, so it is kept, as hashes, where cleaning the cache does not reach.
"""

import datetime as dt
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from curator.errors import CuratorError, disk_errors
from curator.store.files import read_regular, write_atomically
from curator.store.local import local_folders, writable_folder
from curator.store.sessions import appending
from curator.store.workspace import Workspace

T = TypeVar("T")
DROPPED = "dropped"
_SESSIONS, _SETTLED = "past-sessions", "settled-rules"
_MOST_SESSIONS = 2_000


class Place(msgspec.Struct, frozen=True):
    """Where in its session something happened."""

    index: int
    time: float | None

    def is_after(self, other: "Place") -> bool:
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        return self.index > other.index


class Said(msgspec.Struct, frozen=True):
    """A person's turn that may state a rule."""

    statement: str
    quote: str
    score: float
    place: Place


class Failure(msgspec.Struct, frozen=True):
    command: str
    output: str
    failed: bool  # False if it only looks so, behind a pipe
    place: Place


class PastSession(msgspec.Struct, eq=False):
    """`rules` and `failures` are by a key that is the same in every copy of the turn.

    It is equal only to itself, so it can be a key: a fork and its origin share one object.
    """

    day: dt.date | None = None
    turns: set[str] = set()  # the keys of the person's turns, which tie a fork to its origin
    rules: dict[str, Said] = {}
    failures: dict[str, Failure] = {}
    told: dict[str, Place] = {}  # the words of each note from a hook, and its first showing

    def absorb(self, other: "PastSession") -> None:
        self.day = min(filter(None, (self.day, other.day)), default=None)
        self.turns |= other.turns
        self.rules |= other.rules
        self.failures |= other.failures
        for words, place in other.told.items():
            if words not in self.told or self.told[words].is_after(place):
                self.told[words] = place


def read_sessions(workspace: Workspace) -> dict[str, PastSession]:
    """By the agent's id for each."""
    return _read(local_folders(workspace.root), _SESSIONS, dict[str, PastSession])


def add_sessions(workspace: Workspace, new: Iterable[tuple[str, PastSession]]) -> None:
    """A session that is known gains what is new in it, so reading it twice changes nothing."""
    with appending(workspace):
        sessions = read_sessions(workspace)
        for id_, session in new:
            sessions.setdefault(id_, PastSession()).absorb(session)
        newest = sorted(sessions, key=lambda id_: sessions[id_].day or dt.date.min)
        kept = {id_: sessions[id_] for id_ in newest[-_MOST_SESSIONS:]}
        _write(writable_folder(workspace.root), _SESSIONS, kept)


def read_settled(workspace: Workspace) -> dict[str, str]:
    """By a said rule's key: `DROPPED`, or the id of the entry that words it."""
    return _read([*local_folders(workspace.root), workspace.private], _SETTLED, dict[str, str])


def settle(workspace: Workspace, outcomes: Mapping[str, str]) -> None:
    with appending(workspace):
        _write(workspace.writable_private(), _SETTLED, {**read_settled(workspace), **outcomes})


def _read(folders: Iterable[Path], name: str, kind: type[dict[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for folder in folders:
        with suppress(OSError, ValueError):
            found |= msgspec.msgpack.decode(read_regular(folder / name), type=kind)
    return found


def _write(folder: Path | None, name: str, content: object) -> None:
    if not folder:
        raise CuratorError("The cache cannot be written. Set CURATOR_CACHE to a folder that can.")
    with disk_errors():
        write_atomically(folder / name, msgspec.msgpack.encode(content), mode=0o600)
