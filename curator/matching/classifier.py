"""The judge that uses models: neighbours, a gate, the NLI model, and fitted weights over all."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from curator.matching.language import is_english
from curator.matching.lexical import MOST_SUGGESTIVE, LexicalJudge, plain_verdict, suggestion
from curator.matching.models import EMBEDDER, Comparer, Embedder, gist
from curator.matching.near_copies import differ_in_a_name
from curator.matching.neighbours import Neighbours
from curator.matching.pair_selection import Places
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


class ModelJudge:
    """Judges by meaning. Candidates come from the first `among` entries."""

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
        self._is_english = cache(lambda place: is_english(items[place].statement, comparer.pieces))
        self.near = Neighbours(self._texts, embedder.vectors(self._texts), among)

    def candidates(self, place: int) -> list[int]:
        if self._english_only and not self._is_english(place):
            return self._lexical.candidates(place)
        chances = 1 / (1 + np.exp(-self.gate_features(place) @ np.array(self._weights.gate)))
        places = self.near.around(place).places
        return [other for other, chance in zip(places, chances, strict=False) if chance >= GATE]

    def gate_features(self, place: int) -> Floats:
        """A row for each of an entry's nearest neighbours."""
        _, scores, crowding = self.near.around(place)
        rows = [
            (1, score, crowding, scores[0], math.log1p(rank))
            for rank, score in enumerate(scores[:CANDIDATES])
        ]
        return np.array(rows, np.float32).reshape(-1, 5)

    def judge(self, pairs: Sequence[Places]) -> list[Verdict]:
        verdicts = {places: v for places in pairs if (v := self._without_nli(*places))}
        if rest := [places for places in pairs if places not in verdicts]:
            chances = _softmax(self.features(rest) @ np.array(self._weights.verdict, np.float32).T)
            for (a, b), shares in zip(rest, chances, strict=True):
                verdict = Verdict(*(min(max(round(100 * share), 1), 99) for share in shares[1:]))
                if differ_in_a_name(self.items[a].statement, self.items[b].statement):
                    verdict = _never_same(verdict)
                verdicts[a, b] = verdict
        return [verdicts[places] for places in pairs]

    def features(self, pairs: Sequence[Places]) -> Floats:
        """A row for each pair; it starts with the NLI model's log odds of same and of opposite."""
        statements = [(self._statement(a), self._statement(b)) for a, b in pairs]
        advice = self._logits(statements)
        whole = advice.copy()
        # A retreat may stand in the explanation, under a statement that looks unrelated.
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

    def _statement(self, place: int) -> str:
        return " ".join(self.items[place].statement.split())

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
            return self._lexical.judge([(a, b)])[0]
        return suggestion((self.near.cosine(a, b) - _FOREIGN_FLOOR) / (1 - _FOREIGN_FLOOR))

    @cached_property
    def _lexical(self) -> LexicalJudge:
        return LexicalJudge(self.items, self._among)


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
