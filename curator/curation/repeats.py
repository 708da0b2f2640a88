"""The same undated text, written again on another day, is another sighting.

Its copies have one hash, so they stay one entry, which carries the further days and sessions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import msgspec

from curator.curation.ledger_state import LedgerState
from curator.curation.sessions import arrival, is_sighting, session_of
from curator.model import ParsedEntry, ParsedFile, Repeat
from curator.store.facts import Fact, Seen
from curator.store.git.line_history import Origin

PASTE = 5  # a commit that repeats this many different entries copied them

_Arrival = tuple[ParsedEntry, Origin]


class Origins(NamedTuple):
    lines: Mapping[str, Sequence[Origin]]  # of each file that git has
    cut_off: Collection[str | None] = ()  # the commits before which the clone has no history


def with_repeats(
    facts: Sequence[Fact],
    state: LedgerState,
    files: Mapping[str, ParsedFile],
    history: Callable[[list[str]], Origins],
) -> list[Fact]:
    """`reconcile`'s facts, with repeats. Git is asked only when a number of copies has changed."""
    fresh = {fact.entry: fact for fact in facts if isinstance(fact, Seen)}
    ids = state.ids | {seen.key or entry: entry for entry, seen in fresh.items()}
    known = state.seen | fresh
    copies: dict[str, list[ParsedEntry]] = defaultdict(list)
    for written in (written for file in files.values() for written in file.entries):
        if not written.date and not written.session and is_sighting(written):
            copies[ids[written.key]].append(written)
    changed = [entry for entry, found in copies.items() if len(found) != known[entry].copies]
    if changed:
        origins = history(sorted({w.source for entry in changed for w in copies[entry]}))
        sightings = _sightings(files, origins.lines, ids)
        for entry in changed:
            seen = known[entry]
            repeats = _repeats(seen, sightings[entry])
            # As with a deleted entry, tidying copies away does not undo what they have earned.
            settled = entry in state.archived or state.about(state.pattern_of(entry)).has_decision
            if settled or origins.cut_off:
                repeats = max(seen.repeats, repeats, key=len)
            counted = seen.copies if origins.cut_off else len(copies[entry])
            if (repeats, counted) != (seen.repeats, seen.copies):
                fresh[entry] = msgspec.structs.replace(seen, repeats=repeats, copies=counted)
    return [*fresh.values(), *(fact for fact in facts if not isinstance(fact, Seen))]


def _sightings(
    files: Mapping[str, ParsedFile], lines: Mapping[str, Sequence[Origin]], ids: Mapping[str, str]
) -> dict[str, list[_Arrival]]:
    """The arrivals of each entry, oldest first, without those that were copied from another."""
    arrivals = [(w, arrival(w, lines[path])) for path in lines for w in files[path].entries]
    arrivals.sort(key=lambda each: each[1].day)
    found: dict[str, list[_Arrival]] = defaultdict(list)
    again: list[_Arrival] = []
    with_news = set()
    for written, origin in arrivals:
        if not is_sighting(written):
            continue
        if ids[written.key] in found:
            again.append((written, origin))
        else:
            found[ids[written.key]].append((written, origin))
            with_news.add((written.source, origin))
    repeated = Counter(origin for _, origin in {(w.key, origin) for w, origin in again})
    for written, origin in again:
        is_copied_file = origin.first and (written.source, origin) not in with_news
        if repeated[origin] < PASTE and not is_copied_file:
            found[ids[written.key]].append((written, origin))
    return found


def _repeats(seen: Seen, arrivals: Sequence[_Arrival]) -> tuple[Repeat, ...]:
    """One for each day but the entry's own."""
    sessions = {origin.day: session_of(written, origin, origin.day) for written, origin in arrivals}
    # An entry that was first read uncommitted has a day that no commit has.
    own = seen.day if seen.day in sessions else min(sessions, default=None)
    return tuple(Repeat(day, session) for day, session in sessions.items() if day != own)
