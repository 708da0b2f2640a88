"""How the memory is doing, and what to do about it. Loads no model."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple, get_args

from curator.api.lists import history
from curator.curation import quality
from curator.curation.freshness import UNUSED, freshness
from curator.engine.citations import broken_citations
from curator.engine.context import Context
from curator.engine.draft import Draft, current
from curator.matching import LIKELY
from curator.model import ParsedEntry, Tier
from curator.render.tiers import shown_text
from curator.results import Alert, Health, LogRecord, ScorePart, TierSize
from curator.store import layout
from curator.store.cache import Cache
from curator.text.phrases import counted, shorten
from curator.text.tokens import count_tokens

LARGE_SUMMARY = 1_500
POINTS = {"freshness": 25, "quality": 25, "agreement": 20, "distinctness": 15, "tidiness": 15}
_RATE_DAYS = 28
_LOGS_CONSULTED = 20


def health(context: Context) -> Health:
    draft = current(context)
    memory, ageing = draft.memory, draft.ageing()
    last = next((r for r in history(context, _LOGS_CONSULTED) if r.job == "run"), None)
    stale, parts = len(ageing.stale()), score_parts(draft)
    found = Health(
        status="healthy",
        score=sum(parts.values()),
        score_parts={name: ScorePart(points=parts[name], out_of=n) for name, n in POINTS.items()},
        tiers=_tiers(draft),
        citations=broken_citations(
            context.workspace, (p for p in memory.patterns.values() if p.promoted)
        ),
        summary_tokens=_summary_tokens(context),
        summary_cap=context.settings.summary_tokens,
        entries=len(memory.entries),
        entries_archived=sum(e.location in ("archived", "cold") for e in memory.entries.values()),
        entries_unmatched=len(memory.entries.keys() - draft.state.judged),
        patterns=len(memory.patterns),
        patterns_by_status=dict(Counter(pattern.status for pattern in memory.patterns.values())),
        conflicts=sum(not conflict.outcome for conflict in memory.conflicts),
        archive_bytes=sum(
            len(data) for p, data in draft.shelf.files.items() if layout.is_generated(p)
        ),
        patterns_per_week=_weekly_rate(draft),
        stale=stale,
        stale_share=round(stale / max(len(ageing.movable()), 1), 2),
        last_run=last.timestamp if last else None,
        alerts=[],
    )
    alerts = list(_alerts(found, draft, last))
    worst = min((alert.severity for alert in alerts), default=None)
    return replace(found, alerts=alerts, status=worst or "healthy")


def score_parts(draft: Draft, leaving: Collection[str] = ()) -> dict[str, int]:
    """`leaving` are entries to count as archived already."""
    memory, ageing = draft.memory, draft.ageing()
    patterns = [p for p in memory.patterns.values() if p.status not in ("rejected", "superseded")]
    live = [
        (e, p) for p in patterns for e in p.entries if e.location == "live" and e.id not in leaving
    ]
    doubled = {id_ for ids, (score, _) in memory.likeness.items() if score >= LIKELY for id_ in ids}
    stale = {entry.id for entry in ageing.stale()}
    shares: dict[str, list[float]] = {
        "freshness": [min(freshness(p, draft.today) / UNUSED, 1) for p in patterns if p.promoted],
        "quality": [quality.score(quality.lacks(entry, p)) / 100 for entry, p in live],
        "agreement": [not pattern.conflicts for pattern in patterns],
        "distinctness": [pattern.id not in doubled for pattern in patterns],
        "tidiness": [e.id not in stale for e in ageing.movable() if e.id not in leaving],
    }
    return {name: round(most * fmean(shares[name] or [1])) for name, most in POINTS.items()}


def _summary_tokens(context: Context) -> int:
    """Cached, because loading the vocabulary to count them is the slowest step of `health`."""
    summary = (context.workspace.read(layout.SUMMARY) or b"").replace(b"\r\n", b"\n")
    counts = Cache(context.workspace.cache / "summary-tokens", int)
    tokens = counts.get("summary", summary, lambda: count_tokens(summary.decode(errors="replace")))
    counts.save()
    return tokens


def _tiers(draft: Draft) -> dict[str, TierSize]:
    ageing, compression = draft.ageing(cutting=False), draft.context.settings.compression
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


def _age(draft: Draft) -> int:
    return (draft.today - (draft.state.began or draft.today)).days


def _weekly_rate(draft: Draft) -> float:
    days = (pattern.promoted for pattern in draft.memory.patterns.values())
    recent = sum((draft.today - day).days < _RATE_DAYS for day in days if day)
    return round(7 * recent / min(max(_age(draft), 7), _RATE_DAYS), 2)


def _alerts(found: Health, draft: Draft, last: LogRecord | None) -> Iterator[Alert]:
    def warning(code: str, message: str, remedy: str) -> Alert:
        return Alert(code=code, severity="warning", message=message, remedy=remedy)

    if last and last.status == "failed":
        message = f"The last run failed: {' '.join(last.alerts)}"
        alert = warning("last-run-failed", message, "Mend the cause, then `curator run`.")
        yield replace(alert, severity="critical")
    if found.summary_tokens > LARGE_SUMMARY:
        yield warning(
            "summary-large",
            f"The summary has {found.summary_tokens:,} tokens, over {LARGE_SUMMARY:,}.",
            "Keep `summary_tokens` at 1,500 or less in curator.toml, then `curator run`.",
        )
    if found.patterns_per_week < 1 and _age(draft) >= 7:
        yield warning(
            "few-patterns",
            "Under one pattern a week is being confirmed.",
            "See what is close with `curator pending`, and check that agents still write lessons.",
        )
    if found.stale_share > 0.5:
        yield warning(
            "stale-entries",
            f"{found.stale_share:.0%} of the entries that curator may archive are stale.",
            "List them with `curator archive-candidates`; confirm or archive them.",
        )
    if found.conflicts:
        yield warning(
            "open-conflicts",
            f"{counted(found.conflicts, 'conflict')} waiting for a ruling.",
            "Settle them with `curator pending --review`.",
        )
    for cited in found.citations:
        fate = f"is now {cited.moved_to}" if cited.moved_to else "was deleted"
        yield warning(
            "missing-file",
            f"{cited.pattern} ({shorten(cited.statement, 80)}) cites {cited.path}, which {fate}.",
            "Reword its bullet in MEMORY.md, or delete it.",
        )
    for problem in draft.problems:
        yield warning("unreadable-entry", str(problem), "Until then it does not count.")
