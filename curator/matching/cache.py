"""Model outputs by input text, in a file that may be deleted at any time."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from curator.matching.terms import Floats

_SAVE_EVERY = 512  # rows; at most this much work is lost to an interruption
_WAIT_SECONDS = 10


class RowCache:
    """Rows of numbers. A cache that cannot be read or written costs time and nothing else."""

    def __init__(self, folder: Path, name: str) -> None:
        self._path = folder / f"{name}.sqlite"
        self._rows: dict[str, bytes] = {}

    def rows(
        self,
        texts: Sequence[str],
        compute: Callable[[Sequence[str]], Floats],
        progress: Callable[[int, int], None] | None = None,
    ) -> Floats:
        """A row for each text. All are rounded as stored, so a warm run equals a cold one."""
        keys = {_key(text): text for text in texts if text not in self._rows}
        for key, row in self._load(list(keys)):
            self._rows[keys.pop(key)] = row
        missing = sorted(keys.values(), key=len)
        for start in range(0, len(missing), _SAVE_EVERY):
            batch = missing[start : start + _SAVE_EVERY]
            rows = [row.tobytes() for row in compute(batch).astype("<f2")]
            self._rows.update(zip(batch, rows, strict=True))
            self._save(list(zip(map(_key, batch), rows, strict=True)))
            if progress:
                progress(start + len(batch), len(missing))
        joined = np.frombuffer(b"".join(self._rows[text] for text in texts), "<f2")
        return joined.reshape(len(texts), -1 if texts else 0).astype(np.float32)

    def _load(self, keys: list[bytes]) -> list[tuple[bytes, bytes]]:
        found: list[tuple[bytes, bytes]] = []
        if keys:
            with suppress(OSError, sqlite3.Error), closing(self._connect()) as database:
                for start in range(0, len(keys), _SAVE_EVERY):
                    batch = keys[start : start + _SAVE_EVERY]
                    marks = ",".join("?" * len(batch))
                    found += database.execute(f"SELECT * FROM rows WHERE key IN ({marks})", batch)
        return found

    def _save(self, rows: list[tuple[bytes, bytes]]) -> None:
        with suppress(OSError, sqlite3.Error), closing(self._connect()) as database, database:
            database.executemany("INSERT OR IGNORE INTO rows VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row BLOB)")
        except sqlite3.DatabaseError as error:
            database.close()
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                self._path.unlink(missing_ok=True)
            raise
        return database


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
