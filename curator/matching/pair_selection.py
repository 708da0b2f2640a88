"""Choose the pairs that are worth classifying. None is classified twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from curator.model import MatchText, Pair, Verdict, pair

IndexPair = tuple[int, int]

_STRONG = 40  # per cent; a verdict this strong is followed up
_SURE = 90  # per cent
_FIRST_WAVE = 3
_READING = 20  # how much longer a reading takes than the rest of the work on an entry
_FOLLOW_UPS = 3  # for each new entry


class Classifier(Protocol):
    """Gives verdicts on pairs from a list of entries, named by their indexes in it."""

    def candidates(self, index: int) -> list[int]:
        """The entries worth comparing with this one."""

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]: ...


class PairSelector:
    """Puts promising pairs to a classifier. Each method returns the verdicts that it added."""

    def __init__(
        self, classifier: Classifier, items: Sequence[MatchText], known: Mapping[Pair, Verdict]
    ) -> None:
        self.verdicts = dict(known)
        self._classifier = classifier
        self._ids = [item.id for item in items]

    def likeliest_first(self, indexes: range, repeats: Counter[str]) -> dict[int, int]:
        """The entries, likeliest to be promoted first, each with a measure of the work it needs.

        `repeats` counts verbatim copies. An entry's nearest candidates follow it, so that a run
        which stops early has whole groups to show.
        """
        candidates = {a: self._classifier.candidates(a) for a in indexes}

        def promise(index: int) -> tuple[int, int]:
            nearest = candidates[index][:_FIRST_WAVE]
            mutual = sum(
                index in candidates.get(other, (index,))[:_FIRST_WAVE] for other in nearest
            )
            return -(repeats[self._ids[index]] * _FIRST_WAVE + mutual), index

        work: dict[int, int] = {}
        for index in sorted(indexes, key=promise):
            for entry in (index, *candidates[index][:_FIRST_WAVE]):
                if entry in indexes and entry not in work:
                    unread = sum(other not in work for other in candidates[entry])
                    work[entry] = 1 + _READING * unread
        return work

    def neighbours(self, indexes: Iterable[int]) -> dict[Pair, Verdict]:
        """Compare entries with their candidates: the nearest first, the rest if still needed."""
        candidates = {a: self._classifier.candidates(a) for a in indexes}
        found = self.ask((a, b) for a in candidates for b in candidates[a][:_FIRST_WAVE])
        return found | self.ask((a, b) for a in self._unsettled(candidates) for b in candidates[a])

    def follow_up(self, indexes: Iterable[int]) -> dict[Pair, Verdict]:
        """Compare entries with what their matches match or oppose.

        This finds wordings that share too little to be neighbours, and lets a whole group vote
        on a newcomer or a conflict.
        """
        return self.ask((a, b) for a in self._unsettled(indexes) for b in self._two_steps_away(a))

    def ask(self, pairs: Iterable[IndexPair]) -> dict[Pair, Verdict]:
        asked = {self._key(a, b): (a, b) for a, b in pairs if self._is_open(a, b)}
        found = dict(zip(asked, self._classifier.classify(list(asked.values())), strict=True))
        for key, verdict in found.items():
            _note(self._strong, *asked[key], verdict)
        self.verdicts |= found
        return found

    def _unsettled(self, indexes: Iterable[int]) -> list[int]:
        """Those with too few sure matches. One more wording of a well-known lesson stays cheap."""
        return [
            index
            for index in indexes
            if sum(verdict.same >= _SURE for verdict in self._strong[index].values()) < _FIRST_WAVE
        ]

    def _two_steps_away(self, index: int) -> list[int]:
        promise: defaultdict[int, int] = defaultdict(int)
        for via, first in self._strong[index].items():
            for other, second in self._strong[via].items():
                # Two opposites of one lesson need not agree, so one of the steps must be a match.
                strength = max(first.same * max(second), first.opposite * second.same)
                if strength >= _STRONG**2 and self._is_open(index, other):
                    promise[other] += strength
        return sorted(promise, key=lambda other: (-promise[other], other))[:_FOLLOW_UPS]

    @cached_property
    def _strong(self) -> defaultdict[int, dict[int, Verdict]]:
        """Each entry's strong verdicts, by the other entry."""
        indexes = {entry: index for index, entry in enumerate(self._ids)}
        strong: defaultdict[int, dict[int, Verdict]] = defaultdict(dict)
        for (a, b), verdict in self.verdicts.items():
            if a in indexes and b in indexes:
                _note(strong, indexes[a], indexes[b], verdict)
        return strong

    def _key(self, a: int, b: int) -> Pair:
        return pair(self._ids[a], self._ids[b])

    def _is_open(self, a: int, b: int) -> bool:
        return self._ids[a] != self._ids[b] and self._key(a, b) not in self.verdicts


def _note(strong: defaultdict[int, dict[int, Verdict]], a: int, b: int, verdict: Verdict) -> None:
    if max(verdict) >= _STRONG:
        strong[a][b] = strong[b][a] = verdict
