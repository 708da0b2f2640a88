"""The judge that needs no model: it merges near copies alone, and suggests the rest."""

from collections.abc import Sequence

from curator.matching.terms import TermIndex, best
from curator.matching.wording import near_copy, plain_opposites
from curator.model import Item, Verdict

COPY = Verdict(100, 0)
_OPPOSITE = Verdict(0, 95)
_NEIGHBOURS = 8
_MIN_OVERLAP = 0.12
# Shared words are never proof, so they stay under what any merge needs.
_MOST_SUGGESTIVE = 45


def plain_verdict(a: Item, b: Item) -> Verdict | None:
    """The verdict that the wording alone settles, if there is one."""
    if near_copy(a.statement, b.statement):
        return COPY
    return _OPPOSITE if plain_opposites(a.statement, b.statement) else None


def suggestion(similarity: float) -> Verdict:
    """A verdict that ranks a pair for review and can never merge it."""
    return Verdict(round(_MOST_SUGGESTIVE * min(max(similarity, 0), 1) ** 0.5), 0)


class LexicalJudge:
    """Judges pairs among a list of entries, named by their places in it."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._index = TermIndex([item.statement for item in items])

    def candidates(self, place: int, among: int) -> list[int]:
        scores = self._index.cosines(self._items[place].statement)[:among]
        nearest = best(scores, _NEIGHBOURS + 1)
        return [other for other in nearest if other != place and scores[other] >= _MIN_OVERLAP]

    def judge(self, pairs: Sequence[tuple[int, int]]) -> list[Verdict]:
        return [
            plain_verdict(self._items[a], self._items[b])
            or suggestion(float(self._index.cosines(self._items[a].statement)[b]))
            for a, b in pairs
        ]
