"""What the summary should say, the most wanted line first."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from curator.memory.citations import Citations, broken_citations
from curator.memory.grades import freshness, last_touched
from curator.memory.outline import Outline
from curator.memory.scoped import Scoped
from curator.memory.state import PendingState
from curator.memory.summary_file import DECISIONS, PATTERNS, PROJECTS, STACK, STANDING, Line
from curator.memory.views import LABEL, outdated_note
from curator.model import UNREVIEWED, Memory, Pattern
from curator.screening import hazard, redact
from curator.store.records import Confirm

UNSETTLED = "Unsettled: "
_NEWEST = 10
_MOST_REPORTED = 5
_DECISION_DAYS = 30
_FIRST_OF_EACH = 3  # typed items that come before older patterns, so that no section starves
_TYPES = {"decision": DECISIONS, "project": PROJECTS, "stack": STACK}
_HEADINGS = {"key decisions": DECISIONS, "active projects": PROJECTS, "tech stack": STACK}
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def summary_lines(pending: PendingState, written: Outline) -> list[Line]:
    """What the summary should say. A note is part of its line, so both fit the cap or neither."""
    memory, citations = pending.memory, broken_citations(pending)
    notes = {p.id: _note(p, citations) for p in memory.lessons}
    lines = _wanted_lines(memory, written, pending.context.settings.min_sessions, pending.today)
    return [
        line._replace(text=line.text + notes.get(line.pattern or "", ""))
        for line in scoped_lessons(pending).summary(lines)
        if not _was_moved(pending, line.pattern or "")
    ]


def _was_moved(pending: PendingState, id_: str) -> bool:
    """Out of an instruction file, so that not every session would load it."""
    pattern, last = pending.memory.patterns.get(id_), pending.ledger.about(id_).last_decision
    is_moved = last and isinstance(last.decision, Confirm) and last.decision.moved
    return bool(is_moved and pattern and not pattern.pinned_by_person)


def scoped_lessons(pending: PendingState) -> Scoped:
    """What the rule files should say, in the summary's words."""
    citations = broken_citations(pending)
    return Scoped(pending, lambda pattern: line_text(pattern) + _note(pattern, citations))


def _note(pattern: Pattern, citations: Citations) -> str:
    note = outdated_note(citations.of(pattern))
    return f" ({LABEL.lower()}: {note})" if note else ""


def _wanted_lines(memory: Memory, written: Outline, needed: int, today: dt.date) -> list[Line]:
    cutoff = today - dt.timedelta(_DECISION_DAYS)
    typed = _typed_by_hand(memory, written, cutoff)
    confirmed = []
    leading = _standing(memory)
    placed = {pattern.id for pattern in leading}
    for pattern in sorted(
        memory.patterns.values(), key=lambda p: _recency(p, needed), reverse=True
    ):
        if pattern.id in placed or not pattern.promoted:
            continue
        section = _TYPES.get(pattern.type, PATTERNS)
        current = section != PATTERNS and (section != DECISIONS or pattern.last_seen >= cutoff)
        if current:
            typed[section].append(_line(pattern, section))
        else:
            confirmed.append(pattern)
    # As of the latest evidence, not of today: a quiet night must not reorder anything.
    latest = max((last_touched(p.entries, p.used) for p in confirmed), default=today)
    supported = sorted(confirmed[_NEWEST:], key=lambda p: -len(p.sessions) * freshness(p, latest))
    in_turn = [line for row in zip_longest(*typed.values()) for line in row if line]
    first = _FIRST_OF_EACH * len(typed)
    return [
        *(_standing_line(pattern, memory) for pattern in leading),
        *(_line(pattern, PATTERNS) for pattern in confirmed[:_NEWEST]),
        *in_turn[:first],
        *(_line(pattern, PATTERNS) for pattern in supported),
        *in_turn[first:],
    ]


