"""What can be known about a pair of entries without the NLI model."""

import math
from collections.abc import Sequence
from functools import cache

from curator.matching.neighbours import Neighbours
from curator.matching.stance import stances
from curator.matching.terms import Floats
from curator.model import MatchText

CROWD, SLOPE, USUAL, SLOPE2, CAUTION = .3, 3, .55, 0, 0
_SHORT, _LONG = 80, 160  # characters; between them an entry counts as partly long


class PairFeatures:
    def __init__(
        self, items: Sequence[MatchText], texts: Sequence[str], vectors: Floats, among: int
    ) -> None:
        self.near = near = Neighbours(texts, vectors, among)
        self._texts = texts
        self._stances = cache(lambda index: stances(items[index].statement))
        self._words = cache(lambda index: near.terms.vector(items[index].statement))

    def likeness(self, a: int, b: int) -> list[float]:
        near, long = self.near, self.long(a, b)
        overlap = near.overlap(a, b)
        ranks = math.log1p(near.rank(a, b)) + math.log1p(near.rank(b, a))
        return [1, near.cosine(a, b), overlap, self._crowding(a, b), ranks, long, long * overlap]

    def crossed(self, a: int, b: int) -> float:
        """How much of what one statement advises the other advises against, from 0 to 1."""
        left, right = self._stances(a), self._stances(b)
        return sum(
            weight * self._words(b).get(stem, 0)
            for stem, weight in self._words(a).items()
            if left.get(stem, 0) * right.get(stem, 0) < 0
        )

    def offsets(self, a: int, b: int) -> tuple[float, float, float]:
        """What to add to the fitted log odds of unrelated, same and opposite."""
        closeness = self.near.cosine(a, b) + self.near.overlap(a, b) - CROWD * self._crowding(a, b)
        long = self.long(a, b)
        return 0, long * SLOPE * (closeness - USUAL), long * (SLOPE2 * (closeness - USUAL) - CAUTION)

    def long(self, a: int, b: int) -> float:
        """1 for two long entries, and 0 if either is short."""
        shorter = min(len(self._texts[a]), len(self._texts[b]))
        return min(max((shorter - _SHORT) / (_LONG - _SHORT), 0), 1)

    def _crowding(self, a: int, b: int) -> float:
        return self.near.around(a).crowding + self.near.around(b).crowding
