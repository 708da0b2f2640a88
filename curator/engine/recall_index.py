"""Bring the recall index up to date. This needs no run, no model and no network."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace

import msgspec

from curator.choices import SCOPES
from curator.curation.summary import wanted_lines
from curator.engine import steps
from curator.engine.anchors import anchors_of
from curator.engine.context import Context, deadline_in
from curator.engine.draft import Draft
from curator.engine.scopes import scope_context
from curator.errors import RefusedError
from curator.recall.build import build
from curator.recall.index import FILE_NAME, RecallIndex, SummaryLine, open_index
from curator.recall.lessons import Document, documents
from curator.recall.search_index import SearchIndex
from curator.render import escape
from curator.render.summary import render_summary
from curator.store import layout
from curator.store.files import write_atomically
from curator.store.local import writable_folder
from curator.store.settings import global_folder, personal_file
from curator.store.stamps import stamps
from curator.text.markup import normal_form

_MATCHING_SECONDS = 3  # an agent may be waiting; what is left stays apart until a run


def current_index(context: Context) -> RecallIndex:
    index = open_index(context.workspace.root)
    return index if index and index.is_current(str(context.today)) else rebuild_index(context)


def rebuild_index(context: Context) -> RecallIndex:
    watched = stamps(map(str, [personal_file(), global_folder()]))
    found: list[Document] = []
    rules: list[SummaryLine] = []
    last_day = dt.date.max
    for scope, scoped in _scopes(context).items():
        draft, its_stamps = steps.read_stamped_draft(_without_models(scoped))
        watched |= its_stamps
        # So that a copy of a rejected lesson is rejected too, and plain opposites are contested.
        draft.record(steps.match(draft, deadline_in(_MATCHING_SECONDS)))
        anchors, uncommitted = anchors_of(draft)
        git = scoped.workspace.git.folder
        if git and uncommitted:
            watched |= stamps(str(git / name) for name in ("logs/HEAD", "HEAD"))
        in_summary: set[str] = set()
        if scope == "project":
            in_summary, rules = _summary(draft)
        index = SearchIndex(scope, draft.ageing(), draft.context.matcher)
        found += documents(index, anchors, in_summary)
        ends = filter(None, (entry.written.fields.expires for entry in draft.entries.values()))
        last_day = min([last_day, *(end for end in ends if end >= context.today)])
    days = {"from": str(context.today), "until": str(last_day)}
    database = build(found, {"stamps": watched, "new_standing_rules": rules, **days})
    folder = writable_folder(context.workspace.root)
    if folder:
        with suppress(OSError):  # a cache that cannot be saved only costs time
            write_atomically(folder / FILE_NAME, database.serialize(), 0o600)
    return RecallIndex(database)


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


def _without_models(context: Context) -> Context:
    settings = msgspec.structs.replace(context.settings, matcher="lexical")
    return replace(context, settings=settings, progress=lambda *_: None)


def _summary(draft: Draft) -> tuple[set[str], list[SummaryLine]]:
    """The lessons that a session starts with, and those of them that no run has written yet."""
    settings = draft.context.settings
    stored = normal_form(draft.context.workspace.read_text(layout.SUMMARY))
    wanted = wanted_lines(draft.memory, draft.files.outline, settings.min_sessions, draft.today)
    lines = render_summary(wanted, settings.summary_tokens, "", draft.today).lines
    written = [line for line in lines if normal_form(escape.block(line.text)) in stored]
    new = [line for line in lines if line.section == "Standing rules" and line not in written]
    ids = {line.pattern for line in written + new if line.pattern}
    return ids, [SummaryLine(line.pattern or "", escape.block(line.text)) for line in new]