def _typed_by_hand(memory: Memory, written: Outline, cutoff: dt.date) -> dict[str, list[Line]]:
    """A person's decisions, projects and stack, by section. Older decisions are left out."""
    typed: dict[str, list[Line]] = {section: [] for section in _TYPES.values()}
    rules = {rule.statement: rule for rule in memory.by_hand.values()}
    for section, text in _hand_written(written):
        dates = _DATE.findall(text)
        if section != DECISIONS or not dates or max(dates) >= cutoff.isoformat():
            rule = rules.get(text)
            typed[section].append(_line(rule, section) if rule else Line(section, text))
    return typed


def _hand_written(written: Outline) -> Iterator[tuple[str, str]]:
    bullets = [(b.heading, b.statement) for b in written.bullets if not b.id]
    for heading, text in bullets + [(heading, text) for heading, _, text in written.prose]:
        section = _section_of(heading)
        if section and text and not hazard(text):
            yield section, redact(text)


def _standing(memory: Memory) -> list[Pattern]:
    """The rules that need no third session: a person's, and a few that agents report."""
    in_force = sorted(
        filter(_may_stand, memory.patterns.values()), key=lambda p: p.entries[0].moment
    )
    # An agent can be tricked into a correction or a pin, so few are shown until a person decides.
    reported = sorted((p for p in in_force if p.reported and not p.promoted), key=_last_reported)
    reviewed = [p for p in in_force if not p.reported]
    return [
        *(p for p in reviewed if p.pinned_by_person),
        *(p for p in reviewed if p.endorsed and not p.pinned_by_person and _is_correction(p)),
        *(p for p in memory.by_hand.values() if not _section_of(p.category)),
        *reversed(reported[-_MOST_REPORTED:]),
    ]


def _is_correction(pattern: Pattern) -> bool:
    return any(e.written.fields.correction and e not in pattern.unreviewed for e in pattern.entries)


def _last_reported(pattern: Pattern) -> tuple[dt.date, int]:
    claims = (
        e for e in pattern.unreviewed if e.written.fields.correction or e.written.fields.pinned
    )
    return max(entry.moment for entry in claims)


def _may_stand(pattern: Pattern) -> bool:
    if pattern.promoted:
        return True
    # Opposition alone does not keep a rule out: the two sides are shown together.
    opposed = bool(pattern.conflicts) and not pattern.entries[-1].written.flagged
    screened = any(entry.written.hazard for entry in pattern.entries)
    return (
        pattern.status in ("candidate", "contested")
        and not (pattern.expired or screened or pattern.confidence == "auto")
        and not pattern.instruction_files
        and (opposed or not pattern.held)
        and any(entry.location != "gone" for entry in pattern.entries)
    )


def _standing_line(pattern: Pattern, memory: Memory) -> Line:
    if not pattern.promoted:
        pattern = replace(pattern, objections=memory.opposition(pattern), status="candidate")
    line = _line(pattern, STANDING)
    if pattern.reported and not pattern.promoted:
        return line._replace(text=f"{line.text} ({UNREVIEWED})")
    return line


def _section_of(heading: str) -> str | None:
    return _HEADINGS.get(heading.casefold().partition("(")[0].strip(" :"))


def _recency(pattern: Pattern, needed: int) -> tuple[dt.date, dt.date, int]:
    # Only what is fixed at promotion, so that a further occurrence does not reorder the list.
    earlier = [entry.moment for entry in pattern.entries[:needed]]
    return pattern.promoted or pattern.last_seen, *max(earlier)


def _line(pattern: Pattern, section: str) -> Line:
    return Line(section, line_text(pattern), pattern.id, bool(pattern.promoted))


def line_text(pattern: Pattern) -> str:
    """The statement with all that qualifies it."""
    text = pattern.statement
    if pattern.context:
        text += f" (applies: {pattern.context})"
    for caveat in pattern.caveats:
        text += f" (caveat: {caveat})"
    if pattern.objections:
        objections = "; ".join(pattern.objections)
        unsettled = pattern.status == "contested"
        text = (
            f"{UNSETTLED}{text} ({objections})"
            if unsettled
            else f"{text} (contested, {objections})"
        )
    return text
