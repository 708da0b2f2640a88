"""`recall`: the lessons that fit a task, a file, code, a command or an error."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from curator.engine.context import Context
from curator.engine.recall_index import ask_index
from curator.errors import RefusedError
from curator.recall import select
from curator.recall.moment import moment_of
from curator.recall.shown import read_log
from curator.results import RecalledLesson, RecallLog, ShownLesson


def recall(
    context: Context, task: str, files: Sequence[str | Path], code: str, command: str, error: str
) -> list[RecalledLesson]:
    files = [files] if isinstance(files, str | Path) else files
    try:
        moment = moment_of(context.workspace.root, context.start, task, files, code, command, error)
    except ValueError as fault:
        raise RefusedError(f"A file's name is not valid: {fault}.", field="files") from None
    recalled = ask_index(context, lambda index: select.recall(index, moment))
    return [RecalledLesson(**each.as_json()) for each in recalled]


def recall_log(context: Context, limit: int | None) -> RecallLog:
    if limit is not None and limit < 1:
        raise RefusedError("`limit` must be 1 or more.", field="limit")
    shown = []
    for row in read_log(context.workspace.root):
        with suppress(msgspec.ValidationError):  # a damaged line
            shown.append(msgspec.convert(row, ShownLesson))
    tokens: Counter[str] = Counter()
    for each in shown:
        tokens[each.session] += each.tokens
    return RecallLog(shown=shown[:limit], tokens=tokens.total(), tokens_by_session=dict(tokens))
