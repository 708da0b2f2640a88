"""The matcher: which pairs to classify, and what follows from the verdicts."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from curator.matching.clustering import joins
from curator.matching.near_copies import Words, wording
from curator.matching.pair_selection import Classifier, PairSelector
from curator.matching.relations import COPY
from curator.matching.weights import fitted_weights
from curator.model import MatchText, Pair, Progress, Verdict, pair

if TYPE_CHECKING:
    from curator.matching.index import Index
    from curator.matching.models import Comparer, Embedder, MultilingualModels

_NAMES = {"models": "nli-5", "lexical": "lexical-1"}
_NAMES["multilingual"] = f"{_NAMES['models']}+multilingual-2"
_ROUND = 3000  # new entries embedded at once, so that a huge first run soon has something to show
_STEP = 32  # entries matched between two looks at the clock


@dataclass(frozen=True, slots=True)
class Matches:
    """What matching some new entries found."""

    verdicts: Mapping[Pair, Verdict]  # the new ones alone
    joins: Sequence[tuple[str, ...]]  # disjoint sets of patterns that become one
    matched: frozenset[str]  # the new entries that were dealt with in time


class Matcher:
    """Tells the same lesson from its opposite. Models are loaded when first needed."""

    def __init__(
        self,
        kind: Literal["models", "multilingual", "lexical"],
        cache: Path,
        models_dir: Path | None = None,
        embedder: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.name = _NAMES[kind]
        self._kind, self._cache = kind, cache
        self._folder, self._embedder_name = models_dir, embedder
        self._progress: Progress = progress or (lambda *_: None)

    def match(
        self,
        items: Sequence[MatchText],
        groups: Mapping[str, str],
        new: Collection[str],
        known: Mapping[Pair, Verdict],
        apart: Collection[Pair] = (),
        deadline: float | None = None,
        overruled: Callable[[Pair], bool] = lambda _: False,
    ) -> Matches:
        """Compare the `new` entries with all `items` (oldest first), and group them.

        `groups` gives every entry's pattern, `known` pairs are not compared again, entries that are
        `apart` never come to share a pattern, and `deadline` is a value of `time.monotonic`.
        No verdict is given on a pair that is `overruled`.
        """
        if not new:
            return Matches({}, (), frozenset())
        waiting = set(new)
        firsts: dict[Words | str, MatchText] = {}
        copies: dict[str, str] = {}
        for item in sorted(items, key=lambda item: item.id in waiting):
            first = firsts.setdefault(wording(item.statement) or item.statement, item)
            if first is not item and item.id in waiting:
                copies[item.id] = first.id
        distinct = list(firsts.values())
        verdicts: dict[Pair, Verdict] = {}
        old = sum(item.id not in waiting for item in distinct)
        for done, found in self._steps(distinct, old, known, Counter(copies.values())):
            waiting.difference_update(item.id for item in done)
            verdicts |= found
            if deadline is not None and time.monotonic() >= deadline:
                break
        for copy, first_id in copies.items():
            if first_id not in waiting:
                waiting.remove(copy)
                verdicts[pair(copy, first_id)] = COPY
        matched = frozenset(new) - waiting
        verdicts = {p: v for p, v in verdicts.items() if waiting.isdisjoint(p) and p not in known}
        verdicts = {p: verdict for p, verdict in verdicts.items() if not overruled(p)}
        sizes = Counter(groups[item.id] for item in distinct)
        return Matches(
            verdicts, joins(groups, {**known, **verdicts}, matched, apart, sizes), matched
        )

    def compare(
        self,
        queries: Sequence[MatchText],
        corpus: Sequence[MatchText],
        known: Mapping[Pair, Verdict],
    ) -> Mapping[Pair, Verdict]:
        """New verdicts on each query and its likely neighbours in `corpus`, with no grouping."""
        if not queries or not corpus:
            return {}
        items = [*corpus, *queries]
        selector = PairSelector(self._classifier(items, len(corpus)), items, known)
        indexes = range(len(corpus), len(items))
        if len(corpus) == 1:
            return selector.ask((index, 0) for index in indexes)
        return selector.neighbours(indexes)

    def index(self, items: Sequence[MatchText]) -> "Index":
        """The entries, ready to be searched."""
        from curator.matching.index import CLOSE_MULTILINGUAL, Index

        if self._kind == "multilingual" and not self._embedder_name:
            return Index(items, self._multilingual.embedder, CLOSE_MULTILINGUAL)
        return Index(items, None if self._kind == "lexical" else self._embedder)

    def _steps(
        self,
        items: Sequence[MatchText],
        old: int,
        known: Mapping[Pair, Verdict],
        repeats: Counter[str],
    ) -> Iterator[tuple[Sequence[MatchText], Mapping[Pair, Verdict]]]:
        """Match the entries after the first `old`, a few at a time: those, and the new verdicts."""
        if len(items) == 1:
            yield items, {}
            return
        for first in range(old, len(items), _ROUND):
            seen = items[: first + _ROUND]
            selector = PairSelector(self._classifier(seen, len(seen)), seen, known)
            work = selector.likeliest_first(range(first, len(seen)), repeats)
            order, done, total = list(work), 0, sum(work.values())
            for start in range(0, len(order), _STEP):
                step = order[start : start + _STEP]
                found = {**selector.neighbours(step), **selector.follow_up(step)}
                # The first entries take longest, so a count of them would mislead about the time.
                done += sum(work[index] for index in step)
                share = len(order) * done // total
                self._progress("Matching", first - old + share, len(items) - old)
                yield [seen[index] for index in step], found
            known = selector.verdicts

    def _classifier(self, items: Sequence[MatchText], among: int) -> Classifier:
        from curator.matching.lexical import LexicalClassifier
        from curator.matching.multilingual import MultilingualClassifier

        if self._kind == "lexical":
            return LexicalClassifier(items, among)
        if self._kind == "multilingual":
            english, pieces = partial(self._english, items, among), self._comparer.pieces
            return MultilingualClassifier(items, among, self._multilingual, english, pieces)
        return self._english(items, among)

    def _english(self, items: Sequence[MatchText], among: int) -> Classifier:
        from curator.matching.classifier import ModelClassifier

        return ModelClassifier(items, among, self._embedder, self._comparer, fitted_weights())

    @cached_property
    def _embedder(self) -> "Embedder":
        from curator.matching.models import Embedder, embedding_model

        model = embedding_model(self._embedder_name)
        return Embedder(model, self._folder, self._cache, self._progress)

    @cached_property
    def _comparer(self) -> "Comparer":
        from curator.matching.models import Comparer

        return Comparer(self._folder, self._cache)

    @cached_property
    def _multilingual(self) -> "MultilingualModels":
        from curator.matching.models import MultilingualModels

        return MultilingualModels(self._folder, self._cache, self._progress)
