"""What can be known about a pair of entries without the NLI model."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from curator.matching.terms import Floats, TermIndex, best, terms_of
from curator.model import MatchText
from curator.text.advice import is_advice
from curator.text.negations import has_negation, sides

_MEANING = 0.75  # the embedding's share of a score; the rest is TF-IDF
_KEPT = 16
# The scores of the unrelated neighbours that an entry usually has. They stand in for those that a
# small workspace lacks, where any two entries would otherwise be each other's nearest.
_BACKGROUND = np.linspace(0.36, 0.2, _KEPT, dtype=np.float32)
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
_TURNED_ROUND, _AGREEING = 0.5, -0.25  # of `crossed`


class Around(NamedTuple):
    """An entry's nearest neighbours."""

    indexes: list[int]  # best first
    scores: Floats  # the best of theirs and of the background's
    crowding: float  # how near the farther of them are; a narrow journal crowds everything


class Neighbours:
    """One row of scores at a time, so memory grows with the entries and not with their pairs."""

    def __init__(self, texts: Sequence[str], vectors: Floats, among: int) -> None:
        self._texts, self._vectors, self._among = texts, vectors, among
        self.terms = TermIndex(texts)
        self._around: dict[int, Around] = {}

    def around(self, index: int) -> Around:
        if index not in self._around:
            shared = self.terms.cosines(self._texts[index])
            meaning = np.vecdot(self._vectors, self._vectors[index])
            scores = (_MEANING * meaning + (1 - _MEANING) * shared)[: self._among]
            indexes = [other for other in best(scores, _KEPT + 1) if other != index][:_KEPT]
            highest = np.sort(np.concatenate([scores[indexes], _BACKGROUND]))[::-1][:_KEPT]
            self._around[index] = Around(indexes, highest, float(highest[_KEPT // 4 :].mean()))
        return self._around[index]

    def rank(self, index: int, other: int) -> int:
        """How many neighbours are nearer than `other`."""
        score = _MEANING * self.cosine(index, other) + (1 - _MEANING) * self.overlap(index, other)
        return int((self.around(index).scores > score + 1e-4).sum())

    def cosine(self, a: int, b: int) -> float:
        return float(self._vectors[a] @ self._vectors[b])

    def overlap(self, a: int, b: int) -> float:
        return self.terms.cosine(self._texts[a], self._texts[b])


class PairFeatures:
    """The inputs of the regressions, and the corrections to their results."""

    def __init__(
        self, items: Sequence[MatchText], texts: Sequence[str], vectors: Floats, among: int
    ) -> None:
        self._items = items
        self.near = near = Neighbours(texts, vectors, among)
        self._size = cache(lambda index: _size(items[index].statement))
        self._stances = cache(lambda index: stances(items[index].statement))
        self._words = cache(lambda index: near.terms.vector(items[index].statement))

    def similarity(self, a: int, b: int) -> list[float]:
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
            weight * self._words(b).get(term, 0) * left.get(term, 0) * right.get(term, 0)
            for term, weight in self._words(a).items()
        )

    def is_turned_round(self, a: int, b: int) -> bool:
        """Whether one is against most of what the other is for, if perhaps in another scope."""
        return self.crossed(a, b) >= _TURNED_ROUND

    def is_rule_and_reason(self, a: int, b: int) -> bool:
        """As "Clear the cache" and "The cache is not cleared", which NLI takes for opposites."""
        texts = (self._items[index].statement for index in (a, b))
        kinds = {(is_advice(text), has_negation(text)) for text in texts}
        return kinds == {(True, False), (False, True)} and self.crossed(a, b) < _AGREEING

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


def stances(statement: str) -> dict[str, int]:
    """1 for a term that is only advised, and -1 for one that is only advised against.

    "Prefer A over B" and "Replace A with B" share their words, and the NLI model often takes them
    for one lesson. This tells them apart.
    """
    wanted, unwanted = (set(terms_of(side)) for side in sides(statement))
    return dict.fromkeys(wanted - unwanted, 1) | dict.fromkeys(unwanted - wanted, -1)


def _size(statement: str) -> int:
    return len(statement) + (_IDENTIFIER_WORTH if _IDENTIFIER.search(statement) else 0)


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
