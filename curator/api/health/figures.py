"""The figures of `health`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import NamedTuple, get_args

from curator.api.health.alerts import alerts, days_in_use
from curator.api.health.next_step import next_step
from curator.api.health.reach import hooked_agents, reach, reaches_an_agent
from curator.choices import Tier
from curator.curation.score import POINTS, in_force, score_parts
from curator.engine.citations import citations_in_force
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.effects import Effects
from curator.engine.journal_sizes import tokens_before_shrinking, tokens_if_shrunk
from curator.engine.lost_lessons import lost_lessons
from curator.engine.report import last_run
from curator.engine.shrink import journal_tokens
from curator.engine.steps import join_newest, read_draft
from curator.model import ParsedEntry
from curator.render.tiers import shown_text
from curator.results import Health, NextStep, ScorePart, TierSize
from curator.store import layout
from curator.store.cache import Cache
from curator.text.tokens import count_tokens

_RATE_DAYS = 28


def health(context: Context) -> Health:
    draft = read_draft(context)
    unmatched = len(draft.entries.keys() - draft.state.judged)
    draft.record(join_newest(draft, by_meaning=False))  # as the lists of lessons do
    memory, ageing = draft.memory, draft.ageing(draft.files.archivable_sources)
    last, hooked = last_run(context), hooked_agents(context)
    reached = reach(draft, hooked)
    stale, parts = len(ageing.stale()), score_parts(ageing, reaches_an_agent(reached, hooked))
    journals = journal_tokens(draft)
    effects = Effects(draft)
    found = Health(
        status="healthy",
        score=sum(parts.values()),
        score_parts={name: ScorePart(points=parts[name], out_of=n) for name, n in POINTS.items()},
        tiers=_tiers(draft),
        citations=citations_in_force(draft),
        summary_tokens=_summary_tokens(context),
        summary_cap=context.settings.summary_tokens,
        entries=len(memory.entries),
        entries_archived=sum(e.location in ("archived", "cold") for e in memory.entries.values()),
        entries_unmatched=unmatched,
        patterns=len(memory.patterns),
        patterns_by_status=dict(Counter(pattern.status for pattern in memory.patterns.values())),
        conflicts=sum(not conflict.outcome for conflict in memory.conflicts),
        archive_bytes=sum(
            len(data) for p, data in draft.files.contents.items() if layout.is_generated(p)
        ),
        patterns_per_week=_weekly_rate(draft),
        lost_lessons=len(lost_lessons(draft)),
        stale=stale,
        stale_share=round(stale / max(len(ageing.movable()), 1), 2),
        last_run=last.timestamp if last else None,
        alerts=[],
        journal_tokens=journals,
        journal_tokens_before=tokens_before_shrinking(draft),
        journal_tokens_if_shrunk=tokens_if_shrunk(draft, journals),
        in_memory=sum(bool(pattern.promoted) for pattern in in_force(memory)),
        reach=reached,
        next_step=NextStep(text=""),
        sessions_read=len(effects.sessions),
        effects=effects.all(),
    )
    raised = list(alerts(found, draft, last))
    worst = min((alert.severity for alert in raised), default=None)
    found = replace(found, alerts=raised, status=worst or "healthy")
    return replace(found, next_step=next_step(found, draft, last, hooked))


def _summary_tokens(context: Context) -> int:
    """Cached, because loading the vocabulary to count them is the slowest step of `health`."""
    summary = (context.workspace.read(layout.SUMMARY) or b"").replace(b"\r\n", b"\n")
    counts = Cache(context.workspace.cache / "summary-tokens", int)
    tokens = counts.get("summary", summary, lambda: count_tokens(summary.decode(errors="replace")))
    counts.save()
    return tokens


def _tiers(draft: Draft) -> dict[str, TierSize]:
    ageing, compression = draft.ageing(), draft.context.settings.compression
    sizes = Cache(draft.context.workspace.cache / "tiers", _Size)
    rows: dict[Tier, list[_Size]] = {tier: [] for tier in get_args(Tier)}
    for entry in (entry for entry in draft.entries.values() if entry.location != "gone"):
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


def _weekly_rate(draft: Draft) -> float:
    days = (pattern.promoted for pattern in draft.memory.patterns.values())
    recent = sum((draft.today - day).days < _RATE_DAYS for day in days if day)
    return round(7 * recent / min(max(days_in_use(draft), 7), _RATE_DAYS), 2)
