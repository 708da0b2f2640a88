"""The recall index: an SQLite file in the cache, of which a query reads only what it needs."""

import datetime as dt
import json
import os
import sqlite3
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from curator.recall.query import Lesson
from curator.store.local import are_current, local_folders, stamps

FILE_NAME = "recall.sqlite"
SCHEMA = """
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE lessons (row INTEGER PRIMARY KEY, source TEXT, lesson TEXT);
CREATE TABLE postings (term TEXT PRIMARY KEY, weight REAL, rows BLOB, scores BLOB) WITHOUT ROWID;
CREATE TABLE triggers (key TEXT, literal TEXT, row INTEGER, detail TEXT);
CREATE INDEX triggers_by_key ON triggers (key);
"""
_TERMS_VERSION = 5  # raise it when text is cut into other terms: a checkout is not installed again
# These choose the other scopes, so an index made under other values is out of date.
_VARIABLES = ("CURATOR_HOME", "CURATOR_TEAM")


class Posting(NamedTuple):
    """The lessons that have a term."""

    weight: float  # how distinctive the term is
    rows: "array[int]"
    scores: "array[float]"


class SummaryLine(NamedTuple):
    """A standing rule as the next run will write it."""

    id: str
    text: str  # Markdown, without the bullet


class Opening(NamedTuple):
    """What a session's start needs beyond the stored summary."""

    new_rules: Sequence[SummaryLine] = ()  # no run has seen them yet
    summary: str | None = None  # replaces the stored one, if that says what no longer holds


class RecallIndex:
    """Its methods raise `sqlite3.Error` if the file is damaged."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def about(self, name: str) -> Any:
        return json.loads(self._one("SELECT value FROM about WHERE name = ?", name))

    def size(self) -> int:
        """How many rows there are."""
        return int(self._database.execute("SELECT max(row) + 1 FROM lessons").fetchone()[0] or 0)

    def lacks_cards(self) -> bool:
        """Whether any lesson has none. Those come first."""
        return self.size() > 0 and not self.lesson(0).has_card

    def lesson(self, row: int) -> Lesson:
        return Lesson(*json.loads(self._one("SELECT lesson FROM lessons WHERE row = ?", row)))

    def postings(self, terms: Iterable[str]) -> dict[str, Posting]:
        found = self._each("SELECT * FROM postings WHERE term = ?", terms)
        return {t: Posting(w, array("I", rows), array("f", scores)) for t, w, rows, scores in found}

    def triggers(self, keys: Iterable[str], text: str = "") -> list[tuple[str, int, Any]]:
        """The key, lesson row and detail of those under these keys whose literal `text` has."""
        query = (
            "SELECT * FROM triggers WHERE key IN (SELECT value FROM json_each(?)) ORDER BY rowid"
        )
        found = self._database.execute(query, (json.dumps(list(keys)),))
        return [(key, row, json.loads(detail)) for key, part, row, detail in found if part in text]

    def has_checks(self) -> bool:
        query = "SELECT 1 FROM triggers WHERE key GLOB 'wrong:*' LIMIT 1"
        return self._database.execute(query).fetchone() is not None

    def checks(self) -> list[tuple[int, Any]]:
        """The lesson row and detail of every `wrong` expression."""
        query = "SELECT DISTINCT row, detail FROM triggers WHERE key GLOB 'wrong:*' ORDER BY 1, 2"
        return [(row, json.loads(detail)) for row, detail in self._database.execute(query)]

    def opening(self) -> Opening:
        rules, summary = self.about("opening")
        return Opening([SummaryLine(*rule) for rule in rules], summary)

    def is_current(self, today: str) -> bool:
        return bool(
            self.about("environment") == environment()
            and self.about("from") <= today <= self.about("until")
            and are_current(self.about("stamps"))
        )

    def knows_the_code(self) -> bool:
        """Whether no commit has come since it checked what the lessons cite. Hooks do not ask."""
        return are_current(self.about("commits"))

    def _one(self, query: str, value: object) -> str:
        found = self._database.execute(query, (value,)).fetchone()
        if not found:
            raise sqlite3.DatabaseError("the recall index is incomplete")
        return str(found[0])

    def _each(self, query: str, keys: Iterable[str]) -> list[Any]:
        # Half a character, which JSON can carry, is no valid key and cannot be in the index.
        valid = (key.encode(errors="replace").decode() for key in dict.fromkeys(keys))
        return [row for key in valid for row in self._database.execute(query, (key,))]


def open_index(root: Path) -> RecallIndex | None:
    """The newest index of this workspace, whether or not its files have changed since."""
    files = [folder / FILE_NAME for folder in local_folders(root)]
    try:
        newest = max(filter(Path.is_file, files), key=lambda f: f.stat().st_mtime_ns, default=None)
        if not newest:
            return None
        # The file is only ever replaced whole, so it needs no lock and no writable folder.
        address = f"{newest.absolute().as_uri()}?immutable=1"
        index = RecallIndex(sqlite3.connect(address, uri=True))
        return index if index.about("code") == code_version() else None
    except (OSError, ValueError, sqlite3.Error):
        return None


def index_if_current(root: Path) -> RecallIndex | None:
    """None if what it was made from has changed."""
    index = open_index(root)
    fixed_day = os.environ.get("CURATOR_TODAY")
    with suppress(sqlite3.Error, ValueError):
        today = dt.date.fromisoformat(fixed_day) if fixed_day else dt.date.today()
        if index and index.is_current(str(today)):
            return index
    return None


def code_version() -> str:
    """Changes when curator is installed again, since another version may index differently."""
    return f"{_TERMS_VERSION} {stamps([__file__])[__file__]}"


def environment() -> list[str | None]:
    return [os.environ.get(name) for name in _VARIABLES]
