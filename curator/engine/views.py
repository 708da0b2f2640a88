"""Turn the inner model into public results."""

from collections.abc import Iterable

import msgspec

from curator.curation.seen import seen
from curator.model import Conflict, Entry, Fields, Memory, Move, Pattern
from curator.results import ConflictInfo, EntryInfo, Mention, MoveInfo, PatternInfo
from curator.screening import redact
from curator.store import layout

_UNSET = msgspec.to_builtins(Fields())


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
        source, line = pattern.lead.written.source, pattern.lead.written.line
    return Mention(
        id=id_, statement=statement, sessions=sessions, source=source, line=line, note=note
    )


def open_conflicts(memory: Memory) -> list[ConflictInfo]:
    return [conflict_info(memory, c) for c in memory.conflicts if not c.outcome]


def conflict_info(memory: Memory, conflict: Conflict) -> ConflictInfo:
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
    """Entries with feedback c."""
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
        if entry.written.flagged and entry.location == "live"
    ]


def move_infos(moves: Iterable[Move]) -> list[MoveInfo]:
    return [
        MoveInfo(id=m.id, statement=m.statement, source=m.source, day=m.day, reason=m.reason)
        for m in moves
    ]
