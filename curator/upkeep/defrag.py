"""`defrag`: report what tidying would do, and do it as one commit if asked."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from curator.archive.ageing import Ageing, ageing_of, move_entry
from curator.errors import RefusedError
from curator.matching import LIKELY, Matcher, trigram_similarity
from curator.memory import grades, views
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.ledger_state import LedgerState
from curator.memory.lookup import in_order_of_precedence
from curator.memory.state import PendingState
from curator.memory.steps import match, promote, read_matched_state
from curator.model import DEFRAG_STEPS, Memory, Move, Pair, Pattern, pair
from curator.results import Defrag, Grade, Resemblance
from curator.store.records import Link, Merge
from curator.upkeep.alerts import hooked_agents, reach, reaches_an_agent
from curator.upkeep.change import changing, plan_memory
from curator.upkeep.health import score_parts

Keep = Literal["keep-newer", "keep-larger", "combine"]
_POSSIBLE = 25  # enough where the two are also very close
_VERY_CLOSE = 0.85
_RELATED = 0.5
_UNRELATED = 0.3  # in meaning. Such a pair is left for a person, however likely a match
_DOUBT = 25  # per cent that they are opposites
_MOST_LINKS = 3


class _Similarity(NamedTuple):
    sides: Pair
    likelihood: int
    words: float
    meaning: float | None
    closeness: float  # of meaning, or of words where there is no model


@retried
def defragment(
    context: Context, steps: Collection[str], keep: Keep, apply: bool, dry_run: bool
) -> Defrag:
    if not set(steps) <= set(DEFRAG_STEPS) or keep not in get_args(Keep):
        strategies = ", ".join(get_args(Keep))
        raise RefusedError(
            f"The steps are {', '.join(DEFRAG_STEPS)}; the strategies, {strategies}."
        )
    if not apply and not dry_run:
        return _tidy(read_matched_state(context), steps or DEFRAG_STEPS, keep)[0]
    with changing(context, "defrag", dry_run=dry_run) as job:
        pending = job.pending
        pending.record(match(pending))
        found, moves = _tidy(pending, steps or DEFRAG_STEPS, keep)
        pending.record(promote(pending))
        return replace(found, report=job.apply(plan_memory(pending, moves)))


def _tidy(pending: PendingState, steps: Collection[str], keep: Keep) -> tuple[Defrag, list[Move]]:
    memory, sources = pending.memory, pending.files.archivable_sources
    hooked, _ = hooked_agents(pending.context)
    reaches = reaches_an_agent(reach(pending, hooked), hooked)
    before = sum(score_parts(ageing_of(pending, sources), reaches).values())
    comparing = "duplicates" in steps or "links" in steps
    pairs = _compared(pending.ledger, memory, pending.context.matcher) if comparing else []
    same = _duplicates(pairs) if "duplicates" in steps else []
    links = list(_related(pairs, memory)) if "links" in steps else []
    low = _low_quality(memory) if "quality" in steps else []
    for each in same:
        into, other = in_order_of_precedence([memory.patterns[side] for side in each.sides])
        pending.record([_joining(into, other, keep)])
    pending.record(Link(*each.sides) for each in links)
    moves = _dead_wood(ageing_of(pending, sources)) if "stale" in steps else []
    after = score_parts(ageing_of(pending, sources), reaches, {move.id for move in moves})
    found = Defrag(
        duplicates=[_resemblance(memory, each) for each in same],
        low_quality=low,
        related=[_resemblance(memory, each) for each in links],
        stale=views.move_infos(moves),
        score_before=before,
        score_after=sum(after.values()),
    )
    return found, moves


def _compared(state: LedgerState, memory: Memory, matcher: Matcher) -> list[_Similarity]:
    """The patterns in force that the matcher has set side by side and not found opposed."""
    in_force = {
        id_: p for id_, p in memory.patterns.items() if p.status in ("candidate", "confirmed")
    }
    doubts: dict[Pair, int] = {}
    for (a, b), verdict in state.standing_verdicts().items():
        sides = pair(state.pattern_of(a), state.pattern_of(b))
        if sides[0] != sides[1] and sides[0] in in_force and sides[1] in in_force:
            doubts[sides] = max(doubts.get(sides, 0), verdict.opposite)
    pairs = [sides for sides, doubt in doubts.items() if doubt < _DOUBT]
    indexes = {id_: n for n, id_ in enumerate(dict.fromkeys(id_ for p in pairs for id_ in p))}
    index = matcher.index([in_force[id_].representative.item for id_ in indexes])
    found = []
    for a, b in pairs:
        meaning = index.meaning(indexes[a], indexes[b])
        words = trigram_similarity(in_force[a].statement, in_force[b].statement)
        closeness = index.overlap(indexes[a], indexes[b]) if meaning is None else meaning
        likelihood = memory.similarity.get((a, b), 0)
        found.append(_Similarity((a, b), likelihood, words, meaning, closeness))
    return sorted(found, key=lambda each: (-each.likelihood, -each.closeness, each.sides))


def _duplicates(pairs: Sequence[_Similarity]) -> list[_Similarity]:
    """Each pattern once, so that a chain of similar pairs cannot lead from one to its opposite."""
    found, taken = [], set[str]()
    for each in pairs:
        needed = _POSSIBLE if each.closeness >= _VERY_CLOSE else LIKELY
        unrelated = each.meaning is not None and each.meaning < _UNRELATED
        if each.likelihood >= needed and not unrelated and taken.isdisjoint(each.sides):
            found.append(each)
            taken.update(each.sides)
    return found


def _related(pairs: Sequence[_Similarity], memory: Memory) -> Iterator[_Similarity]:
    links = Counter({id_: len(pattern.related) for id_, pattern in memory.patterns.items()})
    same = {each.sides for each in _duplicates(pairs)}
    for each in sorted(pairs, key=lambda each: -each.closeness):
        a, b = each.sides
        new = each.sides not in same and b not in memory.patterns[a].related
        if new and each.closeness >= _RELATED and max(links[a], links[b]) < _MOST_LINKS:
            links.update(each.sides)
            yield each


def _joining(into: Pattern, other: Pattern, keep: Keep) -> Merge:
    entries = into.representative, other.representative
    if keep == "keep-newer":
        representative = max(entries, key=lambda entry: entry.moment)
    else:
        representative = max(entries, key=lambda entry: len(entry.written.prose))
    return Merge(other.id, into.id, representative.id, combine=keep == "combine")


def _dead_wood(ageing: Ageing) -> list[Move]:
    moves = []
    for entry in ageing.stale():
        pattern = ageing.pattern(entry)
        score = grades.score(grades.lacks(entry, pattern))
        if not pattern.used and score < grades.LOW:
            moves.append(move_entry(entry, f"stale, unused and of low quality ({score})"))
    return moves


def _low_quality(memory: Memory) -> list[Grade]:
    found = []
    for pattern in memory.patterns.values():
        for entry in (entry for entry in pattern.entries if entry.location == "live"):
            lacking, written = grades.lacks(entry, pattern), entry.written
            found.append(
                Grade(
                    id=entry.id,
                    statement=written.statement,
                    source=written.source,
                    line=written.line,
                    score=grades.score(lacking),
                    lacks=lacking,
                )
            )
    return sorted((g for g in found if g.score < grades.LOW), key=lambda grade: grade.score)


def _resemblance(memory: Memory, each: _Similarity) -> Resemblance:
    return Resemblance(
        sides=[views.mention(memory, side) for side in each.sides],
        words=round(each.words, 2),
        meaning=None if each.meaning is None else round(each.meaning, 2),
    )
