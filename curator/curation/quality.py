"""How much an entry gives a later reader, from 0 to 100."""

import re

from curator.model import Entry, Pattern
from curator.store import layout
from curator.text.advice import advises
from curator.text.filler import is_filler

LOW = 50
POINTS = {
    "advice": 30,
    "reason": 25,
    "type": 5,
    "tags": 10,
    "links": 10,
    "confidence": 10,
    "verification": 10,
}
_OF_ANY_ENTRY = ("advice", "reason")  # the rest are fields of curator's own format
_REASON = re.compile(r"\b(?:because|since|so that|otherwise|to avoid|to prevent)\b", re.IGNORECASE)
_TYPED = re.compile(r"^\W*type\W*:", re.IGNORECASE | re.MULTILINE)


def lacks(entry: Entry, pattern: Pattern) -> list[str]:
    written, fields = entry.written, entry.written.fields
    has = {
        "advice": advises(written.statement),
        "reason": fields.why or _REASON.search(written.prose),
        "type": fields.category or fields.type != "lesson" or _TYPED.search(written.text),
        "tags": fields.tags,
        "links": fields.related or fields.evidence or pattern.related or len(pattern.entries) > 1,
        "confidence": pattern.confidence == "validated",
        "verification": fields.last_verified or pattern.used or pattern.promoted,
    }
    is_ours = layout.is_own_source(written.source) and not layout.is_daily_log(written.source)
    return [name for name in (POINTS if is_ours else _OF_ANY_ENTRY) if not has[name]]


def says_nothing(entry: Entry) -> bool:
    """Filler stays an entry, with its id and any ruling, but does not earn a promotion."""
    return is_filler(entry.written.statement) and not entry.written.fields.pinned


def score(lacking: list[str]) -> int:
    return 100 - sum(POINTS[name] for name in lacking)
