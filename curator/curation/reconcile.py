"""Compare the files with the ledger, to find new, edited and deleted entries."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from curator.curation import entry_edits
from curator.curation.ledger_state import LedgerState
from curator.curation.sessions import Dated
from curator.model import Entry, Fields, Location, ParsedEntry
from curator.screening import hazard
from curator.store.facts import Fact, Gone, Seen

# A file that loses all of at least this many entries at once was rotated, not corrected.
ROTATION = 5

LocatedEntry = tuple[ParsedEntry, Location]
Dating = Callable[[Sequence[ParsedEntry]], Mapping[str, Dated]]


def reconcile(
    state: LedgerState, found: Sequence[LocatedEntry], sources: Collection[str], date: Dating
) -> list[Fact]:
    """Facts for the entries that are new, edited, moved, back or gone."""
    present: dict[str, LocatedEntry] = {}
    new: dict[str, ParsedEntry] = {}
    for written, location in found:
        if known := state.ids.get(written.key):
            present.setdefault(known, (written, location))
        else:
            new.setdefault(written.key, written)
    missing = [
        seen
        for entry, seen in state.seen.items()
        if entry not in present and entry not in state.gone and entry not in state.archived
    ]
    replaced = entry_edits.replacements(list(new.values()), missing, sources)
    for key, entry in replaced.items():
        present[entry] = new.pop(key), "live"
    facts: list[Fact] = []
    unsure = [w for e, (w, at) in present.items() if at == "live" and state.seen[e].provisional]
    dates = date([*new.values(), *unsure])
    for entry, (written, location) in present.items():
        seen = state.seen[entry]
        dated = Dated(seen.day, seen.session, seen.provisional)
        changed = written.key != (seen.key or entry) or written.source != seen.source
        if written.key in dates and not dates[written.key].provisional:
            dated, changed = dates[written.key], True
        if entry in state.gone or (location == "live" and changed):
            facts.append(seen_fact(entry, written, dated, seen))
    facts += (seen_fact(key, written, dates[key]) for key, written in new.items())
    lost = Counter(seen.source for seen in missing if seen.entry not in present)
    kept = {written.source for written, location in present.values() if location == "live"}
    for seen in (seen for seen in missing if seen.entry not in present):
        emptied = seen.source not in kept and lost[seen.source] >= ROTATION
        decided = state.about(state.pattern_of(seen.entry)).has_decision
        facts.append(Gone(seen.entry, counts=decided or emptied or seen.source not in sources))
    return facts


def entries_of(state: LedgerState, found: Sequence[LocatedEntry]) -> dict[str, Entry]:
    """Every entry that counts, once `reconcile`'s facts are applied."""
    present: dict[str, LocatedEntry] = {}
    for written, location in found:
        present.setdefault(state.ids[written.key], (written, location))
    entries = {}
    for order, (entry, seen) in enumerate(state.seen.items()):
        if entry in state.gone and not state.gone[entry].counts:
            continue
        written, location = present.get(entry) or (_remembered(seen), "gone")
        entries[entry] = Entry(
            entry, written, seen.day, seen.session, order, location, seen.repeats
        )
    return entries


def seen_fact(entry: str, written: ParsedEntry, dated: Dated, old: Seen | None = None) -> Seen:
    """`old` is the line that it updates."""
    return Seen(
        entry=entry,
        day=dated.day,
        session=dated.session,
        provisional=dated.provisional,
        source=written.source,
        statement=written.statement,
        key=None if written.key == entry else written.key,
        signature=entry_edits.signature(written),
        sketch=entry_edits.sketch(written),
        feedback=written.feedback,
        notes=written.fields.notes if written.feedback in ("b", "c") else None,
        # msgspec omits a default only if it is the same object, which a cached value is not.
        type=sys.intern(written.fields.type),
        confidence=sys.intern(written.fields.confidence),
        pinned=written.fields.pinned,
        rollup=written.rollup,
        hazard=written.hazard,
        expires=written.fields.expires,
        repeats=old.repeats if old else (),
        copies=old.copies if old else 1,
    )


def _remembered(seen: Seen) -> ParsedEntry:
    fields = Fields(
        notes=seen.notes,
        type=seen.type,
        confidence=seen.confidence,
        pinned=seen.pinned,
        expires=seen.expires,
    )
    return ParsedEntry(
        key=seen.key or seen.entry,
        statement=seen.statement,
        prose=seen.statement,
        text=seen.statement,
        source=seen.source,
        line=0,
        start=0,
        end=0,
        feedback=seen.feedback,
        fields=fields,
        rollup=seen.rollup,
        hazard=seen.hazard or hazard(seen.statement),
    )
