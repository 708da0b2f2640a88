"""Entries by their words and their meaning, for search. Uses no NLI model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from curator.matching.models import Embedder, gist
from curator.matching.terms import Floats, TermIndex, best
from curator.model import MatchText

_MEANING = 0.7  # its share of a score; the rest goes to shared words
# The cosines from which an entry bears on a query.
_CLOSE_WORDS = 0.2
_CLOSE_WORDS_ALONE = 0.13  # with no model to find other wordings
CLOSE_MEANING = 0.3
CLOSE_MULTILINGUAL = 0.34  # this model sets all texts on software nearer together
_ALLOWANCE = 0.1  # for an entry that has half of the keywords, or stands out
_STANDS_OUT = 0.1  # how much nearer than the fifth nearest


class Index:
    def __init__(
        self, items: Sequence[MatchText], embedder: Embedder | None, close: float = CLOSE_MEANING
    ) -> None:
        self._texts = [gist(item) for item in items]
        self._embedder, self._close = embedder, close

    def search(self, query: str, keywords: str = "") -> list[tuple[int, float]]:
        """The indexes of the entries that bear on the query, with scores up to 1, best first.

        `keywords` is the query without its stop words. One stray word in common makes no hit.
        """
        scores = words = self._terms.cosines(query)
        keywords = keywords or query
        shared, overlap = self._terms.shares(keywords), self._terms.cosines(keywords)
        if self._embedder:
            meaning = self._vectors @ self._embedder.vectors([query])[0]
            scores = _MEANING * np.maximum(meaning, 0) + (1 - _MEANING) * words
            # A short query in other words is near nothing, but far nearer to one than to the rest.
            distinct = np.unique(meaning)
            background = distinct[-5] if len(distinct) >= 5 else 0
            likely = (shared >= 0.5) | (meaning >= background + _STANDS_OUT)
            needed = self._close - _ALLOWANCE * likely
            bears = (shared > 0.5) | (overlap >= _CLOSE_WORDS) | (meaning >= needed)
        else:
            bears = (shared >= 0.5) | (overlap >= _CLOSE_WORDS_ALONE)
        indexes = np.flatnonzero(bears)
        indexes = indexes[np.argsort(-scores[indexes], kind="stable")]
        return list(zip(indexes.tolist(), scores[indexes].tolist(), strict=True))

    def nearest(self, item: MatchText, count: int) -> list[int]:
        """The indexes of the entries most like this one, however little that is."""
        scores = self._terms.cosines(gist(item))
        if self._embedder:
            meaning = np.vecdot(self._vectors, self._embedder.vectors([gist(item)])[0])
            scores = _MEANING * meaning + (1 - _MEANING) * scores
        return best(scores, count)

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
