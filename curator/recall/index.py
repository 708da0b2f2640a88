"""The recall index: an SQLite file in the cache, of which a query reads only what it needs."""

import datetime as dt
import json
import os
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from curator.recall.query import Lesson
from curator.store.local import are_current, local_folders, stamps

FILE_NAME = "recall.sqlite"
SCHEMA = """
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE lessons (row INTEGER PRIMARY KEY, needs TEXT, lesson TEXT);
CREATE TABLE postings (term TEXT PRIMARY KEY, weight REAL, rows BLOB, scores BLOB) WITHOUT ROWID;
CREATE TABLE triggers (key TEXT, literal TEXT, row INTEGER, detail TEXT);
CREATE TABLE entries (
    id TEXT, key TEXT, pattern TEXT, file TEXT, mark TEXT, wording TEXT, sessions INT, plain INT
);
CREATE INDEX triggers_by_key ON triggers (key);
"""
_TERMS_VERSION = 8  # raise it when text is cut into other terms: a checkout is not installed again
# These choose the other scopes, so an index made under other values is out of date.
_VARIABLES = ("CURATOR_HOME", "CURATOR_TEAM")


# Not in quotes, since Python is slow to compile its first quoted type.
if TYPE_CHECKING:
    Rows = array[int]
    Scores = array[float]
else:
    Rows = Scores = array


class Posting(NamedTuple):
    """The lessons that have a term."""

    weight: float  # how distinctive the term is
    rows: Rows
    scores: Scores


class SummaryLine(NamedTuple):
    """A standing rule as the next run will write it."""

    id: str
    text: str  # Markdown, without the bullet


class Opening(NamedTuple):
    """What a session's start needs beyond the stored summary."""

    new_rules: Sequence[SummaryLine] = ()  # no run has seen them yet
    summary: str | None = None  # replaces the stored one, if that says what no longer holds


class Patch(NamedTuple):
    """What hooks lay over an index whose files have changed. JSON can hold it."""

    ended: Sequence[int] = ()  # rows
    lessons: Sequence[Sequence[Any]] = ()  # in the rows after the index's own
    triggers: Sequence[tuple[str, str, int, str]] = ()
    postings: Sequence[tuple[str, float, list[int], list[float]]] = ()


