"""`capture`: lessons from commit messages, test results and pull request text."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, get_args
from xml.etree import ElementTree

from curator.capture.commits import Captured, lessons_in
from curator.capture.inbox import Details, compose, record, session_and_stem
from curator.errors import RefusedError
from curator.git import history
from curator.memory.context import Context
from curator.memory.steps import read_state
from curator.model import CaptureSource
from curator.results import Capture, CapturedEntry
from curator.screening import redact
from curator.store.files import write_private
from curator.store.inbox import session_file
from curator.store.transaction import TRAILER
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.markup import code_span, normal_form
from curator.text.phrases import printable

_SUMMARY = re.compile(r"^(?:\S+Z )?(?:FAILED|ERROR) (\S+?)(?:\[.*?\])?(?: - (.*))?$", re.MULTILINE)
_PYTEST = re.compile(r"\b\d+ (?:passed|failed|errors?|skipped)\b|no tests ran")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_VARYING = re.compile(r"0x[0-9a-f]+|/tmp/\S+|\d+(?:\.\d+)?")
_LONGEST = 160
_REMEMBERED = 20_000
_SOURCES = get_args(CaptureSource)
MAX_CHARACTERS = 32 * 2**20
_MAX_MESSAGE = 200_000
_MOST_FAILURES = 10  # more at once is one broken build, not so many lessons


class Failure(NamedTuple):
    test: str
    message: str

    @property
    def identity(self) -> str:
        """The same for one fault in different runs."""
        return f"{self.test} {_VARYING.sub('#', self.message)[:60]}"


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
    if source not in _SOURCES:
        raise RefusedError(f"`source` must be one of {', '.join(_SOURCES)}.")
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
    again = _seen_before(context.workspace, failures, report, remember=not dry_run)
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
    seen = read_state(context).ledger.seen.values()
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


def failures_in(report: str) -> list[Failure]:
    report = report.lstrip("\ufeff \r\n")
    found = _junit(report) if report.startswith("<") else _pytest(report)
    brief = (
        Failure(test, " ".join(message.partition("\n")[0].split())[:_LONGEST])
        for test, message in found
    )
    return list({failure.identity: failure for failure in brief}.values())


def _junit(report: str) -> Iterator[Failure]:
    # Entities are how a small XML file expands without limit, or reads another file.
    if "<!ENTITY" in report:
        raise RefusedError("A test report needs no XML entities, and this one defines some.")
    try:
        root = ElementTree.fromstring(report)
    except ElementTree.ParseError as error:
        raise RefusedError(
            f"The report is not valid XML ({error}). Give the whole file."
        ) from error
    for case in root.iter("testcase"):
        name = ".".join(filter(None, (case.get("classname"), case.get("name")))).partition("[")[0]
        for fault in (child for child in case if child.tag in ("failure", "error", "flakyFailure")):
            yield Failure(name, (fault.get("message") or fault.text or "").strip())


def _pytest(report: str) -> Iterator[Failure]:
    text = _COLOUR.sub("", report).replace("\r\n", "\n")
    rows = _SUMMARY.findall(text)
    if not rows and not _PYTEST.search(text):
        raise RefusedError("That is neither JUnit XML nor pytest's output. Give one of those.")
    for test, message in rows:
        # As JUnit XML names it, so that both kinds of report agree.
        yield Failure(
            re.sub(r"\.py(?=::|$)", "", test).replace("::", ".").replace("/", "."), message
        )


def _seen_before(
    workspace: Workspace, failures: Collection[str], report: str, remember: bool
) -> set[str]:
    """Those of the failures that another report had too."""
    file, rows = workspace.cache / "failures", []
    with suppress(OSError):
        rows = file.read_text("ascii", "ignore").splitlines()
    mark = digest(report)
    elsewhere = {row.partition(" ")[0] for row in rows if not row.endswith(mark)}
    if remember and failures:
        rows = list(dict.fromkeys([*rows, *(f"{digest(failure)} {mark}" for failure in failures)]))
        write_private(file, "".join(f"{row}\n" for row in rows[-_REMEMBERED:]).encode())
    return {failure for failure in failures if digest(failure) in elsewhere}
