"""Pages and figures for the dashboard."""

from collections import Counter
from itertools import accumulate

from curator.api.search import Filters, Searcher
from curator.curation.freshness import STALE, freshness
from curator.engine.context import Context
from curator.results import Growth, Overview, Page
from curator.store import layout
from curator.store.read_counts import count_reads
from curator.text.tokens import count_tokens

_POINTS = 60


def browse(
    context: Context,
    searcher: Searcher,
    query: str,
    filters: Filters,
    offset: int,
    limit: int,
    count: bool,
) -> Page:
    found = searcher.rank(query, filters, offset + limit)
    items = [each.hit() for each in found[offset : offset + limit]]
    if count:
        count_reads(context.workspace, (hit.pattern for hit in items))
    return Page(items=items, total=len(found), offset=offset, limit=limit)


def overview(context: Context, searcher: Searcher) -> Overview:
    catalogue = searcher.catalogue()
    assert catalogue
    memory = catalogue.draft.memory
    patterns = [p for p in memory.patterns.values() if p.status not in ("rejected", "superseded")]
    most_used = max((p for p in patterns if p.used), key=lambda p: len(p.used), default=None)
    summary = (context.workspace.read(layout.SUMMARY) or b"").decode(errors="replace")
    # The chart counts what the list below it shows, with no filter and with "confirmed".
    listed = [p for p in patterns if any(catalogue.is_advisable(p, e) for e in p.entries)]
    found = Counter(min(p.entries[0].day, context.today) for p in listed)
    confirmed = Counter(
        min(p.promoted, context.today) for p in listed if p.promoted and p.status == "confirmed"
    )
    days = sorted({*found, *confirmed, context.today})
    totals = [accumulate([counts[day] for day in days]) for counts in (found, confirmed)]
    series = [Growth(day=d, found=f, confirmed=c) for d, f, c in zip(days, *totals, strict=True)]
    return Overview(
        patterns=sum(bool(pattern.promoted) for pattern in patterns),
        pending=sum(not p.promoted and len(p.sessions) > 1 for p in patterns),
        conflicts=sum(not conflict.outcome for conflict in memory.conflicts),
        stale=sum(freshness(pattern, context.today) < STALE for pattern in patterns),
        most_used=catalogue.hit(most_used, most_used.lead, 1) if most_used else None,
        summary_tokens=count_tokens(summary),
        summary_cap=context.settings.summary_tokens,
        over_time=series[:: -(len(series) // _POINTS + 1)][::-1],
    )
