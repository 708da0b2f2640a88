"""An entry's day and session, and the one rule for which sessions count.

Agents invent dates and seldom name sessions, so git's history is preferred to what is written.
"""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from curator.model import Entry, ParsedEntry
from curator.screening import redact
from curator.store.git.line_history import Origin

CREDIBLE_DAYS = 30
BULK_IMPORT = 10  # this many entries in one commit were not written in one sitting


class Dated(NamedTuple):
    day: dt.date
    session: str
    provisional: bool = False  # the clone lacks the history that would tell


def counted_sessions(entries: Iterable[Entry]) -> tuple[str, ...]:
    """The sessions that count towards a promotion, in the order of the entries."""
    return distinct_sessions(entry.session for entry in entries if is_sighting(entry.written))


def is_sighting(written: ParsedEntry) -> bool:
    """Rejected advice is no evidence, and a hand-kept list of rules only restates other entries."""
    return not written.flagged and not written.rollup


def distinct_sessions(names: Iterable[str]) -> tuple[str, ...]:
    """Names that differ only in letter case are one session, under its first spelling."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return tuple(spellings.values())


def needs_history(written: ParsedEntry) -> bool:
    return not (written.session and written.date)


def date_entries(
    entries: Sequence[ParsedEntry],
    lines: Sequence[Origin],
    uncommitted: Origin,
    cut_off: Collection[str | None] = (),
) -> list[Dated]:
    """The day and session of each of one file's entries; `lines` is empty if git lacks it.

    `cut_off` holds the commits before which the clone has no history.
    """
    origins = [arrival(written, lines) if lines else uncommitted for written in entries]
    sizes = Counter(origins)
    dated = []
    for written, origin in zip(entries, origins, strict=True):
        blind = not lines or origin.first or sizes[origin] >= BULK_IMPORT
        day = origin.day
        # A day's grace, for an agent whose clock is in another time zone.
        if written.date and (
            written.session or blind or -1 <= (origin.day - written.date).days <= CREDIBLE_DAYS
        ):
            day = written.date
        session = written.session or f"{written.label or redact(origin.author)} {day}"
        dated.append(Dated(day, session, needs_history(written) and origin.commit in cut_off))
    return dated


def arrival(written: ParsedEntry, lines: Sequence[Origin]) -> Origin:
    """The oldest of its lines, leaving out short ones, which a diff may take for a neighbour's."""
    own = list(zip(written.text.split("\n"), lines[written.line - 1 :], strict=False))
    longest = max((len(text) for text, _ in own), default=0)
    telling = [origin for text, origin in own if len(text) * 2 >= longest]
    return min(telling, key=lambda origin: origin.day, default=lines[-1])
