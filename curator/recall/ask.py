"""`recall`: the lessons that fit what an agent is doing, a whole change, or past commits."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from curator.errors import RefusedError
from curator.git.diff import Patch, read_changes
from curator.git.run import Git
from curator.memory import steps
from curator.memory.anchors import arrival_commits, work_filter
from curator.memory.cards import waiting_lessons
from curator.memory.context import Context
from curator.memory.state import PendingState
from curator.recall import select
from curator.recall.build import ask_index
from curator.recall.checks import is_hand_written
from curator.recall.document import one_line
from curator.recall.index import RecallIndex
from curator.recall.query import Lesson, Query, Recalled, query_of, with_its_files
from curator.recall.shown import read_log
from curator.results import (
    DiffLesson,
    RecalledLesson,
    RecallLog,
    Replay,
    ReplayedCommit,
    ReplayedLesson,
    ReplayedNote,
    ShownLesson,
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


def _entries_brought(pending: PendingState, patches: Sequence[Patch]) -> set[str]:
    """Those whose lines the change adds, unless it only moves them, as archiving does."""
    added = _stripped(line for patch in patches for line in patch.added)
    removed = _stripped(line for patch in patches for line in patch.removed)
    texts = {id_: entry.written.text.encode() for id_, entry in pending.entries.items()}
    lines = ((id_, _stripped(text.split(b"\n"))) for id_, text in texts.items())
    return {id_ for id_, its in lines if its <= added and not its <= removed}


def _stripped(lines: Iterable[bytes]) -> set[bytes]:
    return {line.removeprefix(b"\xef\xbb\xbf").strip() for line in lines} - {b""}


def _lessons_in(
    index: RecallIndex, patch: Patch, exists: Callable[[Lesson], bool]
) -> list[tuple[int, Recalled]]:
    """Each with the line of the file that brought it."""
    numbers = list(patch.added_numbers())
    numbers.append(numbers[-1] if numbers else max(patch.hunks[0].start, 1))
    found = select.recall(index, _edit_query(patch), exists=exists)
    return sorted(((numbers[each.line], each) for each in found), key=lambda pair: pair[0])


def _edit_query(patch: Patch) -> Query:
    code = b"".join(line + b"\n" for line in patch.added)
    return Query(files=(patch.path,), code=code.decode(errors="replace"))


def replay(context: Context, count: int) -> Replay:
    """What agents would have been told while they wrote the last commits.

    A commit's subject stands for the task, and the lines that it adds to a file for an edit.
    """
    git = context.workspace.git
    if count < 1:
        raise RefusedError("Give the number of commits to replay: 1 or more.", field="count")
    git.require_repository()
    pending = steps.read_state(context)
    is_work = work_filter(pending)
    arrivals = arrival_commits(pending, git, pending.entries.values())
    log = list(last_commits(git, count))

    def look(index: RecallIndex) -> list[list[Recalled]]:
        told = []
        for done, (commit, subject) in enumerate(log):
            context.progress("Replaying commits", done, len(log))
            # A lesson is known only after its own commit. One that has none yet is tried on all.
            later = {commit, *git.run("rev-list", "HEAD", f"^{commit}", "--").decode().split()}
            unknown = {entry for entry, arrival in arrivals.items() if arrival in later}
            told.append(told_on(index, subject, _work_in(context, commit, is_work), unknown))
        return told

    told = ask_index(context, look)
    commits = [replayed(*commit, its) for commit, its in zip(log, told, strict=True)]
    lessons = {each.lesson.key: each.lesson for its in told for each in its}
    counts = Counter(each.lesson.key for its in told for each in its)
    most_shown = [
        ReplayedLesson(id=lessons[key].id, statement=lessons[key].statement, commits=times)
        for key, times in counts.most_common()
    ]
    return Replay(commits=commits, most_shown=most_shown, unanswered=waiting_lessons(pending))


def replayed(commit: str, subject: str, told: Iterable[Recalled]) -> ReplayedCommit:
    lessons = [ReplayedNote(**each.as_json(), file=each.file) for each in told]
    return ReplayedCommit(commit=commit, subject=one_line(subject), lessons=lessons)


def last_commits(git: Git, count: int) -> Iterator[tuple[str, str]]:
    """Newest first, with their subjects. Nobody wrote the lines of a merge."""
    if git.head():
        options = ("-z", "--no-merges", "--no-show-signature", "--format=%H %s")
        for row in git.names("log", *options, f"--max-count={min(count, 1 << 30)}", "HEAD", "--"):
            commit, _, subject = row.partition(" ")
            yield commit, subject


def _work_in(context: Context, commit: str, is_work: Callable[[str], bool]) -> list[Patch]:
    try:
        return [p for p in read_changes(context.workspace.git, commit) if is_work(p.path)]
    except RefusedError as error:  # this clone lacks its parent or its files
        context.warn([error])
        return []


def told_on(
    index: RecallIndex, subject: str, work: Iterable[Patch], unknown: Container[str] = ()
) -> list[Recalled]:
    """As in one session, each lesson once. `unknown` holds the entries not written yet."""
    edits = [_edit_query(patch) for patch in work if is_hand_written(patch)]
    queries = [Query(task=subject), *edits] if edits else []
    found = [
        each
        for query in queries
        for each in select.recall(index, query, exists=lambda lesson: lesson.origin not in unknown)
    ]
    once: dict[str, Recalled] = {}
    for each in sorted(found, key=lambda each: not each.violation):
        once.setdefault(each.lesson.key, each)
    return list(once.values())
