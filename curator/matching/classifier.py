"""The classifier that uses models: near neighbours, a filter, NLI and fitted weights."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from curator.matching.language import is_english
from curator.matching.lexical import MOST_SUGGESTIVE, LexicalClassifier, plain_verdict, suggestion
from curator.matching.models import EMBEDDER, Comparer, Embedder, gist
from curator.matching.near_copies import differ_in_a_name
from curator.matching.neighbours import Neighbours
from curator.matching.pair_selection import IndexPair
from curator.matching.relations import is_opposite
from curator.matching.terms import Floats
from curator.matching.weights import Weights
from curator.model import MatchText, Verdict

CANDIDATES = 8
LONG_BIAS = -4  # the feature that is 1 for two long entries and 0 for short ones
GATE = 0.1  # the least chance of being related that earns a pair an NLI call
_SECOND_LOOK = 0.1  # the least such chance, after one call, that earns further calls
_LONG = 100  # characters; an entry of twice this counts wholly as long
_FOREIGN_FLOOR = 0.4  # a multilingual embedder's cosine for lessons that merely share a field


class ModelClassifier:
    """Classifies pairs by meaning. Candidates come from the first `among` entries."""

    def __init__(
        self,
        items: Sequence[MatchText],
        among: int,
        embedder: Embedder,
        comparer: Comparer,
        weights: Weights,
    ) -> None:
        self.items, self._among, self._comparer, self._weights = items, among, comparer, weights
        self._embedder = embedder
        self._texts = [gist(item) for item in items]
        self._english_only = embedder.model == EMBEDDER
        self._is_english = cache(lambda index: is_english(items[index].statement, comparer.pieces))
        self.near = Neighbours(self._texts, embedder.vectors(self._texts), among)

    def candidates(self, index: int) -> list[int]:
        if self._english_only and not self._is_english(index):
            return self._lexical.candidates(index)
        chances = 1 / (1 + np.exp(-self.gate_features(index) @ np.array(self._weights.gate)))
        indexes = self.near.around(index).indexes
        return [other for other, chance in zip(indexes, chances, strict=False) if chance >= GATE]

    def gate_features(self, index: int) -> Floats:
        """A row for each of an entry's nearest neighbours."""
        _, scores, crowding = self.near.around(index)
        rows = [
            (1, score, crowding, scores[0], math.log1p(rank))
            for rank, score in enumerate(scores[:CANDIDATES])
        ]
        return np.array(rows, np.float32).reshape(-1, 5)

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        settled = {two: self._without_nli(*two) for two in pairs}
        verdicts = {two: verdict for two, verdict in settled.items() if verdict is not None}
        rest = [two for two in pairs if two not in verdicts]
        if rest:
            chances = _softmax(self.features(rest) @ np.array(self._weights.verdict, np.float32).T)
            for (a, b), shares in zip(rest, chances, strict=True):
                verdict = Verdict(*(min(max(round(100 * share), 1), 99) for share in shares[1:]))
                if differ_in_a_name(self.items[a].statement, self.items[b].statement):
                    verdict = _never_same(verdict)
                verdicts[a, b] = verdict
        return [verdicts[two] for two in pairs]

    def features(self, pairs: Sequence[IndexPair]) -> Floats:
        """A row for each pair; it starts with the NLI model's log odds of same and of opposite."""
        statements = [(self._statement(a), self._statement(b)) for a, b in pairs]
        advice = self._logits(statements)
        whole = advice.copy()
        # A change of mind may stand in the explanation, under a statement that looks unrelated.
        closest = np.array([min(self.near.rank(a, b), self.near.rank(b, a)) == 0 for a, b in pairs])
        again = np.flatnonzero(closest | _may_be_related(advice)).tolist()
        whole[again] = self._logits([tuple(self._texts[x] for x in pairs[i]) for i in again])
        left, right = (self._embedder.vectors(side) for side in zip(*statements, strict=True))
        cosines = (left * right).sum(axis=1)
        rows = [
            self._surroundings(*two, cosine) for two, cosine in zip(pairs, cosines, strict=True)
        ]
        odds = [logits[:, 1:] - logits[:, :1] for logits in (advice, whole - advice)]
        return np.hstack([*odds, np.array(rows, np.float32)])

    def _statement(self, index: int) -> str:
        return " ".join(self.items[index].statement.split())

    def _logits(self, pairs: Sequence[Sequence[str]]) -> Floats:
        """In one order only: reading each pair in reverse too costs 70% more and gains nothing."""
        return self._comparer.logits([(min(two), max(two)) for two in pairs])

    def _surroundings(self, a: int, b: int, statement_cosine: float) -> list[float]:
        near = self.near
        crowding = near.around(a).crowding + near.around(b).crowding
        likeness = [1, statement_cosine, near.overlap(a, b), crowding]
        # Shared words say more about long entries, so those get weights of their own.
        long = min(max(min(len(self._texts[a]), len(self._texts[b])) / _LONG - 1, 0), 1)
        ranks = math.log1p(near.rank(a, b)) + math.log1p(near.rank(b, a))
        return [ranks, *likeness, *(long * feature for feature in likeness)]

    def _without_nli(self, a: int, b: int) -> Verdict | None:
        if plain := plain_verdict(self.items[a], self.items[b]):
            return plain
        if self._is_english(a) and self._is_english(b):
            return None
        if self._english_only:
            return self._lexical.classify([(a, b)])[0]
        return suggestion((self.near.cosine(a, b) - _FOREIGN_FLOOR) / (1 - _FOREIGN_FLOOR))

    @cached_property
    def _lexical(self) -> LexicalClassifier:
        return LexicalClassifier(self.items, self._among)


def _never_same(verdict: Verdict) -> Verdict:
    """The verdict as a conflict or a suggestion, which no later evidence turns into a merge."""
    if is_opposite(verdict):
        return Verdict(0, verdict.opposite)
    return Verdict(min(verdict.same, MOST_SUGGESTIVE), 0)


def _may_be_related(logits: Floats) -> NDArray[np.bool_]:
    return 1 - _softmax(logits)[:, 0] >= _SECOND_LOOK


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)
