"""Bring the recall index up to date. This needs no run, no model and no network."""

import datetime as dt
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from curator.agents.loading import is_instruction_file
from curator.archive.ageing import ageing_of
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.anchors import anchors_of
from curator.memory.attention import showable
from curator.memory.cards import enforced_cards
from curator.memory.citations import broken_citations
from curator.memory.context import Context, scope_context
from curator.memory.outline import outline
from curator.memory.state import PendingState
from curator.memory.summary import scoped_lessons, summary_lines
from curator.memory.summary_file import STANDING, has_footer, render_summary, sections
from curator.model import SCOPES
from curator.recall.catalogue import SearchIndex
from curator.recall.document import Document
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
from curator.recall.lessons import documents
from curator.recall.patch import Known, Place, card_stamps, mark_of, region_mark, wording_of
from curator.recall.postings import postings_of
from curator.recall.triggers.guess import triggers_of
from curator.store import layout
from curator.store.cache import Cache
from curator.store.files import write_atomically
from curator.store.local import EACH_FILE, spelling, stamps, writable_folder
from curator.store.settings import global_folder, load_settings, personal_file
from curator.store.workspace import Workspace
from curator.text import escape
from curator.text.markup import normal_form
from curator.text.tokens import count_tokens
from curator.text.words import words

_Triggers = list[tuple[str, str, str]]  # keys and literals, with their details as JSON
T = TypeVar("T")
_PAUSES = (0, 0.1, 0.4)  # seconds. On Windows a hook that is reading keeps the file in place
MOST_MATCHED = 2_000  # new entries. An agent may be waiting; older ones stay apart until a run


def build(
    documents: Sequence[Document],
    about: Mapping[str, object],
    cache_folder: Path,
    entries: Iterable[Known] = (),
) -> sqlite3.Connection:
    """In memory, so that it can answer even where it cannot be saved."""
    cache = Cache(cache_folder / "triggers.msgpack", _Triggers)
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    made_by = {"code": code_version(), "environment": environment(), "built": time.time_ns()}
    lacks_cards = not all(document.lesson.has_card for document in documents)
    documents = sorted(documents, key=lambda document: document.lesson.has_card)
    tables = {
        "entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)": entries,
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
    about = {**about, **made_by, "lacks_cards": lacks_cards}
    facts = ((name, json.dumps(value)) for name, value in about.items())
    database.executemany("INSERT INTO about VALUES (?, ?)", facts)
    database.commit()
    cache.save()
    return database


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
    narrow: list[str]  # the stamps whose change a patch can follow
    cards: str  # their folder
    card_stamps: dict[str, str]  # by name
    regions: dict[str, str]


def read_scopes(context: Context) -> list[Scope]:
    return [_read(name, scoped) for name, scoped in _scopes(context).items()]


def _known(pending: PendingState, outdated: Mapping[str, object]) -> Iterator[Known]:
    """What a patch needs to know of each entry."""
    root, ledger = pending.context.workspace.root, pending.ledger
    shown = {entry.id for _, entry in showable(ledger, pending.memory)}
    shown -= {*outdated, *ledger.lost_cards}
    for pattern in pending.memory.patterns.values():
        about = ledger.about(pattern.id)
        conditions = pattern.caveats, pattern.context, pattern.objections, pattern.conflicts
        is_plain = not any((*conditions, pattern.is_decided, pattern.reported, about.muted))
        for entry in pattern.entries:
            written = entry.written
            yield Known(
                id=entry.id,
                key=written.key,
                pattern=pattern.id,
                file=f"{root}/{written.source}" if entry.location == "live" else "",
                mark=mark_of(written),
                wording=wording_of(written),
                sessions=len(pattern.sessions),
                plain=is_plain and entry.id in shown,
            )


def _place(scope: Scope) -> Place:
    pending, settings = scope.pending, scope.pending.context.settings
    ids, root = pending.ledger.ids, pending.context.workspace.root
    owners = {f"{root}/{p}": ids.get(c.entry, c.entry) for p, c in pending.files.cards.items()}
    refused = (
        text
        for p in pending.memory.patterns.values()
        if p.retired or p.expired or p.status == "flagged" or pending.ledger.about(p.id).muted
        for text in (p.statement, *(entry.written.statement for entry in p.entries))
    )
    return Place(
        scope=scope.name,
        root=str(root),
        globs=[*layout.USUAL_SOURCES, *settings.all_sources],
        exclude=list(settings.exclude),
        not_secrets=list(settings.not_secrets),
        sources=list(pending.files.parsed),
        card_folder=scope.cards,
        cards={
            name: (stamp, owners.get(f"{scope.cards}/{name}", ""))
            for name, stamp in scope.card_stamps.items()
        },
        refused=[list(words(text)) for text in dict.fromkeys(refused)],
        regions=scope.regions,
    )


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
    each_card = card_stamps(cards)
    pending, each = steps.read_stamped_state(_offline(context))
    context.warn(pending.files.unreadable.values())
    each = {path: stamp for path, stamp in each.items() if path.rpartition("/")[0] != cards}
    decisive = tuple(path.lower() for path in before)
    folders = (p for p in each if not p.lower().startswith(decisive) and Path(p).is_dir())
    sources = (f"{root}/{path}" for path in pending.files.parsed)
    uses = (path for path in each if path.endswith(".used"))
    watched = (path.removeprefix(f"{root}/") for path in each)
    regions = {p: region_mark(context.workspace, p) for p in watched if is_instruction_file(p)}
    narrow = [*sources, *folders, *uses, *history, cards + EACH_FILE]
    narrow += (f"{root}/{path}" for path in regions)
    return Scope(name, pending, each | before | history, narrow, cards, each_card, regions)


def _build(context: Context) -> sqlite3.Connection:
    watched = stamps(map(str, [personal_file(), global_folder()]))
    # A server's settings may be older than the files that the index will claim to be made from.
    context = replace(context, settings=load_settings(context.workspace.root, context.overrides))
    found: list[Document] = []
    commits: dict[str, str] = {}
    narrow: list[str] = []
    opening = Opening()
    scopes = read_scopes(context)
    days = {"from": str(context.today), "until": last_day(scopes)}
    known: list[Known] = []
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
        held = scoped_lessons(pending).on_disk() if scope.name == "project" else {}
        for each in documents(index, anchors, in_summary, citations, enforced):
            agents = held.get((each.lesson.id, each.advice), ())
            found.append(each._replace(lesson=each.lesson._replace(in_rules_of=agents)))
        known += _known(pending, citations.by_entry)
    about = {"stamps": watched, "narrow": narrow, "commits": commits, **days}
    places = list(map(_place, scopes))
    return build(
        found, {**about, "opening": opening, "places": places}, context.workspace.cache, known
    )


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
