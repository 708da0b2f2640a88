"""Find what a person means by an id, the start of one, or a few words."""

import re
from collections.abc import Iterable

from curator.errors import NotFoundError, RefusedError
from curator.memory.ledger_state import LedgerState
from curator.model import Conflict, Memory, Pattern
from curator.text.markup import normal_form
from curator.text.phrases import shorten

_ID = re.compile(r"(?:[pecdi]-)?[0-9a-f]{4,12}")
_MOST_CHOICES = 10


def is_id(reference: str) -> bool:
    """Whether it could be an id, or the start of one."""
    return bool(_ID.fullmatch(reference.strip().lower()))


def ids_starting(reference: str, ids: Iterable[str]) -> list[str]:
    wanted = reference.strip().lower()
    return sorted({id_ for id_ in ids if id_.startswith(wanted) or id_[2:].startswith(wanted)})


def complete_id(reference: str, ids: Iterable[str]) -> str | None:
    """The one id that starts so, with or without its letter; None if there is none."""
    found = ids_starting(reference, ids) if is_id(reference) else []
    if len({id_[2:] for id_ in found}) > 1:
        raise RefusedError(f"`{reference}` could be {', '.join(found)}. Give more of the id.")
    return found[-1] if found else None


def find_pattern(reference: str, state: LedgerState, memory: Memory) -> Pattern:
    if id_ := complete_id(reference, [*memory.patterns, *state.redirects, *memory.entries]):
        home = state.pattern_of(id_) if id_ in memory.entries else state.resolve(id_)
        if home in memory.patterns:
            return memory.patterns[home]
    found = _saying(normal_form(reference).casefold(), memory.patterns.values())
    # Copies that no run has joined yet are one choice, not several.
    if len({normal_form(pattern.statement).casefold() for pattern in found}) == 1 and (
        len(found) == 1 or any(e.id not in state.judged for p in found for e in p.entries)
    ):
        return min(
            found, key=lambda p: (p.representative.id not in state.judged, p.entries[0].order)
        )
    if not found and (rule := find_hand_written(reference, memory)):
        written = rule.representative.written
        reason = "a person wrote this rule here, so it takes no decision. Edit or delete the line."
        raise RefusedError(reason, path=written.source, line=written.line)
    if not found:
        raise NotFoundError(
            f"No pattern has the id or the words `{shorten(reference, 80)}`. "
            "`curator patterns` lists them."
        )
    choices = "".join(f"\n  {p.id}  {shorten(p.statement, 100)}" for p in found[:_MOST_CHOICES])
    raise RefusedError(
        f"`{shorten(reference, 80)}` fits {len(found)} patterns. Name one by its id:{choices}"
    )


def find_hand_written(reference: str, memory: Memory) -> Pattern | None:
    """A person's own bullet in MEMORY.md: by its id, or by words that no pattern has."""
    rules = {id_: r for r in memory.by_hand.values() for id_ in (r.id, r.representative.id)}
    if id_ := complete_id(reference, rules):
        return rules[id_]
    wanted = normal_form(reference).casefold()
    found = _saying(wanted, memory.by_hand.values())
    return found[0] if len(found) == 1 and not _saying(wanted, memory.patterns.values()) else None


def _saying(wanted: str, patterns: Iterable[Pattern]) -> list[Pattern]:
    if not wanted:
        return []
    said = [
        (
            p,
            {
                normal_form(s).casefold()
                for s in {p.statement, *(e.written.statement for e in p.entries)}
            },
        )
        for p in patterns
    ]
    terms = set(wanted.split())
    return (
        [p for p, texts in said if wanted in texts]
        or [p for p, texts in said if any(wanted in text for text in texts)]
        or [p for p, texts in said if any(terms <= set(text.split()) for text in texts)]
    )


def find_conflict(reference: str, state: LedgerState, memory: Memory) -> Conflict:
    """An open conflict, by its own id or by one of its sides."""
    if id_ := complete_id(reference, (conflict.id for conflict in memory.conflicts)):
        found = [conflict for conflict in memory.conflicts if conflict.id == id_]
    else:
        side = find_pattern(reference, state, memory).id
        found = [conflict for conflict in memory.conflicts if side in conflict.sides]
    found = [conflict for conflict in found if not conflict.outcome]
    if not found:
        raise RefusedError(f"`{reference}` has no open conflict. `curator pending` lists them.")
    if len(found) > 1:
        ids = ", ".join(conflict.id for conflict in found)
        raise RefusedError(f"`{reference}` is in several conflicts. Name one of {ids}.")
    return found[0]


def in_order_of_precedence(patterns: Iterable[Pattern]) -> list[Pattern]:
    """The id that people have seen in MEMORY.md is the one to keep; failing that, the oldest."""
    return sorted(patterns, key=lambda p: (not p.promoted, min(e.order for e in p.entries)))
