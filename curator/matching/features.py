"""What can be known about a pair of entries without the NLI model."""

import math
import re
from collections.abc import Sequence
from functools import cache

from curator.matching.neighbours import Neighbours
from curator.matching.stance import stances
from curator.matching.terms import Floats
from curator.model import MatchText

_IDENTIFIER = re.compile(r"[a-z][A-Z]|\w_\w|[A-Za-z]{2}\.[A-Za-z]{2}|\w\(\)")
_IDENTIFIER_WORTH = 30  # characters
_TERSE, _DETAILED = 75, 115  # characters; between them an entry counts as partly detailed

# An agent that learns a detailed lesson again repeats its words far more than the model-written
# corpora do. So these are thresholds, set by public journals and not fitted.
CLOSE_ENOUGH = 0.88  # cosine plus overlap; below it the odds of "same" fall, and above it they rise
STEEPNESS = 10
CONFLICT_DOUBT = 1.5  # taken off the log odds of "opposite"
CROSSED_WORTH = 35  # added to them, for statements that are wholly crossed
_WHOLLY_CROSSED = 0.1


class PairFeatures:
    def __init__(
        self, items: Sequence[MatchText], texts: Sequence[str], vectors: Floats, among: int
    ) -> None:
        self.near = near = Neighbours(texts, vectors, among)
        self._detail = cache(lambda index: _detail(texts[index]))
        self._stances = cache(lambda index: stances(items[index].statement))
        self._words = cache(lambda index: near.terms.vector(items[index].statement))

    def likeness(self, a: int, b: int) -> list[float]:
        near, detail = self.near, self.detail(a, b)
        overlap = near.overlap(a, b)
        ranks = math.log1p(near.rank(a, b)) + math.log1p(near.rank(b, a))
        # Around a detailed entry, a crowd is as often its own repeats as other lessons.
        crowding = (1 - detail) * (near.around(a).crowding + near.around(b).crowding)
        return [1, near.cosine(a, b), overlap, crowding, ranks, detail, detail * overlap]

    def crossed(self, a: int, b: int) -> float:
        """The shared words on which the two statements disagree, less those on which they agree."""
        left, right = self._stances(a), self._stances(b)
        return -sum(
            weight * self._words(b).get(stem, 0) * left.get(stem, 0) * right.get(stem, 0)
            for stem, weight in self._words(a).items()
        )

    def related_offset(self, a: int, b: int) -> float:
        """What to add to the fitted log odds that the two are related."""
        closeness = self.near.cosine(a, b) + self.near.overlap(a, b)
        return self.detail(a, b) * STEEPNESS * (closeness - CLOSE_ENOUGH)

    def offsets(self, a: int, b: int) -> tuple[float, float, float]:
        """What to add to the fitted log odds of unrelated, same and opposite."""
        related, detail = self.related_offset(a, b), self.detail(a, b)
        crossed = detail * CROSSED_WORTH * min(max(self.crossed(a, b), 0), _WHOLLY_CROSSED)
        return 0, related - crossed, related + crossed - detail * CONFLICT_DOUBT

    def detail(self, a: int, b: int) -> float:
        """1 for two detailed entries, as in an agent's journal, and 0 if either is terse."""
        return min(self._detail(a), self._detail(b))


def _detail(text: str) -> float:
    size = len(text) + (_IDENTIFIER_WORTH if _IDENTIFIER.search(text) else 0)
    return min(max((size - _TERSE) / (_DETAILED - _TERSE), 0), 1)
