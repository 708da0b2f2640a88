"""An entry's day and session. Agents invent dates and seldom name sessions, so git is asked."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from curator.model import ParsedEntry
from curator.screening import redact
from curator.store.git.line_history import Origin

CREDIBLE_DAYS = 30
BULK_IMPORT = 10  # this many entries in one commit were not written in one sitting


def needs_history(written: ParsedEntry) -> bool:
    return not (written.session and written.date)


def date_entries(
    entries: Sequence[ParsedEntry], lines: Sequence[Origin], uncommitted: Origin
) -> list[tuple[dt.date, str]]:
    """The day and session of each of one file's entries; `lines` is empty if git lacks it."""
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
        dated.append((day, written.session or f"{written.label or redact(origin.author)} {day}"))
    return dated


def arrival(written: ParsedEntry, lines: Sequence[Origin]) -> Origin:
    """The oldest of its lines, leaving out short ones, which a diff may take for a neighbour's."""
    own = list(zip(written.text.split("\n"), lines[written.line - 1 :], strict=False))
    longest = max((len(text) for text, _ in own), default=0)
    telling = [origin for text, origin in own if len(text) * 2 >= longest]
    return min(telling, key=lambda origin: origin.day, default=lines[-1])
