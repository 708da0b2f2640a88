"""Search the project's memory, the team's and the person's own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from curator.curation.freshness import freshness
from curator.engine.catalogue import Catalogue
from curator.engine.context import Context
from curator.engine.scopes import SCOPES, scope_context
from curator.engine.views import hit_text
from curator.errors import RefusedError
from curator.matching import is_opposite, is_same
from curator.model import CONFIDENCES, Entry, MatchText, Pattern, Status, Tier
from curator.results import Hit
from curator.store.read_counts import count_reads, recent_reads
from curator.text.tokens import count_tokens

MAX_QUERY = 2_000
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

    def __post_init__(self) -> None:
        for name, known in (
            ("scope", SCOPES),
            ("confidence", CONFIDENCES),
            ("tier", get_args(Tier)),
            ("status", get_args(Status)),
        ):
            if getattr(self, name) not in (None, *known):
                raise RefusedError(f"`{name}` must be one of {', '.join(known)}.")

    def admit(self, catalogue: Catalogue, pattern: Pattern, entry: Entry) -> bool:
        return (
            (self.everything or catalogue.is_advisable(pattern, entry))
            and (not self.status or self.status == pattern.status)
            and (not self.scope or self.scope == catalogue.scope_of(pattern))
            and (not self.confidence or self.confidence == pattern.confidence)
            and (not self.tag or self.tag.casefold() in map(str.casefold, pattern.tags))
            and (not self.tier or self.tier == catalogue.ageing.tier(entry))
        )


class RankedHit(NamedTuple):
    score: float
    catalogue: Catalogue
    pattern: Pattern
    entry: Entry

    def hit(self) -> Hit:
        return self.catalogue.hit(self.pattern, self.entry, self.score)

    @property
    def item(self) -> MatchText:
        statement = self.pattern.statement
        return MatchText(f"{self.catalogue.scope} {self.pattern.id}", statement, statement)


class Searcher:
    """Keeps each scope's catalogue between searches."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._catalogues: dict[str, Catalogue] = {}

    def catalogue(self, scope: str = "project") -> Catalogue | None:
        kept = self._catalogues.get(scope)
        if not kept or not kept.is_current():
            if not (context := scope_context(self._context, scope)):
                return None
            kept = self._catalogues[scope] = Catalogue(context, scope)
        return kept

    def rank(self, query: str, filters: Filters, wanted: int) -> list[RankedHit]:
        """All that match, best first; the first `wanted` are checked against the project's."""
        if len(query) > MAX_QUERY:
            raise RefusedError(f"A query has at most {MAX_QUERY:,} characters. Shorten it.")
        scopes = {c.context.workspace.root: c for s in reversed(SCOPES) if (c := self.catalogue(s))}
        found = [each for c in scopes.values() for each in self._within(c, query, filters)]
        found.sort(key=lambda each: (-each.score, SCOPES.index(each.catalogue.scope)))
        return self._without_overruled(found, query, wanted)

    def search(self, query: str, filters: Filters, limit: int, budget: int | None) -> list[Hit]:
        hits = [found.hit() for found in self.rank(query, filters, limit)[:limit]]
        hits = hits if budget is None else list(fitted(hits, budget))
        count_reads(self._context.workspace, (hit.pattern for hit in hits))
        return hits

    def _within(self, catalogue: Catalogue, query: str, filters: Filters) -> Iterator[RankedHit]:
        if not catalogue.rows:
            return
        reads, today = recent_reads(self._context.workspace), self._context.today
        listed = ((n, 1.0) for n in reversed(range(len(catalogue.rows))))
        taken = set()
        for place, relevance in catalogue.index.search(query) if query.strip() else listed:
            pattern, entry = catalogue.rows[place]
            if pattern.id not in taken and filters.admit(catalogue, pattern, entry):
                taken.add(pattern.id)
                weight = 1 - _FRESHNESS * (1 - freshness(pattern, today))
                weight += _CONFIRMED * bool(pattern.promoted)
                weight += _READ * min(math.log2(1 + reads[pattern.id]), 3)
                yield RankedHit(relevance * weight, catalogue, pattern, entry)

    def _without_overruled(
        self, found: list[RankedHit], query: str, wanted: int
    ) -> list[RankedHit]:
        """The project's own wins a disagreement, and need not be told the same twice."""
        others = [each for each in found[: 2 * wanted] if each.catalogue.scope != "project"]
        project = self.catalogue()
        if not others or not project:
            return found
        own = list(self._within(project, query, Filters()))[:_RIVALS]
        verdicts = self._context.matcher.compare(
            [f.item for f in others], [f.item for f in own], {}
        )
        shown = {each.item.id for each in found}
        beaten = {
            id_
            for ids, verdict in verdicts.items()
            for id_ in ids
            if is_opposite(verdict) or (is_same(verdict) and shown.issuperset(ids))
        }
        return [f for f in found if f.catalogue.scope == "project" or f.item.id not in beaten]


def fitted(hits: Sequence[Hit], budget: int) -> Iterator[Hit]:
    """As many as fit when printed; one that is too long gives its statement alone."""
    for hit in hits:
        for form in (hit, replace(hit, text="")):
            if (size := count_tokens(f"{hit_text(form)}\n\n")) <= budget:
                budget -= size
                yield form
                break
