"""Put the entries that have changed into a large index, so that hooks need not wait for a rebuild.

They are not compared with the other entries and get no commit, so a rebuild must follow.
"""

import json
import sqlite3
from array import array
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from curator.archive.ageing import ageing_of
from curator.memory import steps
from curator.memory.cards import enforced_cards
from curator.memory.citations import Citations
from curator.memory.context import open_context
from curator.recall import build
from curator.recall.catalogue import SearchIndex
from curator.recall.index import RecallIndex, open_index
from curator.recall.lessons import Document, documents
from curator.recall.postings import postings_of
from curator.store.local import stamps


def patch_index(root: Path) -> None:
    """Does nothing unless all that has changed is lessons and cards."""
    context, old = open_context(root), open_index(root)
    if not old:
        return
    with closing(old):
        if not old.is_for(str(context.today)):
            return
        database = old.copy()
    with closing(RecallIndex(database)) as index:
        scopes = build.read_scopes(replace(context, reads_history=False))
        known = index.about("stamps")
        now = {path: stamp for scope in scopes for path, stamp in scope.stamps.items()}
        now |= stamps(known.keys() - now.keys())
        narrow = {*index.about("narrow"), *(path for scope in scopes for path in scope.narrow)}
        changed = {path for path, stamp in now.items() if stamp != known.get(path)}
        if changed <= narrow.union(scope.cards for scope in scopes):
            about = _replace_entries(database, index, scopes)
            build.describe(database, {**about, "stamps": now, "narrow": sorted(narrow)})
            build.save(root, database)


def _replace_entries(
    database: sqlite3.Connection, index: RecallIndex, scopes: Sequence[build.Scope]
) -> dict[str, object]:
    before, now = index.about("entries"), build.entry_marks(scopes)
    changed = {id_ for id_ in before.keys() | now.keys() if before.get(id_) != now.get(id_)}
    ended = index.rows_needing(changed)
    lessons = list(map(index.lesson, ended))
    wanted = changed.union(lesson.origin for lesson in lessons)
    in_summary = {lesson.id for lesson in lessons if lesson.in_summary}
    last_day = min(index.about("until"), build.last_day(scopes))
    new = [each for scope in scopes for each in _documents(scope, wanted, in_summary)]
    new.sort(key=lambda document: document.lesson.has_card)
    _append(database, index, new)
    return {
        "entries": now,
        "until": last_day,
        "ended": [*index.about("ended"), *ended],
        "patched": True,
        "lacks_cards": index.lacks_cards() or not all(each.lesson.has_card for each in new),
    }


def _documents(scope: build.Scope, wanted: set[str], in_summary: set[str]) -> list[Document]:
    pending, ledger = scope.pending, scope.pending.ledger
    patterns = {ledger.pattern_of(id_) for id_ in wanted.intersection(pending.entries)}
    if not patterns:
        return []
    # With all that was decided on, so that a copy of a rejected or muted lesson is not told.
    pending.narrow(
        id_
        for id_, entry in pending.entries.items()
        if (pattern := ledger.pattern_of(id_)) in patterns
        or ledger.about(pattern).has_decision
        or ledger.about(pattern).muted
        or entry.written.fields.supersedes
        or entry.written.flagged
        or id_ in pending.edited
    )
    pending.record(steps.match(pending, most=build.MOST_MATCHED))
    search = SearchIndex(scope.name, ageing_of(pending), pending.context.matcher)
    found = documents(search, {}, in_summary, Citations(), enforced_cards(pending)[0])
    return [scope.placed(each) for each in found if each.lesson.origin in wanted]


def _append(database: sqlite3.Connection, index: RecallIndex, new: Sequence[Document]) -> None:
    first = index.size()
    for row, document in enumerate(new, first):
        lesson = row, json.dumps(document.needs), json.dumps(document.lesson)
        database.execute("INSERT INTO lessons VALUES (?, ?, ?)", lesson)
        triggers = ((key, part, row, detail) for key, part, detail in build.triggers_of(document))
        database.executemany("INSERT INTO triggers VALUES (?, ?, ?, ?)", triggers)
    for term, added in postings_of(new):
        empty = added.weight, array("I"), array("f")
        weight, rows, scores = index.postings([term]).get(term, empty)
        rows.extend(first + row for row in added.rows)
        posting = term, weight, rows.tobytes(), (scores + added.scores).tobytes()
        database.execute("REPLACE INTO postings VALUES (?, ?, ?, ?)", posting)
