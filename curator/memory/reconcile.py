"""Compare the files with the ledger, to find new, edited and deleted entries."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from curator.memory import entry_edits
from curator.memory.ledger_state import LedgerState
from curator.memory.sessions import Dated
from curator.model import Entry, Fields, Location, ParsedEntry
from curator.screening import hazard
from curator.store.records import Gone, Joined, Record, Seen

LocatedEntry = tuple[ParsedEntry, Location]
_Dating = Callable[[Sequence[ParsedEntry]], Mapping[str, Dated]]


def entry_records(
    state: LedgerState,
    found: Sequence[LocatedEntry],
    sources: Collection[str],
    date: _Dating,
    contents: Mapping[str, bytes] | None = None,
    unreadable: Collection[str] = (),
) -> list[Record]:
    """Records for the entries that are new, edited, moved, back or gone.

    Those of an `unreadable` file stay as the ledger has them.
    """
    present, new = _known_and_new(state, found)
    unknown = {e for e, seen in state.seen.items() if seen.source in unreadable} - state.gone.keys()
    accounted_for = {*present, *state.gone, *state.archived, *unknown}
    missing = [seen for entry, seen in state.seen.items() if entry not in accounted_for]
    records: list[Record] = []
    reread: set[str] = set()
    for key, olds in entry_edits.predecessors(list(new.values()), missing, contents or {}).items():
        heir = max(olds, key=lambda entry: _standing(state, entry))
        present[heir] = new.pop(key), "live"
        records += (record for old in olds if old != heir for record in _absorbed(state, old, heir))
        reread.update(olds)
    missing = [seen for seen in missing if seen.entry not in reread]
    for key, entry in entry_edits.replacements(list(new.values()), missing, sources).items():
        present[entry] = new.pop(key), "live"
    unsure = [w for e, (w, at) in present.items() if at == "live" and state.seen[e].provisional]
    dates = date([*new.values(), *unsure])
    records += _changed(state, present, dates, reread)
    records += (seen_record(key, written, dates[key]) for key, written in new.items())
    return [*records, *_gone(state, {*present, *unknown}, reread)]


def entries_of(state: LedgerState, found: Sequence[LocatedEntry]) -> dict[str, Entry]:
    """Every entry that counts, once `entry_records` are applied."""
    present, _ = _known_and_new(state, found)
    entries = {}
    for order, (entry, seen) in enumerate(state.seen.items()):
        if entry in state.gone and not state.gone[entry].counts:
            continue
        written, location = present.get(entry) or (_remembered(seen), "gone")
        entries[entry] = Entry(
            entry, written, seen.day, seen.session, order, location, seen.repeats
        )
    return entries


def _known_and_new(
    state: LedgerState, found: Sequence[LocatedEntry]
) -> tuple[dict[str, LocatedEntry], dict[str, ParsedEntry]]:
    """The texts that the ledger has, by id, and the others, by key."""
    known: dict[str, LocatedEntry] = {}
    new: dict[str, ParsedEntry] = {}
    for written, location in found:
        if id_ := state.ids.get(written.key):
            known.setdefault(id_, (written, location))
        else:
            new.setdefault(written.key, written)
    return known, new


def _changed(
    state: LedgerState,
    present: Mapping[str, LocatedEntry],
    dates: Mapping[str, Dated],
    reread: Collection[str],
) -> Iterator[Seen]:
    """Known entries that are edited, moved, back, or dated for sure at last."""
    for entry, (written, location) in present.items():
        seen = state.seen[entry]
        dated = Dated(seen.day, seen.session, seen.provisional)
        changed = written.key != (seen.key or entry) or written.source != seen.source
        if written.key in dates and not dates[written.key].provisional:
            dated, changed = dates[written.key], True
        if entry in state.gone or (location == "live" and changed):
            yield seen_record(entry, written, dated, seen, reread=entry in reread)


def _gone(state: LedgerState, present: Collection[str], reread: Collection[str]) -> Iterator[Gone]:
    """An entry that no file holds counts for nothing, unless its pattern was decided.

    A decided pattern needs its entries to stand in MEMORY.md, or to keep a rejected text out.
    Earlier records are corrected too: a merge or an undo may have changed what is decided.
    """
    absent = [entry for entry in state.seen if entry not in present and entry not in reread]
    written = set(map(state.pattern_of, present)) if absent else set()
    kept = (entry for entry in absent if entry not in state.gone or state.gone[entry].counts)
    represented = written | set(map(state.pattern_of, kept))
    for entry in absent:
        pattern, earlier = state.pattern_of(entry), state.gone.get(entry)
        counts = state.about(pattern).has_decision
        if earlier:
            counts = counts and (earlier.counts or pattern not in represented)
        elif pattern in written and _is_remark(state, entry):
            counts = False
        if not earlier or earlier.counts != counts:
            yield Gone(entry, counts=counts)


def _is_remark(state: LedgerState, entry: str) -> bool:
    """Whether it qualifies, disputes or retires a lesson that has another entry's words."""
    seen, decided = state.seen[entry], state.about(state.pattern_of(entry))
    has_remark = seen.notes or seen.feedback == "c" or seen.superseded
    return entry != decided.chosen_entry and bool(has_remark)


def _standing(state: LedgerState, entry: str) -> tuple[bool, bool, bool]:
    """Of entries that become one, the one with the most to lose gives it its id."""
    decided = state.about(state.pattern_of(entry))
    in_force = decided.has_decision and not decided.is_retired
    return in_force, decided.has_decision, bool(decided.decisions)


def _absorbed(state: LedgerState, entry: str, heir: str) -> list[Record]:
    """An entry is now part of its heir. Its decisions go along, unless they would overturn any."""
    pattern, into = state.pattern_of(entry), state.pattern_of(heir)
    decided = state.about(pattern)
    if pattern != into and decided.decisions and not decided.has_decision:
        return [Joined(pattern, into, "reading"), Gone(entry)]
    return [Gone(entry, counts=pattern != into and decided.has_decision)]


def seen_record(
    entry: str, written: ParsedEntry, dated: Dated, old: Seen | None = None, reread: bool = False
) -> Seen:
    """`old` is the record that it updates."""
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
        superseded=written.fields.superseded,
        rollup=written.rollup,
        hazard=written.hazard,
        expires=written.fields.expires,
        repeats=old.repeats if old else (),
        copies=old.copies if old else 1,
        reread=reread,
    )


def _remembered(seen: Seen) -> ParsedEntry:
    """Without its pin, which MEMORY.md does not show and so nobody could take back."""
    fields = Fields(
        notes=seen.notes,
        type=seen.type,
        confidence=seen.confidence,
        superseded=seen.superseded,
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
