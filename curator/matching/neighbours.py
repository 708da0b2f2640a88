"""Which entries lie near each other, by meaning and by shared words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from curator.matching.terms import Floats, TermIndex, best

_MEANING = 0.75  # the embedding's share of a score; the rest is TF-IDF
_KEPT = 16
# The scores of the unrelated neighbours that an entry usually has. They stand in for those that a
# small workspace lacks, where any two entries would otherwise be each other's nearest.
_BACKGROUND = np.linspace(0.36, 0.2, _KEPT, dtype=np.float32)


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
        self._words: dict[int, dict[str, float]] = {}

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
        left, right = self.words(a), self.words(b)
        return sum(weight * right.get(stem, 0) for stem, weight in left.items())

    def words(self, index: int) -> dict[str, float]:
        if index not in self._words:
            self._words[index] = self.terms.vector(self._texts[index])
        return self._words[index]
