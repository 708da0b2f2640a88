"""The classifier that needs no model: it merges near copies alone, and suggests the rest."""

import re
from collections.abc import Sequence
from functools import lru_cache

from curator.matching.near_copies import near_copy, plain_opposites
from curator.matching.pair_selection import IndexPair
from curator.matching.relations import COPY
from curator.matching.terms import TermIndex, best
from curator.model import MatchText, Verdict

_RESULT = re.compile(
    r"\b(?:faster|slower|speed-?ups?|speeds up|sped|improv(?:ed|es|ing|ement)|gain(?:ed|s)?"
    r"|reduc(?:ed|es|ing|tion)|sav(?:ed|es|ing|ings)|cuts|cutting|took|dropped|fell|boosts?)\b",
    re.IGNORECASE,
)
_NUMBER = r"\d[\d.,]*(?:\s?[-–]\s?\d[\d.]*)?"
_ROUGHLY = r"(?:[~≈]\s?|\b(?:about|roughly|around|nearly)\s)"
# "to 80%" is a setting that was chosen, as in "reducing the sample rate to 80%".
_AMOUNT = re.compile(
    rf"(?<!to )(?:{_ROUGHLY}{_NUMBER}\s?(?:%|(?:[x×]|m?s|[kmg]b)(?!\w))"
    rf"|(?<![\w.~≈]){_NUMBER}\s?(?:%|[x×](?!\w)))",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.;!?])(?=\s)")
_OPPOSITE = Verdict(0, 95)
_NEIGHBOURS = 8
_MIN_OVERLAP = 0.12
# Shared words are never proof, so they stay under what any merge needs.
MOST_SUGGESTIVE = 45


@lru_cache(maxsize=1 << 16)
def without_measurements(text: str) -> str:
    """With "much" for each measured gain: "~40% faster" and "~30% faster" are one lesson."""
    return "".join(
        _AMOUNT.sub("much", sentence) if _RESULT.search(sentence) else sentence
        for sentence in _SENTENCE_END.split(text)
    )


def plain_verdict(a: MatchText, b: MatchText) -> Verdict | None:
    """The verdict that the wording alone settles, if there is one."""
    left, right = without_measurements(a.statement), without_measurements(b.statement)
    if near_copy(left, right):
        return COPY
    return _OPPOSITE if plain_opposites(left, right) else None


def suggestion(similarity: float) -> Verdict:
    """A verdict that ranks a pair for review and can never merge it."""
    return Verdict(round(MOST_SUGGESTIVE * min(max(similarity, 0), 1)), 0)


class LexicalClassifier:
    """Classifies pairs by words alone. Candidates come from the first `among` entries."""

    def __init__(self, items: Sequence[MatchText], among: int) -> None:
        self._items, self._among = items, among
        self._terms = TermIndex([item.statement for item in items])

    def candidates(self, index: int) -> list[int]:
        scores = self._terms.cosines(self._items[index].statement)[: self._among]
        nearest = best(scores, _NEIGHBOURS + 1)
        return [other for other in nearest if other != index and scores[other] >= _MIN_OVERLAP]

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        return [self._verdict(self._items[a], self._items[b]) for a, b in pairs]

    def _verdict(self, a: MatchText, b: MatchText) -> Verdict:
        overlap = self._terms.cosine(a.statement, b.statement)
        return plain_verdict(a, b) or suggestion(overlap**0.5 if overlap >= _MIN_OVERLAP else 0)
