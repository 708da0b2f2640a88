"""What people wrote in MEMORY.md: rules of their own, and caveats under curator's bullets."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from curator.curation.ledger_state import LedgerState
from curator.model import Entry, Memory, ParsedEntry, Pattern
from curator.render.memory import LABELS, NOTES
from curator.render.outline import Bullet, Outline
from curator.screening import find_secrets, hazard, redact
from curator.store import layout
from curator.text.digest import digest
from curator.text.markup import inline, normal_form


def with_hand_written(
    memory: Memory, written: Outline, owners: Mapping[int, str], state: LedgerState, today: dt.date
) -> Memory:
    """`owners` gives the pattern behind each of curator's bullets, by its line."""
    patterns, rules = dict(memory.patterns), {}
    for bullet in written.bullets:
        owner = owners.get(bullet.start)
        if owner is None:
            if _is_rule(bullet):
                rule = _rule(bullet, today)
                rules[rule.id] = rule
        elif pattern := patterns.get(state.resolve(owner)):
            ours = state.renders.lines.get(owner, ())
            theirs = [part.text for part in bullet.parts if part.mark not in ours]
            notes = tuple(n for n in _caveats(theirs) if n not in pattern.caveats)
            if notes:
                caveats = (*pattern.caveats, *notes)
                patterns[pattern.id] = replace(pattern, caveats=caveats, reviewer_caveats=notes)
    return replace(memory, patterns=patterns, by_hand=rules)


def _is_safe(text: str) -> bool:
    return not any(find_secrets(form) or hazard(form) for form in (text, inline(text)))


def _is_rule(bullet: Bullet) -> bool:
    left_behind = bullet.head.label in LABELS or f"- {bullet.head.text}" == NOTES
    has_words = bool(normal_form(bullet.statement))
    return has_words and not bullet.id and not left_behind and _is_safe(bullet.head.text)


def _caveats(texts: list[str]) -> tuple[str, ...]:
    said = (redact(inline(text)) for text in texts if _is_safe(text))
    notes = (text for text in said if text and not text.startswith(("Why:", "Evidence:")))
    return tuple(note.removeprefix("Caveat:").strip() for note in notes)


def _rule(bullet: Bullet, today: dt.date) -> Pattern:
    statement = redact(bullet.statement)
    caveats = _caveats([part.text for part in bullet.parts])
    name, prose = digest(f"by hand {normal_form(statement)}"), " ".join((statement, *caveats))
    written = ParsedEntry(
        f"e-{name}", statement, prose, prose, layout.MEMORY, bullet.start + 1, 0, 0
    )
    entry = Entry(written.key, written, today, "by hand", 0)
    return Pattern(
        id=f"p-{name}",
        statement=statement,
        status="confirmed",
        entries=(entry,),
        lead=entry,
        sessions=(entry.session,),
        category=redact(bullet.heading),
        endorsed=True,
        caveats=caveats,
    )
