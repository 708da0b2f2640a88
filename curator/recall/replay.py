"""`recall --replay`: what agents would have been told while they wrote the last commits."""

from collections import Counter
from collections.abc import Callable, Iterator

from curator.errors import RefusedError
from curator.git.diff import read_changes
from curator.git.run import Git
from curator.memory import steps
from curator.memory.anchors import arrival_commits, work_filter
from curator.memory.context import Context
from curator.recall import select
from curator.recall.ask import edit_query, is_hand_written
from curator.recall.build import ask_index
from curator.recall.document import one_line
from curator.recall.index import RecallIndex
from curator.recall.query import Query, Recalled
from curator.results import RecalledLesson, Replay, ReplayedCommit, ReplayedLesson


def replay(context: Context, count: int) -> Replay:
    """A commit's subject stands for the task, and the lines that it adds to a file for an edit."""
    git = context.workspace.git
    if count < 1:
        raise RefusedError("Give the number of commits to replay: 1 or more.", field="count")
    git.require_repository()
    pending = steps.read_state(context)
    is_work = work_filter(pending)
    arrivals = arrival_commits(pending, git, pending.entries.values())
    log = list(_last_commits(git, count))

    def look(index: RecallIndex) -> list[list[Recalled]]:
        told = []
        for done, (commit, subject) in enumerate(log):
            context.progress("Replaying commits", done, len(log))
            # A lesson is known only after its own commit. One that has none yet is tried on all.
            later = {commit, *git.run("rev-list", "HEAD", f"^{commit}", "--").decode().split()}
            unknown = {entry for entry, arrival in arrivals.items() if arrival in later}
            told.append(_told(index, _queries(context, commit, subject, is_work), unknown))
        return told

    told = ask_index(context, look)
    commits = [
        ReplayedCommit(
            commit=commit,
            subject=one_line(subject),
            lessons=[RecalledLesson(**each.as_json()) for each in its],
        )
        for (commit, subject), its in zip(log, told, strict=True)
    ]
    lessons = {each.lesson.key: each.lesson for its in told for each in its}
    counts = Counter(each.lesson.key for its in told for each in its)
    most_shown = [
        ReplayedLesson(id=lessons[key].id, statement=lessons[key].statement, commits=times)
        for key, times in counts.most_common()
    ]
    return Replay(commits=commits, most_shown=most_shown)


def _last_commits(git: Git, count: int) -> Iterator[tuple[str, str]]:
    """Newest first, with their subjects. Nobody wrote the lines of a merge."""
    if git.head():
        options = ("-z", "--no-merges", "--no-show-signature", "--format=%H %s")
        for row in git.names("log", *options, f"--max-count={min(count, 1 << 30)}", "HEAD", "--"):
            commit, _, subject = row.partition(" ")
            yield commit, subject


def _queries(
    context: Context, commit: str, subject: str, is_work: Callable[[str], bool]
) -> list[Query]:
    """None for a commit that only changes lessons."""
    try:
        patches = read_changes(context.workspace.git, commit)
    except RefusedError as error:  # this clone lacks its parent or its files
        context.warn([error])
        return []
    edits = [edit_query(p) for p in patches if is_hand_written(p) and is_work(p.path)]
    return [Query(task=subject), *edits] if edits else []


def _told(index: RecallIndex, queries: list[Query], unknown: set[str]) -> list[Recalled]:
    """As in one session, each lesson once. `unknown` holds the entries not written yet."""
    found = [
        each
        for query in queries
        for each in select.recall(index, query, exists=lambda lesson: lesson.origin not in unknown)
    ]
    once: dict[str, Recalled] = {}
    for each in sorted(found, key=lambda each: not each.violation):
        once.setdefault(each.lesson.key, each)
    return list(once.values())
