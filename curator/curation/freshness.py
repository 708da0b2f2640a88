"""How fresh a lesson is, from 0 to 1."""

import datetime as dt
from collections.abc import Sequence

from curator.model import Entry, Pattern

HALF_LIFE_DAYS = {"lesson": 180, "decision": 90, "project": 30, "stack": 365, "asset": 365}
UNUSED = 0.7  # what a lesson seen today has before any use
FADED = 0.35  # one half-life with no use


def last_touched(entries: Sequence[Entry], used: Sequence[dt.date]) -> dt.date:
    verified = (entry.written.fields.last_verified for entry in entries)
    return max([*(entry.day for entry in entries), *filter(None, verified), *used])


def freshness(pattern: Pattern, day: dt.date) -> float:
    """A product, so that passing time scales all lessons of a type alike and reorders none."""
    if pattern.expired:
        return 0.0
    age = max((day - last_touched(pattern.entries, pattern.used)).days, 0)
    recency = 0.5 ** (age / HALF_LIFE_DAYS.get(pattern.type, HALF_LIFE_DAYS["lesson"]))
    return float(recency * (1 - (1 - UNUSED) * 0.5 ** len(pattern.used)))
