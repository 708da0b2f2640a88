"""`search` and `browse`, over the project's memory, the team's and the person's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curator.engine.catalogue import Catalogues
from curator.engine.context import Context
from curator.errors import RefusedError
from curator.recall.rank import Filters, rank
from curator.render.hit import hit_text
from curator.results import Hit, Page
from curator.store.read_counts import count_reads, recent_reads
from curator.text.tokens import count_tokens

MAX_QUERY = 2_000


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
