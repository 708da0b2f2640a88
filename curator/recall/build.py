"""Bring the recall index up to date. This needs no run, no model and no network."""

import datetime as dt
import json
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from curator.archive.ageing import ageing_of
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.anchors import anchors_of
from curator.memory.cards import enforced_cards
from curator.memory.citations import broken_citations
from curator.memory.context import Context, scope_context
from curator.memory.outline import outline
from curator.memory.state import PendingState
from curator.memory.summary import summary_lines
from curator.memory.summary_file import STANDING, has_footer, render_summary, sections
from curator.model import SCOPES
from curator.recall.catalogue import SearchIndex
from curator.recall.filing import file_cards
from curator.recall.index import (
    FILE_NAME,
    SCHEMA,
    Opening,
    RecallIndex,
    SummaryLine,
    code_version,
    environment,
    index_if_current,
    index_time,
)
from curator.recall.lessons import Document, documents
from curator.recall.postings import postings_of
from curator.recall.triggers.guess import guessed
from curator.store import layout
from curator.store.cache import Cache
from curator.store.files import write_atomically
from curator.store.local import EACH_FILE, spelling, stamps, writable_folder
from curator.store.settings import global_folder, load_settings, personal_file
from curator.store.workspace import Workspace
from curator.text import escape
from curator.text.digest import digest
from curator.text.markup import normal_form
from curator.text.tokens import count_tokens

_Triggers = list[tuple[str, str, str]]  # keys and literals, with their details as JSON
T = TypeVar("T")
_PAUSES = (0, 0.1, 0.4)  # seconds. On Windows a hook that is reading keeps the file in place
MOST_MATCHED = 2_000  # new entries. An agent may be waiting; older ones stay apart until a run


def build(
    documents: Sequence[Document], about: Mapping[str, object], cache_folder: Path
) -> sqlite3.Connection:
    """In memory, so that it can answer even where it cannot be saved."""
    cache = Cache(cache_folder / "triggers.msgpack", _Triggers)
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    made_by = {"code": code_version(), "environment": environment(), "ended": [], "patched": False}
    lacks_cards = not all(document.lesson.has_card for document in documents)
    documents = sorted(documents, key=lambda document: document.lesson.has_card)
    tables = {
        "lessons VALUES (?, ?, ?)": (
            (row, json.dumps(d.needs), json.dumps(d.lesson)) for row, d in enumerate(documents)
        ),
        "postings VALUES (?, ?, ?, ?)": (
            (term, posting.weight, posting.rows.tobytes(), posting.scores.tobytes())
            for term, posting in postings_of(documents)
        ),
        "triggers VALUES (?, ?, ?, ?)": (
            (key, literal, row, detail)
            for row, document in enumerate(documents)
            for key, literal, detail in _triggers(document, cache)
        ),
    }
    for table, rows in tables.items():
        database.executemany(f"INSERT INTO {table}", rows)
    describe(database, {**about, **made_by, "lacks_cards": lacks_cards})
    cache.save()
    return database


def describe(database: sqlite3.Connection, about: Mapping[str, object]) -> None:
    """The last step of writing an index."""
    rows = ((name, json.dumps(value)) for name, value in about.items())
    database.executemany("REPLACE INTO about VALUES (?, ?)", rows)
    database.commit()


def triggers_of(document: Document) -> _Triggers:
    found = [*file_cards(document), *guessed(document)]
    return [(key, literal, json.dumps(detail)) for key, literal, detail in found]


def _triggers(document: Document, cache: Cache[_Triggers]) -> _Triggers:
    """Finding them is a third of a rebuild, and most entries are as they were the last time."""
    advice, written = document.advice, document.written
    content = repr((advice, document.cards, document.lesson.has_card, written.text, written.fields))
    return cache.get("triggers", content.encode(), lambda: triggers_of(document))


def ask_index(context: Context, question: Callable[[RecallIndex], T]) -> T:
    """Answer from the index, which is rebuilt first if it is out of date or damaged."""
    if index := index_if_current(context.workspace.root, context.today):
        with closing(index), suppress(sqlite3.Error, ValueError):
            if index.knows_the_code():
                return question(index)
    with closing(rebuild_index(context)) as index:
        return question(index)


def refresh_index(context: Context) -> None:
    """After a change of the memory, so that the next hook need not wait."""
    if index_time(context.workspace.root):  # or nobody recalls here, as in the checkout of `pr`
        with suppress(Exception):  # a cache must not make the change look as if it had failed
            ask_index(replace(context, on_warning=lambda _: None), lambda _: None)


def rebuild_index(context: Context) -> RecallIndex:
    database = _build(context)
    save(context.workspace.root, database)
    return RecallIndex(database)


def save(root: Path, database: sqlite3.Connection) -> None:
    """Failing only costs time, since whoever reads the old index sees that it is out of date."""
    folder = writable_folder(root)
    if not folder:
        return
    for pause in _PAUSES:
        time.sleep(pause)
        with suppress(OSError):
            write_atomically(folder / FILE_NAME, database.serialize(), 0o600)
            return


class Scope(NamedTuple):
    name: str
    pending: PendingState
    stamps: dict[str, str]
    narrow: list[str]  # the stamps whose change can end only the lessons of that very file
    cards: str  # the one stamp of all its cards

    def placed(self, document: Document) -> Document:
        """With the paths that it needs written as the stamps have them."""
        root, entries = self.pending.context.workspace.root, self.pending.entries
        needs = (each if each in entries else f"{root}/{each}" for each in document.needs)
        return document._replace(needs=tuple(needs))


