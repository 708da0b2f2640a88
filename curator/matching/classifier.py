"""The classifier that uses models: near neighbours, a filter, NLI and fitted weights."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from curator.matching.features import PairFeatures
from curator.matching.language import is_english
from curator.matching.lexical import (
    MOST_SUGGESTIVE,
    LexicalClassifier,
    plain_verdict,
    suggestion,
    without_measurements,
)
from curator.matching.models import EMBEDDER, Comparer, Embedder, gist
from curator.matching.near_copies import differ_in_a_name
from curator.matching.pair_selection import IndexPair
from curator.matching.relations import is_opposite
from curator.matching.terms import Floats
from curator.matching.weights import Weights
from curator.model import MatchText, Verdict

CANDIDATES = 8
# A long pair takes longer to read, so it must be likelier to be related: by this much a character.
_PRICE = 0.0007
_READ = 280  # characters; about as much of a statement as the model reads
_PATIENCE = 10  # related pairs that were expected before what was found counts as much
_CLOSE_CALL = 0.45, 0.85  # chances of same or opposite at which a second reading could matter
_NO_CONFLICT = -3  # log odds from the NLI model, as it gives for rules with different scopes
_FOREIGN_FLOOR = 0.3  # a multilingual embedder's cosine for lessons that merely share a field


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
        self._texts = [gist(item) for item in items]
        self._english_only = embedder.model == EMBEDDER
        self._is_english = cache(lambda index: is_english(items[index].statement, comparer.pieces))
        self.pairs = PairFeatures(items, self._texts, embedder.vectors(self._texts), among)
        self._gate = _Gate(items, self.pairs, weights.gate)

    def candidates(self, index: int) -> list[int]:
        if self._english_only and not self._is_english(index):
            return self._lexical.candidates(index)
        return self._gate.candidates(index)

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        settled = {two: self._without_nli(*two) for two in pairs}
        verdicts = {two: verdict for two, verdict in settled.items() if verdict is not None}
        rest = [two for two in pairs if two not in verdicts]
        for (a, b), chances in zip(rest, self._chances(rest) if rest else (), strict=True):
            self._gate.learn(a, b, related=float(1 - chances[0]))
            verdict = Verdict(*(min(max(round(100 * chance), 1), 99) for chance in chances[1:]))
            if self.pairs.is_rule_and_reason(a, b):
                verdict = Verdict(verdict.same, 1)
            turned = self.pairs.is_turned_round(a, b)
            if turned or differ_in_a_name(self._statement(a), self._statement(b)):
                verdict = _never_same(verdict)
            verdicts[a, b] = verdict
        return [verdicts[two] for two in pairs]

    def features(self, pairs: Sequence[IndexPair]) -> Floats:
        """A row for each pair; it starts with the NLI model's log odds of same and of opposite."""
        odds = self._odds([self._in_order(a, b) for a, b in pairs], self._statement)
        rest = [self.pairs.similarity(a, b) for a, b in pairs]
        return np.hstack([odds, np.array(rest, np.float32)])

    def _chances(self, pairs: Sequence[IndexPair]) -> Floats:
        """A row for each pair: its chances of unrelated, same and opposite."""
        rows = self.features(pairs)
        weights = np.array(self._weights.verdict, np.float32).T
        offsets = np.array([self.pairs.offsets(a, b) for a, b in pairs])
        # Shared words make no conflict where the model plainly sees none.
        denied = rows[:, 1] < _NO_CONFLICT
        offsets[denied, 2] = np.minimum(offsets[denied, 2], 0)
        likeliest = _softmax(rows @ weights + offsets)[:, 1:].max(axis=1)
        # Any merge can supply a vote, so a doubtful one is read again: in reverse, and with the
        # explanations, where a change of mind often stands.
        close = np.flatnonzero((likeliest >= _CLOSE_CALL[0]) & (likeliest < _CLOSE_CALL[1]))
        again = self._odds([self._in_order(*pairs[int(row)])[::-1] for row in close], self._whole)
        rows[close, :2] = (rows[close, :2] + again) / 2
        return _softmax(rows @ weights + offsets)

    def _odds(self, pairs: Sequence[IndexPair], text: Callable[[int], str]) -> Floats:
        logits = self._comparer.logits([(text(a), text(b)) for a, b in pairs])
        return logits[:, 1:] - logits[:, :1]

    def _in_order(self, a: int, b: int) -> IndexPair:
        """By their words, so that a verdict does not depend on which entry came first."""
        return (a, b) if self._statement(a) <= self._statement(b) else (b, a)

    def _statement(self, index: int) -> str:
        return without_measurements(" ".join(self.items[index].statement.split()))

    def _whole(self, index: int) -> str:
        return without_measurements(self._texts[index])

    def _without_nli(self, a: int, b: int) -> Verdict | None:
        if plain := plain_verdict(self.items[a], self.items[b]):
            return plain
        if self._is_english(a) and self._is_english(b):
            return None
        if self._english_only:
            return self._lexical.classify([(a, b)])[0]
        cosine = self.pairs.near.cosine(a, b)
        return suggestion((cosine - _FOREIGN_FLOOR) / (1 - _FOREIGN_FLOOR))

    @cached_property
    def _lexical(self) -> LexicalClassifier:
        return LexicalClassifier(self.items, self._among)


class _Gate:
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
        return odds / (1 + odds) >= _PRICE * length

    def _guess(self, a: int, b: int) -> float:
        features = self._pairs.similarity(a, b)
        fitted = sum(w * feature for w, feature in zip(self._weights, features, strict=True))
        return math.exp(fitted + max(self._pairs.offsets(a, b)[1:]))


def _never_same(verdict: Verdict) -> Verdict:
    """The verdict as a conflict or a suggestion, which no later evidence turns into a merge."""
    if is_opposite(verdict):
        return Verdict(0, verdict.opposite)
    return Verdict(min(verdict.same, MOST_SUGGESTIVE), 0)


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)
