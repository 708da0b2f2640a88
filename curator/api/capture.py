"""`capture`: lessons from commit messages, test results and pull request text."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple, get_args

from curator.choices import CaptureSource
from curator.engine.context import Context
from curator.engine.inbox import Details, compose, record, session_and_stem
from curator.engine.steps import read_draft
from curator.errors import RefusedError
from curator.results import Capture, CapturedEntry
from curator.screening import redact
from curator.sources.commits import lessons_in
from curator.sources.prose import Captured
from curator.sources.test_reports import failures_in
from curator.store.failures import seen_before
from curator.store.git import history
from curator.store.sessions import session_file
from curator.store.transaction import TRAILER
from curator.text.digest import digest
from curator.text.markup import code_span, normal_form
from curator.text.phrases import printable

SOURCES = get_args(CaptureSource)
MAX_CHARACTERS = 32 * 2**20
_MAX_MESSAGE = 200_000
_MOST_FAILURES = 10  # more at once is one broken build, not so many lessons


class _Find(NamedTuple):
    lesson: Captured
    source: str
    session: str
    day: dt.date
    evidence: str | None = None


def commits(context: Context, revisions: str | None, dry_run: bool) -> Capture:
    finds: list[_Find] = []
    for commit in history.commits(context.workspace.git, revisions):
        if f"\n{TRAILER}: " not in commit.message:  # curator's own commits teach nothing
            session = f"{redact(commit.author)} {commit.day}"
            finds += (
                _Find(lesson, "git-hook", session, commit.day, f"commit {commit.id}")
                for lesson in lessons_in(commit.message[:_MAX_MESSAGE])
            )
    return _write(context, finds, dry_run)


def text(
    context: Context, content: str, source: str, session: str | None, dry_run: bool
) -> Capture:
    if source not in SOURCES:
        raise RefusedError(f"`source` must be one of {', '.join(SOURCES)}.")
    most = MAX_CHARACTERS if source == "ci" else _MAX_MESSAGE
    if len(content) > most:
        raise RefusedError(
            f"`text` has more than {most:,} characters. Give less at a time.", field="text"
        )
    name, _ = session_and_stem(context, session)
    if source == "ci":
        lessons = _recurring(context, content, dry_run)
    else:
        lessons = lessons_in(content, is_review=source == "pr-review")
    return _write(context, [_Find(each, source, name, context.today) for each in lessons], dry_run)


def _recurring(context: Context, report: str, dry_run: bool) -> list[Captured]:
    failures = {failure.identity: failure for failure in failures_in(report)}
    again = seen_before(context.workspace, failures, report, remember=not dry_run)
    return [
        Captured(f"{code_span(f.test)} has failed in more than one run", f.message or None)
        for identity, f in failures.items()
        if identity in again
    ][:_MOST_FAILURES]


def _write(context: Context, finds: Sequence[_Find], dry_run: bool) -> Capture:
    if not finds:
        return Capture(added=[], repeated=0, dry_run=dry_run)
    # By words alone: an amended commit or a later day must not make a second entry. The ledger
    # remembers the ones that a person has deleted.
    seen = read_draft(context).state.seen.values()
    known = {(normal_form(s.statement), s.session) for s in seen if s.confidence == "auto"}
    said = {statement for statement, _ in known}
    added = []
    for lesson, source, session, day, evidence in finds:
        text, why = (redact(printable(t)) if t else None for t in lesson)
        details = Details(confidence="auto", source=source, why=why, evidence=evidence)
        # A file for each lesson, so that no two branches write the same one differently.
        path = session_file(f"{source}-{day}-{digest(f'{text} {session} {evidence}', 8)}", ".md")
        try:
            entry = compose(text or "", session, day, details, path)
        except RefusedError as error:
            context.warn([f"One lesson was passed over. {error}"])
            continue
        statement = normal_form(entry.written.statement)
        if (statement, session) in known or (source != "git-hook" and statement in said):
            continue
        known.add((statement, session))
        said.add(statement)
        if not record(context, path, entry, (), dry_run):
            written = entry.written
            added.append(
                CapturedEntry(
                    id=written.key, statement=written.statement, session=session, file=path
                )
            )
    return Capture(added=added, repeated=len(finds) - len(added), dry_run=dry_run)
