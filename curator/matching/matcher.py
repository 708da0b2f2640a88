"""The matcher: which pairs to judge, and what follows from the verdicts."""

import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from curator.matching.grouping import joins
from curator.matching.wording import Words, words
from curator.model import Item, Pair, Progress, Verdict, pair

_STEP = 32  # entries judged between two looks at the clock


@dataclass(frozen=True, slots=True)
class Matches:
    """What judging some new entries found."""

    verdicts: Mapping[Pair, Verdict]  # the new ones alone
    joins: Sequence[tuple[str, ...]]  # disjoint sets of patterns that become one
    judged: frozenset[str]  # the new entries that were dealt with in time


class Judge(Protocol):
    """Judges pairs among a list of entries, named by their places in it."""

    def candidates(self, place: int, among: int) -> list[int]:
        """The entries worth judging against this one, of the first `among`."""

    def judge(self, pairs: Sequence[tuple[int, int]]) -> list[Verdict]: ...


class Matcher:
    """Tells the same lesson from its opposite. Models are loaded when first needed."""

    def __init__(
        self,
        kind: Literal["models", "lexical"],
        cache: Path,
        models_dir: Path | None = None,
        embedder: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.name = "lexical-1"
        self._progress = progress or (lambda *_: None)

    def match(
        self,
        items: Sequence[Item],
        groups: Mapping[str, str],
        new: Collection[str],
        known: Mapping[Pair, Verdict],
        apart: Collection[Pair] = (),
        deadline: float | None = None,
    ) -> Matches:
        """Judge the `new` entries against all `items` (oldest first), and group them.

        `groups` gives every entry's pattern, `known` pairs are not judged again, entries that are
        `apart` never come to share a pattern, and `deadline` is a value of `time.monotonic`.
        """
        waiting = set(new)
        firsts: dict[Words | str, Item] = {}
        copies: dict[str, str] = {}
        for item in sorted(items, key=lambda item: item.id in waiting):
            first = firsts.setdefault(words(item.statement) or item.statement, item)
            if first is not item and item.id in waiting:
                copies[item.id] = first.id
        distinct = list(firsts.values())
        places = [place for place, item in enumerate(distinct) if item.id in waiting]
        verdicts: dict[Pair, Verdict] = {}
        if places and len(distinct) > 1:
            judge = self._judge(distinct)
            for start in range(0, len(places), _STEP):
                step = places[start : start + _STEP]
                verdicts |= _ask(judge, distinct, step, len(distinct), known)
                waiting -= {distinct[place].id for place in step}
                self._progress("Matching", start + len(step), len(places))
                if deadline is not None and time.monotonic() >= deadline:
                    break
        else:
            waiting -= {distinct[place].id for place in places}
        for copy, first_id in copies.items():
            if first_id not in waiting:
                waiting.remove(copy)
                verdicts[pair(copy, first_id)] = Verdict(100, 0)
        judged = frozenset(new) - waiting
        verdicts = {p: v for p, v in verdicts.items() if waiting.isdisjoint(p) and p not in known}
        sizes = Counter(groups[item.id] for item in distinct)
        return Matches(verdicts, joins(groups, {**known, **verdicts}, judged, apart, sizes), judged)

    def compare(
        self, queries: Sequence[Item], corpus: Sequence[Item], known: Mapping[Pair, Verdict]
    ) -> Mapping[Pair, Verdict]:
        """New verdicts on each query and its likely neighbours in `corpus`, with no grouping."""
        if not queries or not corpus:
            return {}
        items = [*corpus, *queries]
        places = range(len(corpus), len(items))
        return _ask(self._judge(items), items, places, len(corpus), known)

    def closeness(self, query: str, items: Sequence[Item]) -> Sequence[float]:
        """How near each entry is to a search query, from about 0 to 1."""
        from curator.matching.terms import TermIndex

        index = TermIndex([f"{item.statement} {item.prose}" for item in items])
        return [float(score) for score in index.cosines(query)]

    def _judge(self, items: Sequence[Item]) -> Judge:
        from curator.matching.lexical import LexicalJudge

        return LexicalJudge(items)


def _ask(
    judge: Judge,
    items: Sequence[Item],
    places: Sequence[int],
    among: int,
    known: Mapping[Pair, Verdict],
) -> dict[Pair, Verdict]:
    asked = {
        key: (place, other)
        for place in places
        for other in ([0] if among == 1 else judge.candidates(place, among))
        if (key := pair(items[place].id, items[other].id)) not in known and key[0] != key[1]
    }
    return dict(zip(asked, judge.judge(list(asked.values())), strict=True))
