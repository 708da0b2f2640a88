"""Which pairs are worth a reading by the NLI model, where nearly all of a run's time goes."""

import math
from collections.abc import Sequence
from functools import cache

from curator.matching.features import PairFeatures
from curator.model import MatchText

CANDIDATES = 8
# A long pair takes longer to read, so it must be likelier to be related: by this much a character.
PRICE = 0.0007
_READ = 280  # characters; about as much of a statement as the model reads
_PATIENCE = 10  # related pairs that were expected before what was found counts as much


class Gate:
    """Guesses the chance that a pair is related, and corrects its guesses as readings come in."""

    def __init__(
        self, items: Sequence[MatchText], pairs: PairFeatures, weights: Sequence[float]
    ) -> None:
        self._items, self._pairs, self._weights = items, pairs, weights
        self._odds = cache(self._guess)
        self._expected = self._found = float(_PATIENCE)

    def candidates(self, index: int) -> list[int]:
        """The entry's neighbours that are worth reading, nearest first."""
        nearest = self._pairs.near.around(index).indexes[:CANDIDATES]
        return [other for other in nearest if self._is_worth_reading(index, other)]

    def learn(self, a: int, b: int, related: float) -> None:
        """In a journal whose lessons only look alike, long shots keep failing and get rarer."""
        odds = self._odds(a, b)
        if odds < 1:
            self._expected += odds / (1 + odds)
            self._found += related

    def _is_worth_reading(self, a: int, b: int) -> bool:
        odds = self._odds(a, b) * min(self._found / self._expected, 1)
        length = sum(min(len(self._items[index].statement), _READ) for index in (a, b))
        return odds / (1 + odds) >= PRICE * length

    def _guess(self, a: int, b: int) -> float:
        features = self._pairs.likeness(a, b)
        fitted = sum(w * feature for w, feature in zip(self._weights, features, strict=True))
        return math.exp(fitted + max(self._pairs.offsets(a, b)[1:]))
