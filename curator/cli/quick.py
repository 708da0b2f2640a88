"""The recall index for hooks and `recall`, which cannot wait for the engine to be imported."""

import datetime as dt
import json
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from curator.errors import CuratorError
from curator.recall.index import RecallIndex, open_index
from curator.store.local import find_root

_TEXT_OPTIONS = ("--task", "--code", "--command", "--error")


def index_if_current(root: Path) -> RecallIndex | None:
    index = open_index(root)
    fixed_day = os.environ.get("CURATOR_TODAY")
    with suppress(sqlite3.Error, ValueError):
        today = dt.date.fromisoformat(fixed_day) if fixed_day else dt.date.today()
        if index and index.is_current(str(today)):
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


def answer_recall(folder: Path | None, arguments: Sequence[str]) -> bool:
    """`curator recall`, from a current index. False leaves it to the full command, unanswered."""
    from curator.cli.output.recall import print_notes
    from curator.recall.moment import moment_of
    from curator.recall.select import recall

    options = _options(arguments)
    if not options or set(options) == {"--json"}:
        return False
    start = folder or Path()
    task, code, command, error = (options.get(name, [""])[-1] for name in _TEXT_OPTIONS)
    try:
        root = find_root(start)
        index = index_if_current(root)
        if not index or not index.knows_the_code():
            return False
        moment = moment_of(root, start, task, options.get("--file", ()), code, command, error)
        found = recall(index, moment)
    except (CuratorError, OSError, sqlite3.Error, ValueError):
        return False
    try:
        if "--json" in options:
            print(json.dumps([each.as_json() for each in found], indent=2))
        else:
            print_notes([(each.lesson, each.reason) for each in found])
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`; Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return True


def _options(arguments: Sequence[str]) -> dict[str, list[str]] | None:
    """The values of each option, as typer would read them. None if there is anything else."""
    options: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        name, equals, attached = word.partition("=")
        if word == "--json":
            options[word] = []
        elif name in (*_TEXT_OPTIONS, "--file"):
            value = attached if equals else next(words, None)
            if value is None:
                return None
            options.setdefault(name, []).append(value)
        else:
            return None
    return options
