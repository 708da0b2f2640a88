"""Group entries as an agent's `same_as` and `opposes` say. No model is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from curator.matching.near_copies import wording
from curator.memory.ledger_state import BY_ANSWERS, LedgerState, founded_by
from curator.memory.sessions import counted_sessions
from curator.model import Entry, Memory, Pair, Pattern, pair
from curator.store.records import Joined, Parted, Record
from curator.text.digest import digest


def regroup(state: LedgerState, memory: Memory, needed: int) -> Iterator[Record]:
    """The caller applies each record as it comes. Asked again, it gives none."""
    homes = {id_: state.pattern_of(id_) for id_ in memory.entries}
    same = [p for p in state.said_same() if p[0] in homes and p[1] in homes]
    answered = {id_ for id_ in homes if state.is_placed(id_)}
    copies = list(_copies(memory.entries.values(), answered))
    named = answered.union(*same, *copies, *state.said_opposite())
    patterns = [memory.patterns[p] for p in dict.fromkeys(homes[e] for e in homes if e in named)]
    leads = {pattern.id: _lead(state, pattern) for pattern in patterns}

    groups = _Groups(entry for pattern in patterns for entry in pattern.entries)
    for pattern in patterns:
        for entry in filter(state.is_bound, (entry.id for entry in pattern.entries)):
            groups.join(leads[pattern.id], entry)
    groups.keep_apart(_parted_by_people(state, patterns, leads))
    groups.join_all(copies)
    groups.keep_apart(state.opposed())
    groups.join_all(link for pattern in patterns for link in _vouched(state, pattern))
    # What is together already comes first, so that a contradiction moves as little as it can.
    groups.join_all(sorted(same, key=lambda p: homes[p[0]] != homes[p[1]]))
    for pattern in patterns:
        _keep_models_merges(state, pattern, groups)

    for pattern in patterns:
        yield from _part(state, pattern, leads[pattern.id], groups, needed)
    for members in groups.all():
        yield from _join(state, memory.patterns, members)


class _Groups:
    """Sets of entries that only grow, and never come to hold two that are kept apart."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._members = {entry.id: [entry] for entry in entries}
        self._apart: dict[str, set[str]] = defaultdict(set)

    def of(self, entry: str) -> list[Entry]:
        return self._members[entry]

    def all(self) -> Iterable[list[Entry]]:
        return {group[0].id: group for group in self._members.values()}.values()

    def keep_apart(self, pairs: Iterable[Pair]) -> None:
        for a, b in pairs:
            self._apart[a].add(b)
            self._apart[b].add(a)

    def join(self, a: str, b: str) -> bool:
        """Whether they are together now."""
        small, large = sorted((self.of(a), self.of(b)), key=len)
        if small is large:
            return True
        if any(self._members.get(o) is large for e in small for o in self._apart.get(e.id, ())):
            return False
        large += small
        self._members.update((entry.id, large) for entry in small)
        return True

    def join_all(self, pairs: Iterable[Pair]) -> None:
        for a, b in pairs:
            self.join(a, b)


def _copies(entries: Iterable[Entry], answered: set[str]) -> Iterator[Pair]:
    """Enough pairs to connect the answered entries with their verbatim copies."""
    by_wording: dict[object, list[str]] = defaultdict(list)
    for entry in entries:
        by_wording[wording(entry.written.statement) or entry.written.statement].append(entry.id)
    wanted = (ids for ids in by_wording.values() if not answered.isdisjoint(ids))
    return (link for ids in wanted for link in pairwise(ids))


def _is_persons(state: LedgerState, pattern: Pattern) -> bool:
    decided = state.about(pattern.id)
    return bool(decided.last_decision or decided.statement or pattern.pinned_by_person)


