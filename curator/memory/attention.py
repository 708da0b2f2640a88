"""Who sees a lesson: which ones an agent may be told, and which most deserve a person's look."""

from collections import defaultdict

from curator.memory.ledger_state import LedgerState, founded_by
from curator.memory.sessions import counted_sessions
from curator.model import Entry, Memory, Pattern, pair
from curator.store.records import Merge
from curator.text.phrases import shorten

_HIGH_PRIORITY = 7
_THIN = 5  # with fewer patterns than this in MEMORY.md, some are suggested
_HABIT = "a habit that always applies; confirm it to put it in the summary"
_FIRM = 75  # per cent


def findable(memory: Memory) -> list[tuple[Pattern, Entry]]:
    """Every lesson's entries. Of deleted ones, only the words that stand in MEMORY.md are left."""
    return [
        (pattern, entry)
        for pattern in memory.lessons
        for entry in pattern.entries
        if entry.location != "gone" or entry.id == pattern.representative.id
    ]


def is_advisable(ledger: LedgerState, pattern: Pattern, entry: Entry) -> bool:
    """Whether an agent that searches should find it without asking for everything."""
    ended = pattern.retired or pattern.status == "flagged" or pattern.expired
    trusted = ledger.trusts(entry) and ledger.trusts(pattern.representative)
    replaced = entry.written.fields.superseded and not pattern.endorsed
    return not (ended or replaced or entry.written.flagged) and trusted and entry.is_lesson


def showable(ledger: LedgerState, memory: Memory) -> list[tuple[Pattern, Entry]]:
    """The entries that an agent may be told unasked."""
    return [
        (pattern, entry)
        for pattern, entry in findable(memory)
        if is_advisable(ledger, pattern, entry) and not awaits_review(pattern, entry)
        if not pattern.held or pattern.conflicts  # a contested one comes with its opposite
    ]


def awaits_review(pattern: Pattern, entry: Entry) -> bool:
    """What worked is not always right: any number of sessions may have forced the same push."""
    shown = pattern.representative if pattern.promoted else entry
    return shown.written.fields.confidence == "auto" and not (pattern.endorsed or pattern.pin)


def waiting(memory: Memory) -> list[Pattern]:
    """Every pattern that could still be promoted."""
    return [
        pattern
        for pattern in memory.patterns.values()
        if not (pattern.promoted or pattern.instruction_files)
        and pattern.status in ("candidate", "contested")
        and not pattern.expired
        and pattern.representative.is_lesson
    ]


def to_review(memory: Memory) -> list[Pattern]:
    """Those that are near promotion, and the shortlist."""
    near = {p.id: p for p in waiting(memory) if p.ready or len(p.sessions) > 1}
    return list(({pattern.id: pattern for pattern, _ in shortlist(memory)} | near).values())


def reported(memory: Memory) -> list[Pattern]:
    """Lessons in force with an agent's unreviewed pin, correction, caveat or answer."""
    return [p for p in memory.patterns.values() if p.reports and not (p.retired or p.expired)]


def shortlist(memory: Memory, most: int = 5) -> list[tuple[Pattern, str]]:
    """All that agents reported, newest first, then habits and the best candidates, with reasons."""
    newest = sorted(reported(memory), key=lambda p: p.entries[-1].moment, reverse=True)
    reports = [(p, f"an agent reported {' and '.join(p.reports)}") for p in newest]
    habits = [(p, _HABIT) for p in waiting(memory) if is_habit(p) and not p.reports]
    promising = [row for row in _promising(memory, most) if not is_habit(row[0])]
    return reports + habits + promising


def is_habit(pattern: Pattern) -> bool:
    """Recall never shows such a lesson, so it reaches agents only once it is in the summary."""
    return pattern.is_habit and not (pattern.ready or pattern.held or pattern.pinned)


