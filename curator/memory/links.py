"""Which patterns are opposed, alike or related: the verdicts, less what was settled."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from curator.matching import is_opposite, relations
from curator.matching.relations import COPY
from curator.memory.ledger_state import LedgerState
from curator.model import Conflict, Entry, Instruction, Pair, pair
from curator.text.digest import digest


@dataclass(frozen=True)
class Links:
    conflicts: list[Conflict]
    opposed: dict[str, list[str]]
    similar: dict[str, list[str]]
    related: dict[str, list[str]]
    similarity: dict[Pair, int]


def find_links(
    state: LedgerState,
    entries: Mapping[str, Entry],
    instructions: Mapping[str, Instruction],
    in_force: Collection[str],
    today: dt.date,
    needed: int,
) -> Links:
    """`in_force` holds the patterns that still claim something."""
    groups = _groups(state, entries, in_force)
    sides = groups | {id_: id_ for id_ in instructions}

    def between(pairs: Iterable[Pair]) -> set[Pair]:
        found = (pair(sides[a], sides[b]) for a, b in pairs if a in sides and b in sides)
        return {(a, b) for a, b in found if a != b}

    found = relations(groups, state.standing_verdicts(), needed)
    outcomes = {state.resolve_pair((r.pattern, r.other)): r.outcome for r in state.resolved}
    distinct = set(map(state.resolve_pair, state.distinct))
    against_rules = _against_rules(state, instructions)
    # A deprecated side is not in force. If a person brings it back, the conflict returns with it.
    settled = {sides for sides, outcome in outcomes.items() if outcome != "deprecated"}
    # What people keep side by side in instruction files is seldom a repeat or a contradiction.
    journalled = {groups[e.id] for e in entries.values() if e.id in groups and not e.is_instruction}
    opposed = {sides for sides in found.conflicts if not journalled.isdisjoint(sides)}
    opposed |= between([*state.opposed(), *against_rules])
    opposed -= settled | _told_twice(state, opposed, entries, instructions)
    unrelated = between(p for p, o in state.opinions.items() if o.verdict == "unrelated")
    parted = opposed | distinct | unrelated | between(state.apart) | outcomes.keys()
    likely = {p: score for p, score in found.similar.items() if p not in parted}
    likely = {p: score for p, score in likely.items() if not journalled.isdisjoint(p)}
    likely = dict(sorted(likely.items(), key=lambda row: (-row[1], row[0])))
    return Links(
        conflicts=_conflicts(state, opposed, outcomes, today),
        opposed=_both_ways(sorted(opposed)),
        similar=_both_ways(likely),
        related=_both_ways(
            sorted(p for p in {*map(state.resolve_pair, state.links)} if p[0] != p[1])
        ),
        similarity=likely,
    )


def _groups(
    state: LedgerState, entries: Mapping[str, Entry], in_force: Collection[str]
) -> dict[str, str]:
    """The pattern of each entry whose verdicts count."""
    groups = {
        id_: state.pattern_of(id_)
        for id_, entry in entries.items()
        if not entry.written.flagged and state.trusts(entry)
        if state.pattern_of(id_) in in_force
    }
    # Of verbatim repeats only the first was judged, so its verdicts outlast it in the others.
    for (a, b), verdict in state.verdicts.items():
        if verdict == COPY and (a in groups) != (b in groups):
            groups[a] = groups[b] = groups.get(a) or groups[b]
    return groups


def _told_twice(
    state: LedgerState,
    opposed: set[Pair],
    entries: Mapping[str, Entry],
    instructions: Mapping[str, Instruction],
) -> set[Pair]:
    """A line of an instruction file may be a lesson too. Of its two conflicts, the first stays."""
    against_rules = [(side, instructions[id_]) for id_, side in opposed if id_ in instructions]
    kept = [e for e in entries.values() if e.written.instruction_files] if against_rules else []
    opened = {state.resolve_pair(sides) for sides, _ in state.opened.values()}
    twice = set()
    for side, rule in against_rules:
        for entry in kept:
            as_lesson = pair(side, state.pattern_of(entry.id))
            if as_lesson in opposed and rule.statement.rstrip(".") in entry.written.prose:
                twice.add(pair(side, rule.id) if as_lesson in opened else as_lesson)
    return twice


def _against_rules(state: LedgerState, instructions: Collection[str]) -> list[Pair]:
    verdicts = state.verdicts.items() if instructions else ()
    return [sides for sides, v in verdicts if sides[1] in instructions and is_opposite(v)]


def _conflicts(
    state: LedgerState, opposed: set[Pair], outcomes: Mapping[Pair, str], today: dt.date
) -> list[Conflict]:
    conflicts: list[Conflict] = []
    filed: dict[Pair, str] = {}
    for id_, (recorded, day) in state.opened.items():
        sides = state.resolve_pair(recorded)
        outcome = None if sides in opposed else outcomes.get(sides, "lapsed")
        first = filed.setdefault(sides, id_)
        conflicts.append(Conflict(id_, sides, day, outcome if first == id_ else "lapsed"))
    for sides in sorted(opposed - filed.keys()):
        conflicts.append(Conflict(f"c-{digest(' '.join(sides))}", sides, today))
    return conflicts


def _both_ways(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for a, b in pairs:
        found[a].append(b)
        found[b].append(a)
    return dict(found)
