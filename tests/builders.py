"""Entries and memories made in memory, for direct tests of the pure rules."""

import datetime as dt

from curator.archive.ageing import Ageing
from curator.memory.ledger_state import LedgerState, founded_by
from curator.memory.promotion import MemoryBuilder
from curator.model import Entry, Fields, ParsedEntry
from curator.store.records import Joined, Seen
from curator.store.settings import Settings

TODAY = dt.date(2026, 6, 1)
SOURCE = "context/learnings.md"
PATTERN = "p-000000000000"


def parsed(text="Use pnpm", key="e-000000000000", source=SOURCE, **given):
    own = {name: given.pop(name) for name in list(given) if name in ParsedEntry.__slots__}
    return ParsedEntry(key, text, text, text, source, 1, 0, 0, fields=Fields(**given), **own)


def made(number, session, age=0, text="Use pnpm", **given):
    id_ = f"e-{number:012}"
    return Entry(id_, parsed(text, id_, **given), TODAY - dt.timedelta(age), session, number)


def ageing(entries, records=(), uses=(), **settings):
    """The entries as one pattern, with these records recorded."""
    state, chosen = LedgerState(), Settings(**settings)
    for entry in entries:
        state.apply(
            Seen(entry.id, entry.day, entry.session, SOURCE, entry.written.statement), TODAY
        )
        state.apply(Joined(founded_by(entry.id), PATTERN, "test"), TODAY)
    for record in records:
        state.apply(record, TODAY)
    by_id = {entry.id: entry for entry in entries}
    memory = MemoryBuilder(state, by_id, {}, uses, chosen.min_sessions, TODAY).memory
    return Ageing(state, memory, {SOURCE}, chosen, TODAY)


def pattern(entries, records=(), **options):
    return ageing(entries, records, **options).memory.patterns[PATTERN]