class RecallIndex:
    """Its methods raise `sqlite3.Error` if the file is damaged."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._patch = Patch()
        self._withheld: set[int] = set()  # rows
        self._added: dict[int, Lesson] = {}  # by row
        self.is_partial = False  # it only serves hooks until a rebuild

    def apply(self, patch: Patch) -> None:
        self._patch, self._withheld, self.is_partial = patch, set(patch.ended), True
        self._added = {row: Lesson(*each) for row, each in enumerate(patch.lessons, self.size())}

    def close(self) -> None:
        """Windows cannot replace a file that is open."""
        self._database.close()

    def about(self, name: str) -> Any:
        return json.loads(self._one("SELECT value FROM about WHERE name = ?", name))

    def select(self, query: str, among: Iterable[str], *values: object) -> list[Any]:
        """The rows of a query, in which `among` is a table of these texts."""
        query = f"WITH among AS (SELECT value FROM json_each(?)) {query}"
        return self._database.execute(query, (json.dumps(list(among)), *values)).fetchall()

    def size(self) -> int:
        """How many rows there are, without a patch."""
        return int(self._database.execute("SELECT max(row) + 1 FROM lessons").fetchone()[0] or 0)

    def lacks_cards(self) -> bool:
        """Whether any lesson has none."""
        return self.about("lacks_cards") or not all(each.has_card for each in self._added.values())

    def lesson(self, row: int) -> Lesson:
        if row in self._added:
            return self._added[row]
        return Lesson(*json.loads(self._one("SELECT lesson FROM lessons WHERE row = ?", row)))

    def postings(self, terms: Iterable[str]) -> dict[str, Posting]:
        terms = dict.fromkeys(terms)
        found = self._each("SELECT * FROM postings WHERE term = ?", terms)
        postings = {t: Posting(w, array("I", rows), array("f", its)) for t, w, rows, its in found}
        for _, rows, scores in postings.values() if self._withheld else ():
            for at in [at for at, row in enumerate(rows) if row in self._withheld][::-1]:
                del rows[at], scores[at]
        for term, weight, new_rows, new_scores in self._patch.postings:
            if term in terms:
                posting = postings.setdefault(term, Posting(weight, array("I"), array("f")))
                posting.rows.extend(new_rows)
                posting.scores.extend(new_scores)
        return postings

    def triggers(self, keys: Iterable[str], text: str = "") -> list[tuple[str, int, Any]]:
        """The key, lesson row and detail of those under these keys whose literal `text` has."""
        keys = dict.fromkeys(keys)
        # Most rows fail on the literal, and fetching their details would be the larger cost.
        query = "SELECT * FROM triggers WHERE key IN among AND instr(?, CAST(literal AS BLOB))"
        found = self.select(f"{query} ORDER BY rowid", keys, f" {text}".encode(errors="replace"))
        found += (trigger for trigger in self._patch.triggers if trigger[0] in keys)
        return [
            (key, row, json.loads(detail))
            for key, part, row, detail in found
            if part in text and row not in self._withheld
        ]

    def has_checks(self) -> bool:
        query = "SELECT 1 FROM triggers WHERE key GLOB 'wrong:*' LIMIT 1"
        is_new = any(key.startswith("wrong:") for key, *_ in self._patch.triggers)
        return is_new or self._database.execute(query).fetchone() is not None

    def checks(self) -> list[tuple[int, Any]]:
        """The lesson row and detail of every `wrong` expression."""
        query = "SELECT DISTINCT row, detail FROM triggers WHERE key GLOB 'wrong:*' ORDER BY 1, 2"
        return [(row, json.loads(detail)) for row, detail in self._database.execute(query)]

    def opening(self) -> Opening:
        rules, summary = self.about("opening")
        return Opening([SummaryLine(*rule) for rule in rules], summary)

    def is_current(self, today: str) -> bool:
        return self.is_for(today) and are_current(self.about("stamps"))

    def is_for(self, today: str) -> bool:
        in_time = self.about("from") <= today <= self.about("until")
        return bool(in_time and self.about("environment") == environment())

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


def _newest(root: Path) -> tuple[int, Path] | None:
    found = []
    for file in (folder / FILE_NAME for folder in local_folders(root)):
        with suppress(OSError):
            found += [(file.stat().st_mtime_ns, file)] if file.is_file() else []
    return max(found, default=None)


def index_time(root: Path) -> int:
    """Changes when the index is written."""
    return newest[0] if (newest := _newest(root)) else 0


def open_index(root: Path) -> RecallIndex | None:
    """The newest index of this workspace, whether or not its files have changed since."""
    return _open_if(root, lambda _: True)


def index_if_current(root: Path, day: dt.date | None = None) -> RecallIndex | None:
    """None if what it was made from has changed."""
    return _open_if(root, lambda index: index.is_current(str(day or today())))


def _open_if(root: Path, is_wanted: Callable[[RecallIndex], bool]) -> RecallIndex | None:
    newest = _newest(root)
    if not newest:
        return None
    # The file is only ever replaced whole, so it needs no lock and no writable folder.
    address = f"{newest[1].absolute().as_uri()}?immutable=1"
    with suppress(OSError, ValueError, sqlite3.Error), ExitStack() as unless_wanted:
        database = unless_wanted.enter_context(closing(sqlite3.connect(address, uri=True)))
        index = RecallIndex(database)
        if index.about("code") == code_version() and is_wanted(index):
            unless_wanted.pop_all()
            return index
    return None


def today() -> str:
    fixed_day = os.environ.get("CURATOR_TODAY")
    return str(dt.date.fromisoformat(fixed_day) if fixed_day else dt.date.today())


def code_version() -> str:
    """Changes when curator is installed again, since another version may index differently."""
    return f"{_TERMS_VERSION} {stamps([__file__])[__file__]}"


def environment() -> list[str | None]:
    return [os.environ.get(name) for name in _VARIABLES]
