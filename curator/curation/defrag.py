"""What tidying would do: join duplicates, link related patterns and move out dead wood."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from curator.curation import quality
from curator.curation.ageing import Ageing, move_entry
from curator.curation.ledger_state import LedgerState
from curator.matching import LIKELY, Matcher, trigram_similarity
from curator.model import Memory, Move, Pair, Pattern, pair
from curator.store.facts import Merge

Keep = Literal["keep-newer", "keep-larger", "combine"]
_POSSIBLE = 25  # enough where the two are also very close
_VERY_CLOSE = 0.85
_RELATED = 0.5
_UNRELATED = 0.3  # in meaning. Such a pair is left for a person, however likely a match
_DOUBT = 25  # per cent that they are opposites
_MOST_LINKS = 3


class Likeness(NamedTuple):
    sides: Pair
    likelihood: int
    words: float
    meaning: float | None
    closeness: float  # of meaning, or of words where there is no model


def compared(state: LedgerState, memory: Memory, matcher: Matcher) -> list[Likeness]:
    """The patterns in force that the matcher has set side by side and not found opposed."""
    in_force = {
        id_: p for id_, p in memory.patterns.items() if p.status in ("candidate", "confirmed")
    }
    doubts: dict[Pair, int] = {}
    for (a, b), verdict in state.verdicts.items():
        sides = pair(state.pattern_of(a), state.pattern_of(b))
        if sides[0] != sides[1] and sides[0] in in_force and sides[1] in in_force:
            doubts[sides] = max(doubts.get(sides, 0), verdict.opposite)
    pairs = [sides for sides, doubt in doubts.items() if doubt < _DOUBT]
    indexes = {id_: n for n, id_ in enumerate(dict.fromkeys(id_ for p in pairs for id_ in p))}
    index = matcher.index([in_force[id_].lead.item for id_ in indexes])
    found = []
    for a, b in pairs:
        meaning = index.meaning(indexes[a], indexes[b])
        words = trigram_similarity(in_force[a].statement, in_force[b].statement)
        closeness = index.overlap(indexes[a], indexes[b]) if meaning is None else meaning
        likelihood = memory.likeness.get((a, b), (0,))[0]
        found.append(Likeness((a, b), likelihood, words, meaning, closeness))
    return sorted(found, key=lambda each: (-each.likelihood, -each.closeness, each.sides))


def duplicates(pairs: Sequence[Likeness]) -> list[Likeness]:
    """Each pattern once, so that a chain of likenesses cannot lead from one to its opposite."""
    found, taken = [], set[str]()
    for each in pairs:
        needed = _POSSIBLE if each.closeness >= _VERY_CLOSE else LIKELY
        unrelated = each.meaning is not None and each.meaning < _UNRELATED
        if each.likelihood >= needed and not unrelated and taken.isdisjoint(each.sides):
            found.append(each)
            taken.update(each.sides)
    return found


def related(pairs: Sequence[Likeness], memory: Memory) -> Iterator[Likeness]:
    links = Counter({id_: len(pattern.related) for id_, pattern in memory.patterns.items()})
    same = {each.sides for each in duplicates(pairs)}
    for each in sorted(pairs, key=lambda each: -each.closeness):
        a, b = each.sides
        new = each.sides not in same and b not in memory.patterns[a].related
        if new and each.closeness >= _RELATED and max(links[a], links[b]) < _MOST_LINKS:
            links.update(each.sides)
            yield each


def joining(into: Pattern, other: Pattern, keep: Keep) -> Merge:
    leads = into.lead, other.lead
    if keep == "keep-newer":
        lead = max(leads, key=lambda entry: entry.moment)
    else:
        lead = max(leads, key=lambda entry: len(entry.written.prose))
    return Merge(other.id, into.id, lead.id, combine=keep == "combine")


def dead_wood(ageing: Ageing) -> list[Move]:
    moves = []
    for entry in ageing.stale():
        pattern = ageing.pattern(entry)
        score = quality.score(quality.lacks(entry, pattern))
        if not pattern.used and score < quality.LOW:
            moves.append(move_entry(entry, f"stale, unused and of low quality ({score})"))
    return moves
