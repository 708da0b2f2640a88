"""Write the recall index."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

from curator.recall.index import SCHEMA, code_version, environment
from curator.recall.lessons import Document
from curator.recall.postings import postings_of
from curator.recall.triggers.extract import triggers_of
from curator.store.cache import Cache

_Triggers = list[tuple[str, str]]  # keys, with their details as JSON


def build(
    documents: Sequence[Document], about: Mapping[str, object], cache_folder: Path
) -> sqlite3.Connection:
    """In memory, so that it can answer even where it cannot be saved."""
    cache = Cache(cache_folder / "triggers.msgpack", _Triggers)
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    about = {**about, "code": code_version(), "environment": environment()}
    tables = {
        "about VALUES (?, ?)": ((name, json.dumps(value)) for name, value in about.items()),
        "lessons VALUES (?, ?)": ((n, json.dumps(d.lesson)) for n, d in enumerate(documents)),
        "postings VALUES (?, ?, ?, ?)": (
            (term, posting.weight, posting.rows.tobytes(), posting.scores.tobytes())
            for term, posting in postings_of(documents)
        ),
        "triggers VALUES (?, ?, ?)": (
            (key, row, detail)
            for row, document in enumerate(documents)
            for key, detail in _triggers(document, cache)
        ),
    }
    for table, rows in tables.items():
        database.executemany(f"INSERT INTO {table}", rows)
    database.commit()
    cache.save()
    return database


def _triggers(document: Document, cache: Cache[_Triggers]) -> _Triggers:
    """Finding them is a third of a rebuild, and most entries are as they were the last time."""
    advice, written = document.advice, document.written
    content = repr((advice, written.text, written.prose, written.fields)).encode()

    def find() -> _Triggers:
        return [(key, json.dumps(detail)) for key, detail in triggers_of(advice, written)]

    return cache.get("triggers", content, find)
