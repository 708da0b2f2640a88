"""The order of `search`'s results, across scopes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from curator.choices import CONFIDENCES, SCOPES, Status, Tier
from curator.curation.freshness import freshness
from curator.errors import RefusedError
from curator.matching import Matcher, is_opposite, is_same
from curator.model import Entry, MatchText, Pattern
from curator.recall.search_index import SearchIndex

_FRESHNESS = 0.15  # the share of a score that it decides
_CONFIRMED = 0.03
_READ = 0.01  # for each doubling of reads, three at most: results must not entrench themselves
_RIVALS = 20  # of the project's best results, against which others' are checked


@dataclass(frozen=True)
class Filters:
    scope: str | None = None
    confidence: str | None = None
    tag: str | None = None
    tier: str | None = None
    everything: bool = False
    status: str | None = None
    patterns: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name, known in (
            ("scope", SCOPES),
            ("confidence", CONFIDENCES),
            ("tier", get_args(Tier)),
            ("status", get_args(Status)),
        ):
            if getattr(self, name) not in (None, *known):
                raise RefusedError(f"`{name}` must be one of {', '.join(known)}.", field=name)

    def admit(self, index: SearchIndex, pattern: Pattern, entry: Entry) -> bool:
        return (
            (self.everything or index.is_advisable(pattern, entry))
            and (not self.patterns or pattern.id in self.patterns)
            and (not self.status or self.status == pattern.status)
            and (not self.scope or self.scope == index.scope_of(pattern))
            and (not self.confidence or self.confidence == pattern.confidence)
            and (not self.tag or self.tag.casefold() in map(str.casefold, pattern.tags))
            and (not self.tier or self.tier == index.ageing.tier(entry))
        )


class RankedHit(NamedTuple):
    score: float
    scope: str
    pattern: Pattern
    entry: Entry

    @property
    def item(self) -> MatchText:
        statement = self.pattern.statement
        return MatchText(f"{self.scope} {self.pattern.id}", statement, statement)


def rank(
    indexes: Sequence[SearchIndex],
    query: str,
    filters: Filters,
    wanted: int,
    reads: Counter[str],
    matcher: Matcher,
) -> list[RankedHit]:
    """All that match, best first. The first `wanted` are checked against the project's own."""
    found = [hit for index in indexes for hit in _within(index, query, filters, reads)]
    found.sort(key=lambda hit: (-hit.score, SCOPES.index(hit.scope)))
    others = [hit for hit in found[: 2 * wanted] if hit.scope != "project"]
    if not others:
        return found
    project = next(index for index in indexes if index.scope == "project")
    own = list(_within(project, query, Filters(), reads))[:_RIVALS]
    # The project's own wins a disagreement, and need not be told the same twice.
    verdicts = matcher.compare([hit.item for hit in others], [hit.item for hit in own], {})
    shown = {hit.item.id for hit in found}
    beaten = {
        id_
        for ids, verdict in verdicts.items()
        for id_ in ids
        if is_opposite(verdict) or (is_same(verdict) and shown.issuperset(ids))
    }
    return [hit for hit in found if hit.scope == "project" or hit.item.id not in beaten]


def _within(
    index: SearchIndex, query: str, filters: Filters, reads: Counter[str]
) -> Iterator[RankedHit]:
    taken = set()
    for pattern, entry, relevance in index.search(query):
        if pattern.id not in taken and filters.admit(index, pattern, entry):
            taken.add(pattern.id)
            weight = 1 - _FRESHNESS * (1 - freshness(pattern, index.ageing.today))
            weight += _CONFIRMED if pattern.promoted else 0
            weight += _READ * min(math.log2(1 + reads[pattern.id]), 3)
            yield RankedHit(relevance * weight, index.scope, pattern, entry)
