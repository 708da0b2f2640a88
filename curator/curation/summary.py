"""What the summary should say, the most wanted line first."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import zip_longest

from curator.curation.freshness import freshness, last_touched
from curator.model import Memory, Pattern
from curator.render.outline import Outline
from curator.render.summary import DECISIONS, PATTERNS, PROJECTS, STACK, Line
from curator.screening import redact

NEWEST = 10
DECISION_DAYS = 30
_FIRST_OF_EACH = 3  # typed items that come before older patterns, so that no section starves
_TYPES = {"decision": DECISIONS, "project": PROJECTS, "stack": STACK}
_HEADINGS = {"key decisions": DECISIONS, "active projects": PROJECTS, "tech stack": STACK}
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def wanted_lines(memory: Memory, written: Outline, needed: int, today: dt.date) -> list[Line]:
    cutoff = today - dt.timedelta(DECISION_DAYS)
    typed: dict[str, list[Line]] = {section: [] for section in _TYPES.values()}
    for section, text in _hand_written(written):
        dates = _DATE.findall(text)
        if section != DECISIONS or not dates or max(dates) >= cutoff.isoformat():
            typed[section].append(Line(section, text))
    confirmed = []
    for pattern in sorted(
        memory.patterns.values(), key=lambda p: _recency(p, needed), reverse=True
    ):
        section = _TYPES.get(pattern.type, PATTERNS)
        current = section != PATTERNS and (section != DECISIONS or pattern.last_seen >= cutoff)
        if pattern.promoted and (pattern.pinned or not current):
            confirmed.append(pattern)
        elif current and (pattern.promoted or (pattern.status == "candidate" and not pattern.held)):
            typed[section].append(_line(pattern, section))
    pinned = [pattern for pattern in confirmed if pattern.pinned]
    others = [pattern for pattern in confirmed if not pattern.pinned]
    # As of the latest evidence, not of today: a quiet night must not reorder anything.
    latest = max((last_touched(p.entries, p.used) for p in confirmed), default=today)
    supported = sorted(others[NEWEST:], key=lambda p: -len(p.sessions) * freshness(p, latest))
    in_turn = [line for row in zip_longest(*typed.values()) for line in row if line]
    first = _FIRST_OF_EACH * len(typed)
    return [
        *(_line(pattern, PATTERNS) for pattern in pinned + others[:NEWEST]),
        *in_turn[:first],
        *(_line(pattern, PATTERNS) for pattern in supported),
        *in_turn[first:],
    ]


def _recency(pattern: Pattern, needed: int) -> tuple[dt.date, dt.date, int]:
    # Only what is fixed at promotion, so that a further sighting does not reorder the list.
    if not pattern.promoted:
        return pattern.last_seen, *pattern.entries[-1].moment
    earlier = [entry.moment for entry in pattern.entries[:needed]]
    return pattern.promoted, *max(earlier)


def _line(pattern: Pattern, section: str) -> Line:
    text = pattern.statement
    if pattern.context:
        text += f" (applies: {pattern.context})"
    if pattern.objections:
        objections = "; ".join(pattern.objections)
        unsettled = pattern.status == "contested"
        text = (
            f"Unsettled: {text} ({objections})"
            if unsettled
            else f"{text} (contested, {objections})"
        )
    return Line(section, text, pattern.id, bool(pattern.promoted))


def _hand_written(written: Outline) -> Iterator[tuple[str, str]]:
    bullets = [(b.heading, b.statement) for b in written.bullets if not b.id]
    for heading, text in bullets + [(heading, text) for heading, _, text in written.prose]:
        name = heading.casefold().partition("(")[0].strip(" :")
        if name in _HEADINGS and text:
            yield _HEADINGS[name], redact(text)
