"""Write the recall index."""

import json
import sqlite3
from collections.abc import Mapping, Sequence

from curator.recall.index import SCHEMA, code_version, environment
from curator.recall.lessons import Document
from curator.recall.postings import postings_of
from curator.recall.triggers.extract import triggers_of


def build(documents: Sequence[Document], about: Mapping[str, object]) -> sqlite3.Connection:
    """In memory, so that it can answer even where it cannot be saved."""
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
            (key, row, json.dumps(detail))
            for row, document in enumerate(documents)
            for key, detail in triggers_of(document.advice, document.written)
        ),
    }
    for table, rows in tables.items():
        database.executemany(f"INSERT INTO {table}", rows)
    database.commit()
    return database
