"""`recall`: the lessons that fit a task, a file, code, a command or an error."""

from collections.abc import Sequence
from pathlib import Path

from curator.engine.context import Context
from curator.engine.recall_index import ask_index
from curator.errors import RefusedError
from curator.recall import select
from curator.recall.moment import moment_of
from curator.results import RecalledLesson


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