def _lead(state: LedgerState, pattern: Pattern) -> str:
    """The entry with which the pattern's id, and all that was decided about it, stays."""
    if state.about(pattern.id).promotion or _is_persons(state, pattern):
        return pattern.representative.id
    return min(
        pattern.entries,
        key=lambda e: (not state.is_bound(e.id), founded_by(e.id) != pattern.id, e.order),
    ).id


def _parted_by_people(
    state: LedgerState, patterns: Sequence[Pattern], leads: Mapping[str, str]
) -> Iterator[Pair]:
    yield from state.apart
    sides = state.parted_patterns()
    # Of two decisions one would be lost, and a rejection would take the other out of the memory.
    decided = [p.id for p in patterns if _is_persons(state, p)]
    sides += ((a, b) for n, a in enumerate(decided) for b in decided[:n])
    # Joined to a lesson that was rejected or muted, an enforced check would fall silent.
    enforced = (e for p in patterns for e in p.entries if any(card.enforce for card in e.cards))
    yield from ((e.id, leads[p]) for e in enforced for p in decided if p != state.pattern_of(e.id))
    promoted = [p.id for p in patterns if p.promoted]
    sides += ((a.id, b) for a in patterns if a.retired for b in promoted)
    yield from ((leads[a], leads[b]) for a, b in sides if a in leads and b in leads)


def _vouched(state: LedgerState, pattern: Pattern) -> Iterator[Pair]:
    """The joins that an entry's author asked for, and those of an earlier version's judge."""
    members = {founded_by(entry.id): entry for entry in pattern.entries}
    for own, entry in members.items():
        join = state.joins.get(own)
        if join and join.by.startswith(("same_as", "judge:")):
            named = (*map(founded_by, entry.written.fields.same_as), join.into)
            target = next((members[n] for n in named if n in members), pattern.representative)
            yield entry.id, target.id


def _keep_models_merges(state: LedgerState, pattern: Pattern, groups: _Groups) -> None:
    """They stand between entries with no answer, and for one that came after the answer."""
    placed = [entry.id for entry in pattern.entries if state.is_placed(entry.id)]
    merged: dict[str, list[str]] = defaultdict(list)
    for entry in (e.id for e in pattern.entries if not state.is_placed(e.id)):
        merged[state.before_answers(entry)].append(entry)
    for ids in merged.values():
        for n, entry in enumerate(ids):
            any(groups.join(other, entry) for other in ids[:n])
        pairs = (pair(a, b) for a in ids for b in placed if not state.overrules(b, a))
        likeliest = sorted(pairs, key=lambda p: state.verdicts.get(p, (0, 0))[0], reverse=True)
        any(groups.join(a, b) for a, b in likeliest)


def _part(
    state: LedgerState, pattern: Pattern, lead: str, groups: _Groups, needed: int
) -> Iterator[Parted]:
    staying = groups.of(lead)
    leaving: dict[str, list[str]] = defaultdict(list)
    for entry in pattern.entries:
        if (group := groups.of(entry.id)) is not staying:
            leaving[group[0].id].append(entry.id)
    for ids in leaving.values():
        demote = len(counted_sessions(staying)) < needed and not _is_persons(state, pattern)
        into = f"p-{digest(f'{pattern.id} {ids} {state.clock}')}"
        yield Parted(pattern.id, tuple(ids), into, demote)


def _join(
    state: LedgerState, patterns: Mapping[str, Pattern], members: Sequence[Entry]
) -> Iterator[Joined]:
    """Into a person's pattern, or else one that is in the memory, or else the oldest."""

    def claim(id_: str) -> tuple[bool, bool, bool]:
        known = patterns.get(id_)
        persons = bool(known and _is_persons(state, known))
        return not persons, not state.about(id_).promotion, not known

    oldest_first = sorted(members, key=lambda entry: entry.order)
    into, *others = sorted(dict.fromkeys(state.pattern_of(e.id) for e in oldest_first), key=claim)
    joins = (Joined(other, into, BY_ANSWERS) for other in others)
    yield from filter(state.may_join, joins)
