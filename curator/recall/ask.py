"""`recall`: the lessons that fit a task, a file, code, a command, an error or a whole change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from curator.errors import RefusedError
from curator.git.diff import MOST_BYTES, Patch, read_changes
from curator.memory import steps
from curator.memory.anchors import work_filter
from curator.memory.context import Context
from curator.memory.state import PendingState
from curator.recall import select
from curator.recall.build import ask_index, index_without
from curator.recall.index import RecallIndex
from curator.recall.query import Query, Recalled, query_of
from curator.recall.shown import read_log
from curator.results import DiffLesson, RecalledLesson, RecallLog, ShownLesson

_MOST_LINES = 120  # of a long hunk that are looked at together, as an agent's edit would be
_MOST_COLUMNS = 400
_LEAST_SCORE = 1.5  # every hunk is a query, so a hook's threshold would multiply the false alarms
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
    recalled = ask_index(context, lambda index: select.recall(index, query))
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


class _Added(NamedTuple):
    """Consecutive new lines of a file. There are none where lines were only removed."""

    path: str
    first: int  # the number of the first line
    lines: Sequence[str]


def recall_diff(context: Context, revisions: str | None) -> list[DiffLesson]:
    git = context.workspace.git
    patches = read_changes(git, revisions)
    if not patches:
        return []
    pending = steps.read_state(context)
    is_work = work_filter(pending)
    work = [patch for patch in patches if is_work(patch.path) and _is_hand_written(patch)]
    brought = _entries_brought(pending, [p for p in patches if not p.path or not is_work(p.path)])

    def look(index: RecallIndex) -> list[DiffLesson]:
        return [lesson for patch in work for lesson in _lessons_in(index, patch, git.prefix)]

    if brought and work:  # a fix would always run into the lesson that it taught
        return look(index_without(context, brought))
    return ask_index(context, look)


def _is_hand_written(patch: Patch) -> bool:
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


def _lessons_in(index: RecallIndex, patch: Patch, prefix: str) -> list[DiffLesson]:
    found: dict[str, DiffLesson] = {}
    for added in _additions(patch):
        for each in _recall(index, added):
            if each.lesson.id not in found:
                file, line = prefix + patch.path, _line_of(index, added, each)
                found[each.lesson.id] = DiffLesson(**each.as_json(), file=file, file_line=line)
    return sorted(found.values(), key=lambda lesson: lesson.file_line)


def _additions(patch: Patch) -> Iterator[_Added]:
    shift = 0  # how far earlier hunks have moved the file's lines
    for hunk in patch.hunks:
        lines = [line[:_MOST_COLUMNS].decode(errors="replace").rstrip() for line in hunk.added]
        before = hunk.start + shift
        if not lines:
            yield _Added(patch.path, max(before, 1), ())
        for start in range(0, len(lines), _MOST_LINES):
            yield _Added(patch.path, before + start + 1, lines[start : start + _MOST_LINES])
        shift += len(hunk.added) - hunk.removed


def _recall(index: RecallIndex, added: _Added) -> list[Recalled]:
    query = Query(files=(added.path,), code="\n".join(added.lines).strip())
    return select.recall(index, query, least_score=_LEAST_SCORE)


def _line_of(index: RecallIndex, added: _Added, found: Recalled) -> int:
    """Halve the lines for as long as a half, or the middle, still brings the lesson."""
    path, first, lines = added
    size = (len(lines) + 1) // 2
    if len(lines) > 1:
        for start in (0, len(lines) - size, size // 2):
            part = _Added(path, first + start, lines[start : start + size])
            if any(each.lesson.id == found.lesson.id for each in _recall(index, part)):
                return _line_of(index, part, found)
    return first + next((number for number, line in enumerate(lines) if line), 0)
