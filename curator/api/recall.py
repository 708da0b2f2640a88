"""`recall`: the lessons that fit a task, a file, code, a command or an error."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from curator.engine.context import Context
from curator.engine.recall_index import current_index, rebuild_index
from curator.recall import select
from curator.recall.moment import moment_of
from curator.results import RecalledLesson


def recall(
    context: Context, task: str, files: Sequence[str | Path], code: str, command: str, error: str
) -> list[RecalledLesson]:
    files = [files] if isinstance(files, str) else files
    moment = moment_of(context.workspace.root, context.start, task, files, code, command, error)
    try:
        recalled = select.recall(current_index(context), moment)
    except (sqlite3.Error, ValueError):  # the cache is damaged
        recalled = select.recall(rebuild_index(context), moment)
    return [RecalledLesson(**each.as_json()) for each in recalled]
