"""The recall index for hooks and `recall`, which cannot wait for the engine to be imported."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from curator.recall.index import RecallIndex, open_index


def index_if_current(root: Path) -> RecallIndex | None:
    index = open_index(root)
    today = os.environ.get("CURATOR_TODAY") or time.strftime("%Y-%m-%d")
    with suppress(sqlite3.Error, ValueError):
        if index and index.is_current(today):
            return index
    return None


def current_index(root: Path) -> RecallIndex:
    """Rebuilt first if its files have changed. Of the hooks, only session start waits for that."""
    index = index_if_current(root)
    if index:
        return index
    from curator.engine.context import open_context
    from curator.engine.recall_index import rebuild_index

    return rebuild_index(open_context(root))
