"""`health`, and the dashboard's overview: how the memory is doing."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple, get_args

from curator.archive.ageing import Ageing, ageing_of
from curator.archive.lost import lost_lessons
from curator.archive.shrink import journal_tokens, tokens_before_shrinking, tokens_if_shrunk
from curator.archive.tiers import shown_text
from curator.matching import LIKELY
from curator.memory import grades
from curator.memory.attention import to_review
from curator.memory.citations import citations_in_force
from curator.memory.context import Context
from curator.memory.grades import UNUSED, freshness
from curator.memory.state import PendingState
from curator.memory.steps import join_newest, read_state
from curator.model import Memory, ParsedEntry, Pattern, Tier
from curator.recall.catalogue import Catalogue, Catalogues
from curator.results import Growth, Health, NextStep, Overview, ScorePart, TierSize
from curator.store import layout
from curator.store.cache import Cache
from curator.text.tokens import count_tokens
from curator.upkeep.alerts import (
    alerts,
    days_in_use,
    hooked_agents,
    next_step,
    reach,
    reaches_an_agent,
    unanswered,
)
from curator.upkeep.past_runs import last_run

_POINTS = {
    "reach": 20,
    "freshness": 20,
    "quality": 20,
    "agreement": 20,
    "distinctness": 10,
    "tidiness": 10,
}
_RATE_DAYS = 28
_CHART_POINTS = 60


def health(context: Context) -> Health:
    pending = read_state(context)
    unmatched = len(pending.entries.keys() - pending.ledger.judged)
    pending.record(join_newest(pending))  # as `search` does
    return _health_of(pending, unmatched)


def _health_of(pending: PendingState, unmatched: int) -> Health:
    context = pending.context
    memory, ageing = pending.memory, ageing_of(pending, pending.files.archivable_sources)
    last, (hooked, faults) = last_run(context), hooked_agents(context)
    reached = reach(pending, hooked)
    stale, parts = len(ageing.stale()), score_parts(ageing, reaches_an_agent(reached, hooked))
    journals = journal_tokens(pending)
    found = Health(
        status="healthy",
        score=sum(parts.values()),
        score_parts={name: ScorePart(points=parts[name], out_of=n) for name, n in _POINTS.items()},
        tiers=_tiers(pending),
        citations=citations_in_force(pending),
        summary_tokens=_summary_tokens(context),
        summary_cap=context.settings.summary_tokens,
        entries=len(memory.entries),
        entries_archived=sum(e.location in ("archived", "cold") for e in memory.entries.values()),
        entries_unmatched=unmatched,
        patterns=len(memory.patterns),
        patterns_by_status=dict(Counter(pattern.status for pattern in memory.patterns.values())),
        conflicts=sum(not conflict.outcome for conflict in memory.conflicts),
        archive_bytes=sum(
            len(data) for p, data in pending.files.contents.items() if layout.is_generated(p)
        ),
        patterns_per_week=_weekly_rate(pending),
        lost_lessons=len(lost_lessons(pending)),
        stale=stale,
        stale_share=round(stale / max(len(ageing.movable()), 1), 2),
        last_run=last.timestamp if last else None,
        alerts=[],
        journal_tokens=journals,
        journal_tokens_before=tokens_before_shrinking(pending),
        journal_tokens_if_shrunk=tokens_if_shrunk(pending, journals),
        in_memory=sum(bool(pattern.promoted) for pattern in _in_force(memory)),
        unanswered=unanswered(pending, hooked),
        reach=reached,
        next_step=NextStep(text=""),
    )
    raised = list(alerts(found, pending, last, faults))
    worst = min((alert.severity for alert in raised), default=None)
    found = replace(found, alerts=raised, status=worst or "healthy")
    return replace(found, next_step=next_step(found, pending, last, hooked))


def _in_force(memory: Memory) -> list[Pattern]:
    return [p for p in memory.patterns.values() if not p.retired]


def score_parts(ageing: Ageing, reaches: bool, leaving: Collection[str] = ()) -> dict[str, int]:
    """`reaches`: some lesson gets to an agent. `leaving`: entries to count as archived."""
    memory = ageing.memory
    patterns = _in_force(memory)
    if not patterns and not memory.by_hand:  # nothing is wrong, but nothing has been earned
        return dict.fromkeys(_POINTS, 0)
    live = [
        (e, p) for p in patterns for e in p.entries if e.location == "live" and e.id not in leaving
    ]
    doubled = {id_ for ids, score in memory.similarity.items() if score >= LIKELY for id_ in ids}
    stale = {entry.id for entry in ageing.stale()}
    shares: dict[str, list[float]] = {
        "reach": [reaches],
        "freshness": [min(freshness(p, ageing.today) / UNUSED, 1) for p in patterns if p.promoted],
        "quality": [grades.score(grades.lacks(entry, p)) / 100 for entry, p in live],
        "agreement": [not pattern.conflicts for pattern in patterns],
        "distinctness": [pattern.id not in doubled for pattern in patterns],
        "tidiness": [e.id not in stale for e in ageing.movable() if e.id not in leaving],
    }
    return {name: round(most * fmean(shares[name] or [1])) for name, most in _POINTS.items()}


def _summary_tokens(context: Context) -> int:
    """Cached, because loading the vocabulary to count them is the slowest step of `health`."""
    summary = (context.workspace.read(layout.SUMMARY) or b"").replace(b"\r\n", b"\n")
    counts = Cache(context.workspace.cache / "summary-tokens", int)
    tokens = counts.get("summary", summary, lambda: count_tokens(summary.decode(errors="replace")))
    counts.save()
    return tokens


def _tiers(pending: PendingState) -> dict[str, TierSize]:
    ageing, compression = ageing_of(pending), pending.context.settings.compression
    sizes = Cache(pending.context.workspace.cache / "tiers", _Size)
    rows: dict[Tier, list[_Size]] = {tier: [] for tier in get_args(Tier)}
    for entry in (entry for entry in pending.entries.values() if entry.location != "gone"):
        tier = ageing.tier(entry)
        form: Tier = tier if compression else "recent"
        written = entry.written
        rows[tier].append(sizes.get(form, written.text.encode(), partial(_size, written, form)))
    sizes.save()
    return {
        tier: TierSize(
            entries=len(found),
            bytes=sum(size.bytes for size in found),
            tokens=sum(size.tokens for size in found),
            tokens_saved=sum(size.saved for size in found),
        )
        for tier, found in rows.items()
    }


class _Size(NamedTuple):
    bytes: int
    tokens: int
    saved: int


def _size(written: ParsedEntry, tier: Tier) -> _Size:
    tokens = count_tokens(written.text)
    saved = 0 if tier == "recent" else tokens - count_tokens(shown_text(written, tier))
    return _Size(len(written.text.encode()), tokens, max(saved, 0))


def _weekly_rate(pending: PendingState) -> float:
    days = (pattern.promoted for pattern in pending.memory.patterns.values())
    recent = sum((pending.today - day).days < _RATE_DAYS for day in days if day)
    return round(7 * recent / min(max(days_in_use(pending), 7), _RATE_DAYS), 2)


def overview(context: Context, catalogues: Catalogues) -> Overview:
    """Counted in the catalogue that lists the lessons, so that a figure and its list agree."""
    catalogue = catalogues.project()
    found, memory = _health_of(catalogue.pending, catalogue.unmatched), catalogue.pending.memory
    used = (pattern for pattern in _in_force(memory) if pattern.used)
    most_used = max(used, key=lambda pattern: len(pattern.used), default=None)
    return Overview(
        repository=context.workspace.root.name,
        health=found,
        last_run=last_run(context),
        pending=len(to_review(memory)),
        most_used=catalogue.hit(most_used, most_used.representative, 1) if most_used else None,
        over_time=_growth(catalogue),
    )


def _growth(catalogue: Catalogue) -> list[Growth]:
    """The chart counts what the list below it shows, with no filter and with "confirmed"."""
    patterns, today = _in_force(catalogue.pending.memory), catalogue.context.today
    listed = [p for p in patterns if any(catalogue.index.is_advisable(p, e) for e in p.entries)]
    found = Counter(min(p.entries[0].day, today) for p in listed)
    confirmed = Counter(
        min(p.promoted, today) for p in listed if p.promoted and p.status == "confirmed"
    )
    days = sorted({*found, *confirmed, today})
    totals = [accumulate([counts[day] for day in days]) for counts in (found, confirmed)]
    series = [Growth(day=d, found=f, confirmed=c) for d, f, c in zip(days, *totals, strict=True)]
    return series[:: -(len(series) // _CHART_POINTS + 1)][::-1]
