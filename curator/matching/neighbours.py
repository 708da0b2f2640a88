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

    places: list[int]
    scores: Floats
    crowding: float  # how near the farther of them are; a narrow journal crowds everything


class Neighbours:
    """One row of scores at a time, so memory grows with the entries and not with their pairs."""

    def __init__(self, texts: Sequence[str], vectors: Floats, among: int) -> None:
        self._texts, self._vectors, self._among = texts, vectors, among
        self._index = TermIndex(texts)
        self._around: dict[int, Around] = {}

    def around(self, place: int) -> Around:
        if place not in self._around:
            shared = self._index.cosines(self._texts[place])
            meaning = np.vecdot(self._vectors, self._vectors[place])
            scores = (_MEANING * meaning + (1 - _MEANING) * shared)[: self._among]
            places = [other for other in best(scores, _KEPT + 1) if other != place][:_KEPT]
            padded = np.pad(scores[places], (0, _KEPT - len(places)), constant_values=_BACKGROUND)
            self._around[place] = Around(places, scores[places], float(padded[_KEPT // 4 :].mean()))
        return self._around[place]

    def rank(self, place: int, other: int) -> int:
        places = self.around(place).places
        return places.index(other) if other in places else 2 * _KEPT

    def cosine(self, a: int, b: int) -> float:
        return float(self._vectors[a] @ self._vectors[b])

    def overlap(self, a: int, b: int) -> float:
        return self._index.cosine(self._texts[a], self._texts[b])
