"""Which entries lie near each other, by meaning and by shared words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from curator.matching.terms import Floats, TermIndex, best

_MEANING = 0.75  # the embedding's share of a score; the rest is TF-IDF
_KEPT = 16
_BACKGROUND = 0.2  # the score of the neighbours that a tiny workspace lacks


class Around(NamedTuple):
    """An entry's nearest neighbours, best first."""

    indexes: list[int]
    scores: Floats
    crowding: float  # how near the farther of them are; a narrow journal crowds everything


class Neighbours:
    """One row of scores at a time, so memory grows with the entries and not with their pairs."""

    def __init__(self, texts: Sequence[str], vectors: Floats, among: int) -> None:
        self._texts, self._vectors, self._among = texts, vectors, among
        self._terms = TermIndex(texts)
        self._around: dict[int, Around] = {}

    def around(self, index: int) -> Around:
        if index not in self._around:
            shared = self._terms.cosines(self._texts[index])
            meaning = np.vecdot(self._vectors, self._vectors[index])
            scores = (_MEANING * meaning + (1 - _MEANING) * shared)[: self._among]
            indexes = [other for other in best(scores, _KEPT + 1) if other != index][:_KEPT]
            padded = np.pad(scores[indexes], (0, _KEPT - len(indexes)), constant_values=_BACKGROUND)
            self._around[index] = Around(
                indexes, scores[indexes], float(padded[_KEPT // 4 :].mean())
            )
        return self._around[index]

    def rank(self, index: int, other: int) -> int:
        indexes = self.around(index).indexes
        return indexes.index(other) if other in indexes else 2 * _KEPT

    def cosine(self, a: int, b: int) -> float:
        return float(self._vectors[a] @ self._vectors[b])

    def overlap(self, a: int, b: int) -> float:
        return self._terms.cosine(self._texts[a], self._texts[b])
