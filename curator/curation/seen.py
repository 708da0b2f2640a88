"""A ruling carries the state that its author saw, and is refused if that has changed."""

from typing import NamedTuple

from curator.curation.ledger_state import LedgerState
from curator.errors import ChangedError, RefusedError
from curator.model import Memory, Pattern
from curator.text.digest import digest
from curator.text.phrases import counted, shorten


class _Seen(NamedTuple):
    id: str
    standing: str
    sessions: str
    words: str
    rulings: str


def seen(*patterns: Pattern) -> str:
    """The state of these patterns, as a string that callers keep but need not read."""
    return " ".join(".".join(_state_of(pattern)) for pattern in patterns)


def require_unchanged(given: str, state: LedgerState, memory: Memory) -> None:
    for part in given.split():
        values = part.split(".")
        if len(values) != len(_Seen._fields):
            raise RefusedError("`seen` must be given back as it was received.", field="seen")
        if change := _change(_Seen(*values), state, memory):
            raise ChangedError(f"{change} Nothing was changed; look at it again.", field="seen")


def _state_of(pattern: Pattern) -> _Seen:
    standing: str = pattern.status
    if not pattern.retired:
        # The same before and after the run that records a promotion already earned.
        standing = "confirmed" if pattern.promoted or pattern.ready else "unconfirmed"
    words = digest(pattern.statement, 8)
    return _Seen(pattern.id, standing, str(len(pattern.sessions)), words, str(pattern.ruling_count))


def _change(then: _Seen, state: LedgerState, memory: Memory) -> str | None:
    pattern = memory.patterns.get(state.resolve(then.id))
    if not pattern:
        return "That lesson is no longer in the files."
    now, name = _state_of(pattern), f"“{shorten(pattern.statement, 100)}”"
    if now.id != then.id:
        return f"That lesson has become part of {name} since you saw it."
    if now.standing == "unconfirmed" != then.standing:
        return f"{name} is no longer {then.standing}."
    if now.standing != then.standing:
        return f"{name} has been {now.standing} since you saw it."
    if now.words != then.words:
        return f"That lesson has been reworded since you saw it, as {name}."
    if now.sessions != then.sessions:
        return f"{name} now has {counted(len(pattern.sessions), 'session')}, not as you saw it."
    if now.rulings != then.rulings:
        return f"A ruling on {name} has been made or undone since you saw it."
    return None
