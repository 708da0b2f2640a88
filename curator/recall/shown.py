"""What each session was shown, and the local log of it. Neither is ever committed."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from curator.store.local import local_folders, writable_folder
from curator.text.digest import digest
from curator.text.phrases import word_set

Row = dict[str, Any]
LOG_KEYS = word_set("time session agent moment id entry statement reason tokens denied")
_LOG, _OLDER_LOG = "shown.jsonl", "shown.older.jsonl"
_LOG_BYTES = 512 * 1024  # of each of the two
_SESSIONS = "sessions"
_KEPT_SECONDS = 30 * 24 * 3600  # as long as agents keep a session that can be resumed
_SAME_EVENT_SECONDS = 10


class Shown:
    """The keys of what one context has been told.

    Hooks run side by side, and must not wait for a lock. So each appends a line that claims its
    keys and reads the file back: a key belongs to the first line that has it.
    """

    def __init__(self, root: Path, session: str, subagent: str = "") -> None:
        self._root = root
        self._name = _file_name(f"{session} {subagent}", "jsonl") if session else ""

    def keys(self) -> set[str]:
        return set(self._owners())

    def claim(self, keys: Iterable[str], forget: bool = False) -> set[str] | None:
        """Those of the keys that nobody had claimed, or None if the claim could not be saved."""
        claimant = os.urandom(8).hex()
        line = {"by": claimant, "keys": list(keys), "forget": forget, "time": time.time()}
        folder = writable_folder(self._root) if self._name else None
        if not folder or not _append(folder / self._name, [line]):
            return None
        return {key for key, owner in self._owners().items() if owner == claimant}

    def _owners(self) -> dict[str, str]:
        owners: dict[str, str] = {}
        forgot_at = 0.0
        folders = local_folders(self._root) if self._name else []
        for line in (line for folder in folders for line in _read(folder / self._name)):
            with suppress(KeyError, TypeError):
                # Two in quick succession are one event, sent through two hook files.
                if line["forget"] and abs(line["time"] - forgot_at) > _SAME_EVENT_SECONDS:
                    owners.clear()
                forgot_at = line["time"] if line["forget"] else 0.0
                for key in line["keys"]:
                    owners.setdefault(key, line["by"])
        return owners


def keep(root: Path, name: str, value: Row | None) -> None:
    """Leave something for a later hook of the session. None takes it away."""
    if folder := writable_folder(root):
        file = folder / _file_name(name, "json")
        with suppress(OSError):
            file.unlink(missing_ok=True)
        if value is not None:
            _append(file, [value])


def kept(root: Path, name: str) -> Row:
    files = (folder / _file_name(name, "json") for folder in local_folders(root))
    return next((value for file in files for value in _read(file)), {})


def _file_name(name: str, suffix: str) -> str:
    return f"{_SESSIONS}/{digest(name, 20)}.{suffix}"


def prune_sessions(root: Path) -> None:
    for folder in local_folders(root):
        for file in (folder / _SESSIONS).glob("*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()


def write_log(root: Path, rows: Iterable[Row]) -> None:
    """Each row has `LOG_KEYS`, apart from the time."""
    folder = writable_folder(root)
    if not folder:
        return
    with suppress(OSError):
        if (folder / _LOG).stat().st_size > _LOG_BYTES:
            (folder / _LOG).replace(folder / _OLDER_LOG)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    _append(folder / _LOG, [{"time": now, **row} for row in rows])


def read_log(root: Path) -> list[Row]:
    """Newest first. A session start's own row has an empty `id` and `entry`."""
    files = [folder / name for folder in local_folders(root) for name in (_OLDER_LOG, _LOG)]
    rows = [row for file in files for row in _read(file) if row.keys() >= LOG_KEYS]
    rows.sort(key=lambda row: str(row["time"]))
    return rows[::-1]


def _append(file: Path, lines: list[Row]) -> bool:
    # One write, so that lines from several hooks do not mix. It starts a new line in case the
    # last one was cut short.
    data = "".join(f"\n{json.dumps(line)}" for line in lines).encode()
    try:
        file.parent.mkdir(exist_ok=True, mode=0o700)
        with file.open("ab", buffering=0) as opened:
            return opened.write(data) == len(data)
    except OSError:
        return False


def _read(file: Path) -> list[Row]:
    """Damaged lines are left out."""
    found = []
    with suppress(OSError):
        for line in filter(None, file.read_bytes().splitlines()):
            with suppress(ValueError, RecursionError):
                found.append(json.loads(line))
    return [line for line in found if isinstance(line, dict)]
