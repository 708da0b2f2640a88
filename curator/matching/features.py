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
# The sizes between which a statement goes from terse to detailed, and from a bare rule to one
# that is long enough to name its own situation.
_DETAILED = 75, 115
_QUALIFIED = 60, 90

# An agent that learns a detailed lesson again repeats its words far more than the model-written
# corpora do. So these thresholds and margins are set by public journals, and not fitted.
# Closeness is the embeddings' cosine plus the overlap of words.
_CLOSE_ENOUGH = 0.88  # below this closeness the odds of being related fall, and above it they rise
_ONE_SUBJECT = 0.8
_STEEPNESS = 10
_MOST_DOUBT = 1  # what few shared words can take off the log odds of "same"
_CONFLICT_DOUBT = 1.5  # what is taken off those of "opposite"
_WHOLLY_CROSSED, _CROSSED_WORTH = 0.1, 3.5


class PairFeatures:
    def __init__(
        self, items: Sequence[MatchText], texts: Sequence[str], vectors: Floats, among: int
    ) -> None:
        self.near = near = Neighbours(texts, vectors, among)
        self._size = cache(lambda index: _size(items[index].statement))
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

    def offsets(self, a: int, b: int) -> tuple[float, float, float]:
        """What to add to the fitted log odds of unrelated, same and opposite."""
        closeness = self.near.cosine(a, b) + self.near.overlap(a, b)
        related = _STEEPNESS * (closeness - _CLOSE_ENOUGH)
        crossed = _CROSSED_WORTH * _share(self.crossed(a, b), 0, _WHOLLY_CROSSED)
        same = max(related, -_MOST_DOUBT) - crossed
        # Crossed words show a conflict only between lessons on one subject.
        opposite = related - _CONFLICT_DOUBT + (crossed if closeness >= _ONE_SUBJECT else 0)
        size = min(self._size(a), self._size(b))
        return 0, _share(size, *_DETAILED) * same, _share(size, *_QUALIFIED) * opposite

    def detail(self, a: int, b: int) -> float:
        """1 for two detailed entries, as in an agent's journal, and 0 if either is terse."""
        return _share(min(self._size(a), self._size(b)), *_DETAILED)


def _size(statement: str) -> int:
    return len(statement) + (_IDENTIFIER_WORTH if _IDENTIFIER.search(statement) else 0)


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
