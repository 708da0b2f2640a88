"""Turn the inner model into public results."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from curator.errors import ChangedError, RefusedError
from curator.memory.ledger_state import LedgerState
from curator.model import Conflict, Entry, Fields, Memory, Move, Pattern
from curator.results import Citation, ConflictInfo, EntryInfo, Mention, MoveInfo, PatternInfo
from curator.screening import redact
from curator.store import layout
from curator.text.digest import digest
from curator.text.phrases import counted, shorten

_UNSET = msgspec.to_builtins(Fields())
LABEL = "May be outdated"
_MOST_NAMES = 3
_PLAIN_PATH = re.compile(r"[\w./@+-]{1,120}")  # any other file name could pass for an instruction


def entry_info(entry: Entry, pattern: str | None) -> EntryInfo:
    written = entry.written
    fields = {k: v for k, v in msgspec.to_builtins(written.fields).items() if v != _UNSET[k]}
    # Under a key of their own, because `files` and the like give the text as it was written.
    anchors = {k: list(fields.pop(k)) for k in ("files", "commands", "errors") if k in fields}
    if anchors:
        fields["anchors"] = anchors
    return EntryInfo(
        id=entry.id,
        statement=written.statement,
        text=redact(written.text),
        source=written.source,
        line=written.line,
        date=written.date,
        day=entry.day,
        session=entry.session,
        feedback=written.feedback,
        pattern=pattern,
        archived=entry.location in ("archived", "cold"),
        fields=fields.pop("other", {}) | fields,
    )


def pattern_info(pattern: Pattern) -> PatternInfo:
    return PatternInfo(
        id=pattern.id,
        statement=pattern.statement,
        status=pattern.status,
        sessions=list(pattern.sessions),
        entries=[entry.id for entry in pattern.entries],
        conflicts=[other for other in pattern.conflicts if other.startswith("p-")],
        similar=list(pattern.similar),
        category=pattern.category,
        pinned=pattern.pinned,
    )


def mention(memory: Memory, id_: str, note: str | None = None) -> Mention:
    if rule := memory.instructions.get(id_):
        statement, sessions, source, line = rule.statement, [], rule.source, rule.line
    else:
        pattern = memory.patterns[id_]
        statement, sessions = pattern.statement, list(pattern.sessions)
        source, line = pattern.representative.written.source, pattern.representative.written.line
    return Mention(
        id=id_, statement=statement, sessions=sessions, source=source, line=line, note=note
    )


def open_conflicts(memory: Memory) -> list[ConflictInfo]:
    return [_conflict_info(memory, c) for c in memory.conflicts if not c.outcome]


def _conflict_info(memory: Memory, conflict: Conflict) -> ConflictInfo:
    patterns = [memory.patterns[id_] for id_ in conflict.sides if id_ in memory.patterns]
    contexts = {pattern.id: pattern.context for pattern in patterns}
    sides = [mention(memory, id_, contexts.get(id_)) for id_ in conflict.sides]
    return ConflictInfo(
        id=conflict.id,
        sides=sorted(sides, key=lambda side: -len(side.sessions)),
        file=layout.incident(conflict.id),
        seen=seen(*patterns),
    )


def flagged(memory: Memory) -> list[Mention]:
    """Entries with feedback c, until their lesson is rejected or superseded."""
    retired = {entry.id for p in memory.patterns.values() if p.retired for entry in p.entries}
    return [
        Mention(
            id=entry.id,
            statement=entry.written.statement,
            sessions=[entry.session],
            source=entry.written.source,
            line=entry.written.line,
            note=entry.written.fields.notes or entry.written.fields.why,
        )
        for entry in memory.entries.values()
        if entry.written.flagged and entry.location == "live" and entry.id not in retired
    ]


def move_infos(moves: Iterable[Move]) -> list[MoveInfo]:
    return [
        MoveInfo(id=m.id, statement=m.statement, source=m.source, day=m.day, reason=m.reason)
        for m in moves
    ]


class _Seen(NamedTuple):
    id: str
    standing: str
    sessions: str
    words: str
    decisions: str


def seen(*patterns: Pattern) -> str:
    """The state of these patterns, as a string that callers keep but need not read."""
    return " ".join(".".join(_state_of(pattern)) for pattern in patterns)


def seen_since(before: Iterable[Pattern], state: LedgerState, memory: Memory) -> dict[str, str]:
    """The earlier `seen` of each of these patterns that has changed, with its present one."""
    pairs = ((old, memory.patterns.get(state.resolve(old.id))) for old in before)
    return {seen(old): seen(new) for old, new in pairs if new and seen(old) != seen(new)}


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
    return _Seen(
        pattern.id, standing, str(len(pattern.sessions)), words, str(pattern.decision_count)
    )


def _change(then: _Seen, state: LedgerState, memory: Memory) -> str | None:
    pattern = memory.patterns.get(state.resolve(then.id)) or memory.by_hand.get(then.id)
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
    if now.decisions != then.decisions:
        return f"A decision on {name} has been made or undone since you saw it."
    return None


def is_gone(name: str) -> str:
    return f"`{name}` is no longer in the repository"


def outdated_note(citations: Sequence[Citation]) -> str:
    """Without its label, and empty if nothing is gone."""
    clauses = [is_gone(cited.path) + _successor(cited) for cited in citations[:_MOST_NAMES]]
    rest = len(citations) - _MOST_NAMES
    return "; ".join(clauses) + (f"; and {rest} more" if rest > 0 else "")


def _successor(cited: Citation) -> str:
    return f", see `{cited.moved_to}`" if _PLAIN_PATH.fullmatch(cited.moved_to or "") else ""


def fate(cited: Citation) -> str:
    """What became of it, to follow "which"."""
    if cited.kind == "identifier":
        return "is no longer in the repository"
    return f"is now {cited.moved_to}" if cited.moved_to else "was deleted"
