"""`recall`: the lessons that fit a task, a file, code, a command, an error or a whole change."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from curator.errors import RefusedError
from curator.git.diff import MOST_BYTES, Patch, read_changes
from curator.memory import steps
from curator.memory.anchors import work_filter
from curator.memory.context import Context
from curator.memory.state import PendingState
from curator.recall import select
from curator.recall.build import ask_index
from curator.recall.index import RecallIndex
from curator.recall.query import Lesson, Query, Recalled, query_of, with_its_files
from curator.recall.shown import read_log
from curator.results import DiffLesson, RecalledLesson, RecallLog, ShownLesson

# What tools write: lock files, minified files, source maps and snapshots.
_MACHINE_MADE = re.compile(
    r"(\.lock(b|file|\.hcl)?|[.-](lock|shrinkwrap)\.(json|yaml)|\bgo(\.work)?\.sum"
    r"|\.min\.\w+|\.map|\.snap)$"
)


def recall(
    context: Context, task: str, files: Sequence[str | Path], code: str, command: str, error: str
) -> list[RecalledLesson]:
    files = [files] if isinstance(files, str | Path) else files
    try:
        query = query_of(context.workspace.root, context.start, task, files, code, command, error)
    except ValueError as fault:
        raise RefusedError(f"A file's name is not valid: {fault}.", field="files") from None
    queries = with_its_files(context.workspace.root, context.start, query)
    recalled = ask_index(context, lambda index: select.recall(index, *queries))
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


def recall_diff(context: Context, revisions: str | None) -> list[DiffLesson]:
    git = context.workspace.git
    patches = read_changes(git, revisions)
    if not patches:
        return []
    pending = steps.read_state(context)
    is_work = work_filter(pending)
    work = [patch for patch in patches if is_work(patch.path) and is_hand_written(patch)]
    brought = _entries_brought(pending, [p for p in patches if not p.path or not is_work(p.path)])

    def look(index: RecallIndex) -> list[DiffLesson]:
        # A fix would always run into the lesson that it taught.
        found = (
            DiffLesson(**each.as_json(), file=git.prefix + patch.path, file_line=line)
            for patch in work
            for line, each in _lessons_in(index, patch, lambda lesson: lesson.origin not in brought)
        )
        return list(found)

    return ask_index(context, look)


def is_hand_written(patch: Patch) -> bool:
    size = sum(len(line) + 1 for hunk in patch.hunks for line in hunk.added)
    return bool(patch.path) and size <= MOST_BYTES and not _MACHINE_MADE.search(patch.path)


def _entries_brought(pending: PendingState, patches: Sequence[Patch]) -> set[str]:
    """Those whose lines the change adds, unless it only moves them, as archiving does."""
    hunks = [hunk for patch in patches for hunk in patch.hunks]
    added = _stripped(line for hunk in hunks for line in hunk.added)
    removed = _stripped(line for hunk in hunks for line in hunk.removed_lines)
    texts = {id_: entry.written.text.encode() for id_, entry in pending.entries.items()}
    lines = ((id_, _stripped(text.split(b"\n"))) for id_, text in texts.items())
    return {id_ for id_, its in lines if its <= added and not its <= removed}


def _stripped(lines: Iterable[bytes]) -> set[bytes]:
    return {line.removeprefix(b"\xef\xbb\xbf").strip() for line in lines} - {b""}


def _lessons_in(
    index: RecallIndex, patch: Patch, exists: Callable[[Lesson], bool]
) -> list[tuple[int, Recalled]]:
    """Each with the line of the file that brought it."""
    numbers: list[int] = []
    shift = 0  # how far earlier hunks have moved the file's lines
    for hunk in patch.hunks:
        numbers += (hunk.start + shift + n + 1 for n in range(len(hunk.added)))
        shift += len(hunk.added) - hunk.removed
    numbers.append(numbers[-1] if numbers else max(patch.hunks[0].start, 1))
    found = select.recall(index, edit_query(patch), exists=exists)
    return sorted(((numbers[each.line], each) for each in found), key=lambda pair: pair[0])


def edit_query(patch: Patch) -> Query:
    code = b"".join(line + b"\n" for hunk in patch.hunks for line in hunk.added)
    return Query(files=(patch.path,), code=code.decode(errors="replace"))
