"""`search` and `browse`, over the project's memory, the team's and the person's own."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from curator.archive.tiers import beyond
from curator.errors import RefusedError
from curator.matching import Matcher, is_opposite, is_same
from curator.memory.attention import awaits_review
from curator.memory.context import Context
from curator.memory.grades import freshness
from curator.memory.views import LABEL
from curator.model import CONFIDENCES, SCOPES, Entry, MatchText, Pattern, Status, Tier
from curator.recall.catalogue import Catalogues, SearchIndex
from curator.results import Hit, Page
from curator.store.files import write_atomically
from curator.store.workspace import Workspace
from curator.text.phrases import counted
from curator.text.tokens import count_tokens

_FRESHNESS = 0.15  # the share of a score that it decides
_CONFIRMED = 0.03
_READ = 0.01  # for each doubling of reads, three at most: results must not entrench themselves
_MOST_COMPARED = 20  # of the project's best results, against which others' are checked
_RECENT = 2_000
MAX_QUERY = 2_000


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
        wants_captured = self.everything or self.confidence == "auto" or self.patterns
        return (
            (self.everything or index.is_advisable(pattern, entry))
            and bool(wants_captured or not awaits_review(pattern, entry))
            and (not self.patterns or not self.patterns.isdisjoint((pattern.id, entry.id)))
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
    own = list(_within(project, query, Filters(), reads))[:_MOST_COMPARED]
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


def recent_reads(workspace: Workspace) -> Counter[str]:
    try:
        return Counter((workspace.cache / "reads").read_text("ascii", "ignore").split()[-_RECENT:])
    except OSError:
        return Counter()


def count_reads(workspace: Workspace, ids: Iterable[str]) -> None:
    file = workspace.cache / "reads"
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with file.open("a") as stream:
            stream.writelines(f"{id_}\n" for id_ in ids)
        if file.stat().st_size > _RECENT * 100:
            recent = file.read_bytes().splitlines(keepends=True)[-_RECENT:]
            write_atomically(file, b"".join(recent))


def hit_text(hit: Hit) -> str:
    """As it is printed, and as a token budget counts it."""
    below = [", ".join(_labels(hit)), *(f"Contested: {o}" for o in hit.objections)]
    if hit.outdated:
        below.append(f"{LABEL}: {hit.outdated}")
    below += beyond(hit.statement, hit.text)
    return "\n  ".join([hit.statement, *below])


def _labels(hit: Hit) -> list[str]:
    """Its support, and whatever is unusual about it. `show` and JSON have the rest."""
    support = counted(hit.session_count, "session")
    if hit.status != "candidate":
        support = f"{hit.status} {hit.session_count}x" if hit.session_count else hit.status
    unusual = {
        hit.scope: hit.scope != "project",
        "held": hit.held,
        "expired": hit.expired,
        "faded": hit.faded and not hit.expired,
    }
    return [hit.id, support, *(label for label, applies in unusual.items() if applies)]


def search(
    context: Context,
    catalogues: Catalogues,
    query: str,
    filters: Filters,
    limit: int,
    budget: int | None,
) -> list[Hit]:
    hits = browse(context, catalogues, query, filters, 0, limit, count_as_read=False).items
    if budget is not None:
        hits = list(_fitted(hits, budget))
    count_reads(context.workspace, (hit.pattern for hit in hits))
    return hits


def browse(
    context: Context,
    catalogues: Catalogues,
    query: str,
    filters: Filters,
    offset: int,
    limit: int,
    count_as_read: bool,
) -> Page:
    if len(query) > MAX_QUERY:
        reason = f"A query has at most {MAX_QUERY:,} characters. Shorten it."
        raise RefusedError(reason, field="query")
    scopes, reads = catalogues.all(), recent_reads(context.workspace)
    indexes = [catalogue.index for catalogue in scopes.values()]
    found = rank(indexes, query, filters, offset + limit, reads, context.matcher)
    page = found[offset : offset + limit]
    items = [scopes[hit.scope].hit(hit.pattern, hit.entry, hit.score) for hit in page]
    if count_as_read:
        count_reads(context.workspace, (hit.pattern for hit in items))
    return Page(items=items, total=len(found), offset=offset, limit=limit)


def _fitted(hits: Sequence[Hit], budget: int) -> Iterator[Hit]:
    """As many as fit when printed; one that is too long gives its statement alone."""
    for hit in hits:
        for form in (hit, replace(hit, text="")):
            size = count_tokens(f"{hit_text(form)}\n\n")
            if size <= budget:
                budget -= size
                yield form
                break
