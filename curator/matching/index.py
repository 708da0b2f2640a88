"""Entries by their words and their meaning, for search. Uses no NLI model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from curator.matching.models import Embedder, gist
from curator.matching.terms import Floats, TermIndex
from curator.model import MatchText

_MEANING = 0.7  # its share of a score; the rest goes to shared words
_FLOOR = 0.15  # below this, an entry that shares no word has nothing to do with the query


class Index:
    def __init__(self, items: Sequence[MatchText], embedder: Embedder | None) -> None:
        self._texts = [gist(item) for item in items]
        self._embedder = embedder

    def search(self, query: str) -> list[tuple[int, float]]:
        """The indexes of the entries that bear on the query, with scores up to 1, best first."""
        scores = words = self._terms.cosines(query)
        if self._embedder:
            meaning = self._vectors @ self._embedder.vectors([query])[0]
            scores = _MEANING * np.maximum(meaning, 0) + (1 - _MEANING) * words
        indexes = np.flatnonzero((scores >= _FLOOR) | (words > 0))
        indexes = indexes[np.argsort(-scores[indexes], kind="stable")]
        return list(zip(indexes.tolist(), scores[indexes].tolist(), strict=True))

    def meaning(self, a: int, b: int) -> float | None:
        """The cosine of two entries' embeddings, where there is a model."""
        return float(self._vectors[a] @ self._vectors[b]) if self._embedder else None

    def overlap(self, a: int, b: int) -> float:
        return self._terms.cosine(self._texts[a], self._texts[b])

    @cached_property
    def _terms(self) -> TermIndex:
        return TermIndex(self._texts)

    @cached_property
    def _vectors(self) -> Floats:
        assert self._embedder
        return self._embedder.vectors(self._texts)
