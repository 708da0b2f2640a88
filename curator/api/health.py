"""`health`, and the dashboard's overview: how the memory is doing. Loads no model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple, get_args

from curator.choices import Tier
from curator.curation.freshness import STALE, freshness
from curator.curation.score import POINTS, score_parts
from curator.engine.catalogue import Catalogues
from curator.engine.citations import citations_in_force
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.effects import Effects
from curator.engine.lost_lessons import lost_lessons
from curator.engine.report import past_reports
from curator.engine.shrink import journal_tokens
from curator.engine.steps import read_draft
from curator.model import ParsedEntry
from curator.render.effects import ADVICE, effect_counts
from curator.render.outdated import fate
from curator.render.tiers import shown_text
from curator.results import Alert, Growth, Health, LogRecord, Overview, ScorePart, TierSize
from curator.store import layout
from curator.store.cache import Cache
from curator.text.phrases import counted, shorten
from curator.text.tokens import count_tokens

LARGE_SUMMARY = 1_500
_CHART_POINTS = 60
_MOST_CITATIONS = 20
_MOST_REPEATED = 10
_RATE_DAYS = 28
_LOGS_CONSULTED = 20


def health(context: Context) -> Health:
    draft = read_draft(context)
    memory, ageing = draft.memory, draft.ageing(draft.files.archivable_sources)
    last = next((r for r in past_reports(context, _LOGS_CONSULTED) if r.job == "run"), None)
    stale, parts = len(ageing.stale()), score_parts(ageing)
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
        entries_unmatched=len(memory.entries.keys() - draft.state.judged),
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
        journal_tokens=journal_tokens(draft),
        sessions_read=len(effects.sessions),
        effects=effects.all(),
    )
    alerts = list(_alerts(found, draft, last))
    worst = min((alert.severity for alert in alerts), default=None)
    return replace(found, alerts=alerts, status=worst or "healthy")


def overview(context: Context, catalogues: Catalogues) -> Overview:
    catalogue = catalogues.project()
    memory = catalogue.draft.memory
    patterns = [p for p in memory.patterns.values() if p.status not in ("rejected", "superseded")]
    most_used = max((p for p in patterns if p.used), key=lambda p: len(p.used), default=None)
    summary = context.workspace.read_text(layout.SUMMARY)
    # The chart counts what the list below it shows, with no filter and with "confirmed".
    listed = [p for p in patterns if any(catalogue.index.is_advisable(p, e) for e in p.entries)]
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
        over_time=series[:: -(len(series) // _CHART_POINTS + 1)][::-1],
    )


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
    for effect in [e for e in found.effects if e.verdict == "repeats"][:_MOST_REPEATED]:
        lesson = f"{effect.written_in or effect.id} ({shorten(effect.statement, 80)})"
        yield warning("lesson-repeats", f"{lesson}: {effect_counts(effect)}", ADVICE)
    for cited in found.citations[:_MOST_CITATIONS]:
        lesson = f"{cited.pattern} ({shorten(cited.statement, 80)})"
        yield warning(
            "missing-file" if cited.kind == "path" else "missing-identifier",
            f"{lesson} cites {cited.path}, which {fate(cited)}.",
            "Reword or delete it: in MEMORY.md if it is there, or else in its own file.",
        )
    if rest := found.citations[_MOST_CITATIONS:]:
        message = f"Lessons cite {counted(len(rest), 'more name')} that the repository has lost."
        yield warning("missing-more", message, "`curator health --json` lists all as `citations`.")
    for problem in draft.problems:
        yield warning("unreadable-entry", str(problem), "Until then it does not count.")
