"""The classifier that needs no model: it merges near copies alone, and suggests the rest."""

from collections.abc import Sequence

from curator.matching.measurements import without_measurements
from curator.matching.near_copies import near_copy, plain_opposites
from curator.matching.pair_selection import IndexPair
from curator.matching.relations import COPY
from curator.matching.terms import TermIndex, best
from curator.model import MatchText, Verdict

_OPPOSITE = Verdict(0, 95)
_NEIGHBOURS = 8
_MIN_OVERLAP = 0.12
# Shared words are never proof, so they stay under what any merge needs.
MOST_SUGGESTIVE = 45


def plain_verdict(a: MatchText, b: MatchText) -> Verdict | None:
    """The verdict that the wording alone settles, if there is one."""
    left, right = without_measurements(a.statement), without_measurements(b.statement)
    if near_copy(left, right):
        return COPY
    return _OPPOSITE if plain_opposites(left, right) else None


def suggestion(likeness: float) -> Verdict:
    """A verdict that ranks a pair for review and can never merge it."""
    return Verdict(round(MOST_SUGGESTIVE * min(max(likeness, 0), 1)), 0)


class LexicalClassifier:
    """Classifies pairs by words alone. Candidates come from the first `among` entries."""

    def __init__(self, items: Sequence[MatchText], among: int) -> None:
        self._items, self._among = items, among
        self._terms = TermIndex([item.statement for item in items])

    def candidates(self, index: int) -> list[int]:
        scores = self._terms.cosines(self._items[index].statement)[: self._among]
        nearest = best(scores, _NEIGHBOURS + 1)
        return [other for other in nearest if other != index and scores[other] >= _MIN_OVERLAP]

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        return [self._verdict(self._items[a], self._items[b]) for a, b in pairs]

    def _verdict(self, a: MatchText, b: MatchText) -> Verdict:
        overlap = self._terms.cosine(a.statement, b.statement)
        return plain_verdict(a, b) or suggestion(overlap**0.5 if overlap >= _MIN_OVERLAP else 0)
