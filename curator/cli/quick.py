"""`curator recall` from a current index, without waiting for typer or the rest to be imported."""

import json
import sqlite3
import sys
from collections.abc import Mapping
from pathlib import Path

from curator.cli.terminal import print_notes
from curator.errors import CuratorError
from curator.recall.index import index_if_current
from curator.recall.query import query_of, with_its_files
from curator.recall.select import recall
from curator.store.local import find_root

_TEXT_OPTIONS = ("--task", "--code", "--command", "--error")


def answer_recall(start: Path, options: Mapping[str, list[str]]) -> bool:
    """False leaves it to the full command, unanswered."""
    asked = options.keys() - {"--json"}
    if not asked or not asked <= {*_TEXT_OPTIONS, "--file"}:
        return False
    task, code, command, error = (options.get(name, [""])[-1] for name in _TEXT_OPTIONS)
    try:
        root = find_root(start)
        index = index_if_current(root)
        if not index or not index.knows_the_code():
            return False
        query = query_of(root, start, task, options.get("--file", ()), code, command, error)
        found = recall(index, *with_its_files(root, start, query))
    except (CuratorError, OSError, sqlite3.Error, ValueError):
        return False
    if "--json" in options:
        print(json.dumps([each.as_json() for each in found], indent=2))
    else:
        print_notes([(each.lesson, each.reason) for each in found])
    sys.stdout.flush()
    return True
