"""The top of the dashboard. Its figures are those of `health`."""

from collections import Counter
from itertools import accumulate

from curator.api.health.figures import health
from curator.curation.score import in_force
from curator.curation.shortlist import to_review
from curator.engine.catalogue import Catalogue, Catalogues
from curator.engine.context import Context
from curator.engine.report import last_run
from curator.results import Growth, Overview

_CHART_POINTS = 60


def overview(context: Context, catalogues: Catalogues) -> Overview:
    found, catalogue = health(context), catalogues.project()
    memory = catalogue.draft.memory
    used = (pattern for pattern in in_force(memory) if pattern.used)
    most_used = max(used, key=lambda pattern: len(pattern.used), default=None)
    return Overview(
        repository=context.workspace.root.name,
        health=found,
        last_run=last_run(context),
        next_step=found.next_step,
        patterns=found.patterns,
        in_memory=found.in_memory,
        pending=len(to_review(memory)),
        conflicts=found.conflicts,
        stale=found.stale,
        most_used=catalogue.hit(most_used, most_used.lead, 1) if most_used else None,
        summary_tokens=found.summary_tokens,
        summary_cap=found.summary_cap,
        over_time=_growth(catalogue),
    )


def _growth(catalogue: Catalogue) -> list[Growth]:
    """The chart counts what the list below it shows, with no filter and with "confirmed"."""
    patterns, today = in_force(catalogue.draft.memory), catalogue.context.today
    listed = [p for p in patterns if any(catalogue.index.is_advisable(p, e) for e in p.entries)]
    found = Counter(min(p.entries[0].day, today) for p in listed)
    confirmed = Counter(
        min(p.promoted, today) for p in listed if p.promoted and p.status == "confirmed"
    )
    days = sorted({*found, *confirmed, today})
    totals = [accumulate([counts[day] for day in days]) for counts in (found, confirmed)]
    series = [Growth(day=d, found=f, confirmed=c) for d, f, c in zip(days, *totals, strict=True)]
    return series[:: -(len(series) // _CHART_POINTS + 1)][::-1]