def read_scopes(context: Context) -> list[Scope]:
    return [_read(name, scoped) for name, scoped in _scopes(context).items()]


def entry_marks(scopes: Sequence[Scope]) -> dict[str, str]:
    """By entry. One changes with the entry's text, its file or its cards."""
    marks: dict[str, str] = {}
    for id_, each in (pair for scope in scopes for pair in scope.pending.entries.items()):
        state = each.written.text, each.written.source, each.location, each.cards, each.is_lesson
        marks[id_] = marks.get(id_, "") + digest(repr(state), 8)
    return marks


def last_day(scopes: Sequence[Scope]) -> str:
    """Before the next entry expires."""
    ends = (
        end
        for scope in scopes
        for entry in scope.pending.entries.values()
        if (end := entry.written.fields.expires) and end >= scope.pending.today
    )
    return str(min(ends, default=dt.date.max))


def _read(name: str, context: Context) -> Scope:
    root, git = context.workspace.root, context.workspace.git.folder
    cards = f"{root}/{spelling(root, layout.CARDS)}"
    # Even if they are missing: their coming may end any lesson.
    deciding = ("curator.toml", "pyproject.toml", layout.MEMORY, layout.LEDGER)
    before = stamps([cards + EACH_FILE, *(f"{root}/{spelling(root, path)}" for path in deciding)])
    # A pull or another branch may bring a file of lessons into any folder.
    history = stamps(str(git / mark) for mark in ("shallow", "HEAD", "ORIG_HEAD")) if git else {}
    pending, each = steps.read_stamped_state(_offline(context))
    context.warn(pending.files.unreadable.values())
    each = {path: stamp for path, stamp in each.items() if path.rpartition("/")[0] != cards}
    decisive = tuple(path.lower() for path in before)
    folders = (p for p in each if not p.lower().startswith(decisive) and Path(p).is_dir())
    sources = (f"{root}/{path}" for path in pending.files.parsed)
    narrow = [*sources, *folders, *history]
    return Scope(name, pending, each | before | history, narrow, cards + EACH_FILE)


def _build(context: Context) -> sqlite3.Connection:
    watched = stamps(map(str, [personal_file(), global_folder()]))
    # A server's settings may be older than the files that the index will claim to be made from.
    context = replace(context, settings=load_settings(context.workspace.root, context.overrides))
    found: list[Document] = []
    commits: dict[str, str] = {}
    narrow: list[str] = []
    opening = Opening()
    scopes = read_scopes(context)
    days, marks = {"from": str(context.today), "until": last_day(scopes)}, entry_marks(scopes)
    for scope in scopes:
        pending, workspace = scope.pending, scope.pending.context.workspace
        # So that a copy of a rejected lesson is rejected too, and plain opposites are contested.
        pending.record(steps.match(pending, most=MOST_MATCHED))
        anchors, uncommitted = anchors_of(pending)
        enforced, awaits_commit = enforced_cards(pending)
        git = workspace.git.folder
        next_commit = [str(git / "logs/HEAD")] if git and (uncommitted or awaits_commit) else []
        watched |= scope.stamps | stamps(next_commit)
        narrow += scope.narrow + next_commit
        in_summary: set[str] = set()
        if scope.name == "project":
            in_summary, opening = _summary(pending)
        index = SearchIndex(scope.name, ageing_of(pending), pending.context.matcher)
        citations = broken_citations(pending)
        commits |= citations.stamps
        found += map(scope.placed, documents(index, anchors, in_summary, citations, enforced))
    about = {"stamps": watched, "narrow": narrow, "commits": commits, "entries": marks, **days}
    return build(found, {**about, "opening": opening}, context.workspace.cache)


def _scopes(context: Context) -> dict[str, Context]:
    """The project's last, since of two lessons that fit equally the later one is shown."""
    found = {}
    for scope in reversed(SCOPES):
        try:
            scoped = scope_context(context, scope)
        except RefusedError as error:  # no reason to withhold the project's own lessons
            context.warn([error])
            continue
        if scoped:
            found[scoped.workspace.root] = scope, scoped
    return dict(found.values())


def _offline(context: Context) -> Context:
    """With no model, and a git that fetches nothing."""
    workspace = Workspace(context.workspace.root, offline=True)
    settings = msgspec.structs.replace(context.settings, matcher="lexical")
    return replace(context, workspace=workspace, settings=settings, progress=lambda *_: None)


def _summary(pending: PendingState) -> tuple[set[str], Opening]:
    """The lessons that a session starts with, and what has changed since a run wrote them."""
    settings = pending.context.settings
    text = pending.context.workspace.read_text(layout.SUMMARY)
    stored = normal_form(text)
    wanted = summary_lines(pending, pending.files.outline)
    lines = render_summary(wanted, settings.summary_tokens, "", pending.today).lines
    written = [line for line in lines if normal_form(escape.block(line.text)) in stored]
    new = [line for line in lines if line.section == STANDING and line not in written]
    # A lesson may have expired since, or a person may have deleted or reworded its bullet.
    in_force = {normal_form(escape.block(line.text)) for line in wanted}
    said = {normal_form(bullet.head.text) for bullet in outline(text).bullets}
    corrected = None
    if has_footer(text) and not said <= in_force:
        room = settings.summary_tokens - count_tokens(sections(new))
        rest = [line for line in wanted if line not in new]
        summary = render_summary(rest, room, "", pending.today)
        corrected, written = summary.text, list(summary.lines)
    ids = {line.pattern for line in written + new if line.pattern}
    rules = [SummaryLine(line.pattern or "", escape.block(line.text)) for line in new]
    return ids, Opening(rules, corrected)
