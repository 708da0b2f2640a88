"""What one lesson would do with its cards as they stand in a pending state. Nothing is saved."""

from contextlib import closing

from curator.archive.ageing import ageing_of
from curator.git.diff import read_commits
from curator.memory.anchors import anchors_of, work_filter
from curator.memory.citations import broken_citations
from curator.memory.state import PendingState
from curator.recall.ask import last_commits, replayed, told_on
from curator.recall.build import build
from curator.recall.catalogue import SearchIndex
from curator.recall.checks.lint import lint_lesson
from curator.recall.index import RecallIndex
from curator.recall.lessons import documents
from curator.results import CardPreview

_COMMITS, _MOST_FINDINGS = 50, 20


def preview(pending: PendingState, lesson: str) -> CardPreview:
    """The other lessons are indexed too, since they compete with it for a place."""
    context, is_work = pending.context, work_filter(pending)
    git = context.workspace.git.local
    search = SearchIndex("project", ageing_of(pending), context.matcher)
    every = list(documents(search, anchors_of(pending)[0], (), broken_citations(pending)))
    log = [commit for commit, _ in last_commits(git, _COMMITS)]
    read = read_commits(git, log, is_work)
    commits = [read[commit] for commit in log if commit in read and read[commit].patches]
    fired = []
    with closing(RecallIndex(build(every, {}, context.workspace.cache))) as index:
        for commit, subject, patches in commits:
            if told := [t for t in told_on(index, subject, patches) if t.lesson.id == lesson]:
                fired.append(replayed(commit, subject, told))
        found = lint_lesson(pending, index, lesson)
    return CardPreview(
        told=list(dict.fromkeys(d.lesson.statement for d in every if d.lesson.id == lesson)),
        commits=len(commits),
        fired=fired,
        findings=found[:_MOST_FINDINGS],
        total_findings=len(found),
    )
