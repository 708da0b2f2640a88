"""Bring the recall index up to date. This needs no run, no model and no network."""

import datetime as dt
import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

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
    open_index,
)
from curator.recall.lessons import Document, documents
from curator.recall.postings import postings_of
from curator.recall.triggers.guess import guessed
from curator.store import layout
from curator.store.cache import Cache
from curator.store.files import write_atomically
from curator.store.local import local_folders, stamps, writable_folder
from curator.store.settings import global_folder, load_settings, personal_file
from curator.store.workspace import Workspace
from curator.text import escape
from curator.text.markup import normal_form
from curator.text.tokens import count_tokens

_Triggers = list[tuple[str, str, str]]  # keys and literals, with their details as JSON
T = TypeVar("T")
_MOST_MATCHED = 2_000  # new entries. An agent may be waiting; older ones stay apart until a run


def build(
    documents: Sequence[Document], about: Mapping[str, object], cache_folder: Path
) -> sqlite3.Connection:
    """In memory, so that it can answer even where it cannot be saved."""
    cache = Cache(cache_folder / "triggers.msgpack", _Triggers)
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    about = {**about, "code": code_version(), "environment": environment()}
    documents = sorted(documents, key=lambda document: document.lesson.has_card)
    tables = {
        "about VALUES (?, ?)": ((name, json.dumps(value)) for name, value in about.items()),
        "lessons VALUES (?, ?, ?)": (
            (row, d.written.source, json.dumps(d.lesson)) for row, d in enumerate(documents)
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
    database.commit()
    cache.save()
    return database


def _triggers(document: Document, cache: Cache[_Triggers]) -> _Triggers:
    """Finding them is a third of a rebuild, and most entries are as they were the last time."""
    advice, written = document.advice, document.written
    content = repr((advice, document.cards, document.lesson.has_card, written.text, written.fields))

    def find() -> _Triggers:
        found = [*file_cards(document), *guessed(document)]
        return [(key, literal, json.dumps(detail)) for key, literal, detail in found]

    return cache.get("triggers", content.encode(), find)


def ask_index(context: Context, question: Callable[[RecallIndex], T]) -> T:
    """Answer from the index, which is rebuilt first if it is out of date or damaged."""
    with suppress(sqlite3.Error, ValueError):
        index = open_index(context.workspace.root)
        if index and index.is_current(str(context.today)) and index.knows_the_code():
            return question(index)
    return question(rebuild_index(context))


def refresh_index(context: Context) -> None:
    """After a change of the memory: hooks within a session answer from the index as it is."""
    root = context.workspace.root
    if not open_index(root):  # nobody recalls here, as in the checkout that `pr` works in
        return
    try:
        ask_index(replace(context, on_warning=lambda _: None), lambda _: None)
    except Exception:  # the change is made, and a cache must not make it look as if it had failed
        # Silence is better than a lesson that has just been rejected.
        for folder in local_folders(root):
            with suppress(OSError):
                (folder / FILE_NAME).unlink()


def rebuild_index(context: Context) -> RecallIndex:
    database = _build(context)
    folder = writable_folder(context.workspace.root)
    if folder:
        with suppress(OSError):  # a cache that cannot be saved only costs time
            write_atomically(folder / FILE_NAME, database.serialize(), 0o600)
    return RecallIndex(database)


def _build(context: Context) -> sqlite3.Connection:
    watched = stamps(map(str, [personal_file(), global_folder()]))
    # A server's settings may be older than the files that the index will claim to be made from.
    context = replace(context, settings=load_settings(context.workspace.root, context.overrides))
    found: list[Document] = []
    commits: dict[str, str] = {}
    opening = Opening()
    last_day = dt.date.max
    for scope, scoped in _scopes(context).items():
        pending, its_stamps = steps.read_stamped_state(_offline(scoped))
        watched |= its_stamps
        context.warn(pending.files.unreadable.values())
        # So that a copy of a rejected lesson is rejected too, and plain opposites are contested.
        pending.record(steps.match(pending, most=_MOST_MATCHED))
        anchors, uncommitted = anchors_of(pending)
        enforced, awaits_commit = enforced_cards(pending)
        git = scoped.workspace.git.folder
        if git:  # more history may bring more anchors
            marks = ["shallow", *(["logs/HEAD", "HEAD"] if uncommitted or awaits_commit else [])]
            watched |= stamps(str(git / name) for name in marks)
        in_summary: set[str] = set()
        if scope == "project":
            in_summary, opening = _summary(pending)
        index = SearchIndex(scope, ageing_of(pending), pending.context.matcher)
        citations = broken_citations(pending)
        commits |= citations.stamps
        found += documents(index, anchors, in_summary, citations, enforced)
        ends = filter(None, (entry.written.fields.expires for entry in pending.entries.values()))
        last_day = min([last_day, *(end for end in ends if end >= context.today)])
    days = {"from": str(context.today), "until": str(last_day)}
    about = {"stamps": watched, "commits": commits, "opening": opening, **days}
    return build(found, about, context.workspace.cache)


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
