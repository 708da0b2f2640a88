"""The judge that uses models: neighbours, a gate, the NLI model, and fitted weights over all."""

import json
import math
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from curator.matching.inquiry import Places
from curator.matching.language import is_english
from curator.matching.lexical import MOST_SUGGESTIVE, LexicalJudge, plain_verdict, suggestion
from curator.matching.neighbours import Neighbours
from curator.matching.networks import EMBEDDER, Comparer, Embedder, gist
from curator.matching.terms import Floats
from curator.matching.wording import differ_in_a_name
from curator.model import Item, Verdict

WEIGHTS = Path(__file__).with_name("weights.json")
CANDIDATES = 8
GATE = 0.1  # the least chance of being related that earns a pair an NLI call
_SECOND_LOOK = 0.1  # the least such chance, after one call, that earns the reverse call
_FOREIGN_FLOOR = 0.4  # a multilingual embedder's cosine for lessons that merely share a field


class Weights(NamedTuple):
    """Logistic regressions, a row for each feature; benchmarks/fit_weights.py makes them."""

    gate: Floats  # to the log odds of being related
    verdict: Floats  # to the logits of unrelated, same and opposite


@cache
def fitted_weights() -> Weights:
    stored = json.loads(WEIGHTS.read_bytes())
    return Weights(*(np.array(stored[name], np.float32) for name in Weights._fields))


class ModelJudge:
    """Judges by meaning. Candidates come from the first `among` entries."""

    def __init__(
        self,
        items: Sequence[Item],
        among: int,
        embedder: Embedder,
        comparer: Comparer,
        weights: Weights,
    ) -> None:
        self._items, self._among, self._comparer, self._weights = items, among, comparer, weights
        self._texts = [gist(item) for item in items]
        self._english_only = embedder.model == EMBEDDER
        self._is_english = cache(lambda place: is_english(items[place].statement, comparer.pieces))
        self.near = Neighbours(self._texts, embedder.vectors(self._texts), among)

    def candidates(self, place: int) -> list[int]:
        if self._english_only and not self._is_english(place):
            return self._lexical.candidates(place)
        chances = 1 / (1 + np.exp(-self.gate_features(place) @ self._weights.gate))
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
            chances = _softmax(self.features(rest) @ self._weights.verdict)
            for (a, b), (_, same, opposite) in zip(rest, chances, strict=True):
                named = differ_in_a_name(self._items[a].statement, self._items[b].statement)
                most = MOST_SUGGESTIVE if named else 99
                verdicts[a, b] = Verdict(min(round(100 * same), most), round(100 * opposite))
        return [verdicts[places] for places in pairs]

    def features(self, pairs: Sequence[Places]) -> Floats:
        """A row for each pair; it starts with the NLI model's log odds of same and of opposite."""
        logits = self._logits(pairs)
        surroundings = np.array([self._surroundings(a, b) for a, b in pairs], np.float32)
        return np.hstack([logits[:, 1:] - logits[:, :1], surroundings])

    def _logits(self, pairs: Sequence[Places]) -> Floats:
        """The mean of both directions, or one direction where that already says unrelated."""
        texts = [sorted((self._texts[a], self._texts[b])) for a, b in pairs]
        logits = self._comparer.logits([(a, b) for a, b in texts])
        unsure = np.flatnonzero(1 - _softmax(logits)[:, 0] >= _SECOND_LOOK)
        logits[unsure] += self._comparer.logits([(texts[i][1], texts[i][0]) for i in unsure])
        logits[unsure] /= 2
        return logits

    def _surroundings(self, a: int, b: int) -> list[float]:
        near = self.near
        return [
            1,
            near.cosine(a, b),
            near.overlap(a, b),
            near.around(a).crowding + near.around(b).crowding,
            math.log1p(near.rank(a, b)) + math.log1p(near.rank(b, a)),
            math.log(min(len(self._texts[a]), 400) * min(len(self._texts[b]), 400) + 1) / 10,
        ]

    def _without_nli(self, a: int, b: int) -> Verdict | None:
        if plain := plain_verdict(self._items[a], self._items[b]):
            return plain
        if self._is_english(a) and self._is_english(b):
            return None
        if self._english_only:
            return self._lexical.judge([(a, b)])[0]
        return suggestion((self.near.cosine(a, b) - _FOREIGN_FLOOR) / (1 - _FOREIGN_FLOOR))

    @cached_property
    def _lexical(self) -> LexicalJudge:
        return LexicalJudge(self._items, self._among)


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)
