"""The classifier for many languages. Pairs of English entries go to the English classifier."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from curator.matching.language import is_english
from curator.matching.lexical import plain_verdict, suggestion
from curator.matching.multilingual_models import MultilingualModels
from curator.matching.pair_selection import Classifier, IndexPair
from curator.matching.terms import Floats, best
from curator.model import MatchText, Verdict

_CANDIDATES = 6
_NEAR = 0.5  # the least cosine that earns a pair a reading
_SURE = 0.9


class MultilingualClassifier:
    """Classifies pairs by meaning. Candidates come from the first `among` entries.

    `english` makes the English classifier for the same entries, and `pieces` is for `is_english`.
    """

    def __init__(
        self,
        items: Sequence[MatchText],
        among: int,
        models: MultilingualModels,
        english: Callable[[], Classifier],
        pieces: Callable[[str], int],
    ) -> None:
        self._items, self._among, self._models = items, among, models
        self._english = cache(english)
        self._statements = [" ".join(item.statement.split()) for item in items]
        self._is_english = np.array([is_english(text, pieces) for text in self._statements])

    def candidates(self, index: int) -> list[int]:
        others = np.arange(self._among) != index
        english = others & self._is_english[: self._among] & self._is_english[index]
        found = self._nearest(index, others & ~english) if (others & ~english).any() else []
        if english.any():
            found = [x for x in self._english().candidates(index) if english[x]] + found
        return found

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        english = [(a, b) for a, b in pairs if self._is_english[a] and self._is_english[b]]
        verdicts = dict(
            zip(english, self._english().classify(english) if english else [], strict=True)
        )
        for a, b in pairs:
            if (a, b) not in verdicts:
                verdicts[a, b] = plain_verdict(self._items[a], self._items[b]) or self._read(a, b)
        return [verdicts[two] for two in pairs]

    def _nearest(self, index: int, allowed: np.ndarray) -> list[int]:
        cosines = np.where(allowed, self._vectors[: self._among] @ self._vectors[index], -1)
        return [other for other in best(cosines, _CANDIDATES) if cosines[other] >= _NEAR]

    def _read(self, a: int, b: int) -> Verdict:
        left, right = self._statements[a], self._statements[b]
        powers = np.exp(self._models.logits([(left, right), (right, left)]))
        same, _, opposite = (powers / powers.sum(axis=1, keepdims=True)).min(axis=0)
        if same >= _SURE:
            return Verdict(round(99 * same), 0)
        return suggestion(same * (1 - opposite))

    @cached_property
    def _vectors(self) -> Floats:
        return self._models.embedder.vectors(self._statements)
