"""Which pairs are put to a judge. None is put twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from curator.model import MatchText, Pair, Verdict, pair

Places = tuple[int, int]

_LEAD = 40  # per cent; a verdict this strong is followed up
_SURE = 90  # per cent
_FIRST_WAVE = 4
_FOLLOW_UPS = 5  # for each new entry


class Judge(Protocol):
    """Judges pairs among a list of entries, named by their places in it."""

    def candidates(self, place: int) -> list[int]:
        """The entries worth judging against this one."""

    def judge(self, pairs: Sequence[Places]) -> list[Verdict]: ...


class Inquiry:
    """Each method returns the verdicts that it added."""

    def __init__(
        self, judge: Judge, items: Sequence[MatchText], known: Mapping[Pair, Verdict]
    ) -> None:
        self.verdicts = dict(known)
        self._judge = judge
        self._ids = [item.id for item in items]

    def neighbours(self, places: Iterable[int]) -> dict[Pair, Verdict]:
        """Judge entries against their candidates: the nearest first, the rest if still needed."""
        candidates = {a: self._judge.candidates(a) for a in places}
        found = self.ask((a, b) for a in candidates for b in candidates[a][:_FIRST_WAVE])
        return found | self.ask((a, b) for a in self._unplaced(candidates) for b in candidates[a])

    def follow_up(self, places: Iterable[int]) -> dict[Pair, Verdict]:
        """Judge entries against what their matches match or oppose.

        This finds wordings that share too little to be neighbours, and lets a whole group vote
        on a newcomer or a conflict.
        """
        return self.ask((a, b) for a in self._unplaced(places) for b in self._second_hand(a))

    def ask(self, pairs: Iterable[Places]) -> dict[Pair, Verdict]:
        asked = {self._key(a, b): (a, b) for a, b in pairs if self._is_open(a, b)}
        found = dict(zip(asked, self._judge.judge(list(asked.values())), strict=True))
        for key, verdict in found.items():
            _note(self._leads, *asked[key], verdict)
        self.verdicts |= found
        return found

    def _unplaced(self, places: Iterable[int]) -> list[int]:
        """Those with too few sure matches. One more wording of a well-known lesson stays cheap."""
        return [
            place
            for place in places
            if sum(verdict.same >= _SURE for verdict in self._leads[place].values()) < _FIRST_WAVE
        ]

    def _second_hand(self, place: int) -> list[int]:
        promise: defaultdict[int, int] = defaultdict(int)
        for via, first in self._leads[place].items():
            for other, second in self._leads[via].items():
                # Two opposites of one lesson need not agree, so one of the steps must be a match.
                strength = max(first.same * max(second), first.opposite * second.same)
                if strength >= _LEAD**2 and self._is_open(place, other):
                    promise[other] += strength
        return sorted(promise, key=lambda other: (-promise[other], other))[:_FOLLOW_UPS]

    @cached_property
    def _leads(self) -> defaultdict[int, dict[int, Verdict]]:
        places = {entry: place for place, entry in enumerate(self._ids)}
        leads: defaultdict[int, dict[int, Verdict]] = defaultdict(dict)
        for (a, b), verdict in self.verdicts.items():
            if a in places and b in places:
                _note(leads, places[a], places[b], verdict)
        return leads

    def _key(self, a: int, b: int) -> Pair:
        return pair(self._ids[a], self._ids[b])

    def _is_open(self, a: int, b: int) -> bool:
        return self._ids[a] != self._ids[b] and self._key(a, b) not in self.verdicts


def _note(leads: defaultdict[int, dict[int, Verdict]], a: int, b: int, verdict: Verdict) -> None:
    if max(verdict) >= _LEAD:
        leads[a][b] = leads[b][a] = verdict