def _promising(memory: Memory, most: int) -> list[tuple[Pattern, str]]:
    if sum(bool(pattern.promoted) for pattern in memory.patterns.values()) >= _THIN:
        return []
    ranked = []
    for pattern in memory.patterns.values():
        if pattern.status != "candidate" or pattern.held or pattern.ready or pattern.expired:
            continue
        if pattern.reports or pattern.instruction_files:
            continue
        merits = _merits(pattern)
        reason = ", ".join(name for name, weight in merits.items() if weight > 0)
        ranked.append((sum(merits.values()), pattern.entries[-1].moment, pattern, reason))
    ranked.sort(key=lambda row: row[:2], reverse=True)
    strong = [row for row in ranked if row[0] >= 1]
    return [(pattern, reason or "recent") for _, _, pattern, reason in (strong or ranked)[:most]]


def _merits(pattern: Pattern) -> dict[str, float]:
    occurrences = sum(not entry.written.flagged for entry in pattern.entries)
    hand_kept = any(entry.written.rollup for entry in pattern.entries)
    return {
        f"{len(pattern.sessions)} sessions": 3 * (len(pattern.sessions) - 1),
        f"written {occurrences} times": occurrences > len(pattern.sessions) > 0,
        "pinned": 3 if pattern.pinned else 0,
        "high priority": 2 if pattern.importance >= _HIGH_PRIORITY else 0,
        "from a hand-kept rules section": 2 if hand_kept else 0,
        "has possible matches": 0.5 if pattern.similar else 0,
    }


def doubt(state: LedgerState, pattern: Pattern, needed: int) -> str | None:
    """Names the entry to check, if firm matches alone give too few sessions."""
    if pattern.endorsed:
        return None
    groups = sorted(_firm_groups(state, pattern), key=lambda group: -len(_sessions(group)))
    counted = _sessions(groups[0])
    if len(counted) >= needed:
        return None
    others = (entry for group in groups[1:] if _sessions(group) - counted for entry in group)
    links = [(max(_same(state, entry, other) for other in groups[0]), entry) for entry in others]
    weak = [(same, entry) for same, entry in links if same]
    if not weak:
        return None
    same, entry = max(weak, key=lambda link: link[0])
    written = entry.written
    return (
        f"rests on a weak match ({same}%): check {entry.id} at {written.source}:{written.line}, "
        f"“{shorten(written.statement, 100)}”"
    )


def _same(state: LedgerState, a: Entry, b: Entry) -> int:
    verdict = state.verdicts.get(pair(a.id, b.id))
    return verdict.same if verdict else 0


def _sessions(entries: list[Entry]) -> set[str]:
    return {name.casefold() for name in counted_sessions(entries)}


def _firm_groups(state: LedgerState, pattern: Pattern) -> list[list[Entry]]:
    """The entries that a firm verdict, an author, a person or an outside judge holds together."""
    decisions = (decision for _, decision in state.about(pattern.id).decisions)
    links = [
        (decision.pattern, decision.into) for decision in decisions if isinstance(decision, Merge)
    ]
    for index, entry in enumerate(pattern.entries):
        own = founded_by(entry.id)
        answered = state.answers[entry.id].same_as if entry.id in state.answers else None
        same_as = (*entry.written.fields.same_as, *(answered or ()))
        links += ((own, founded_by(named)) for named in same_as)
        join = state.joins.get(own)
        if join and join.by.startswith(("same_as", "judge:")):
            links.append((own, join.into))
        firm = (other for other in pattern.entries[:index] if _same(state, entry, other) >= _FIRM)
        links += ((own, founded_by(other.id)) for other in firm)
    parents: dict[str, str] = {}

    def root(id_: str) -> str:
        while id_ in parents:
            id_ = parents[id_]
        return id_

    for a, b in links:
        if root(a) != root(b):
            parents[root(a)] = root(b)
    groups = defaultdict(list)
    for entry in pattern.entries:
        groups[root(founded_by(entry.id))].append(entry)
    return list(groups.values())
