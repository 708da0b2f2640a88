"""How the memory is doing, and what to do about it. Loads no model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from curator.api.context import Context
from curator.api.draft import Draft, current
from curator.api.listing import history
from curator.api.results import Alert, Health, LogRecord
from curator.store import layout
from curator.text.phrases import counted
from curator.text.tokens import count_tokens

LARGE_SUMMARY = 1_500
_RATE_DAYS = 28
_LOGS_CONSULTED = 20


def health(context: Context) -> Health:
    draft = current(context)
    memory, ageing = draft.memory, draft.ageing()
    summary = (context.workspace.read(layout.SUMMARY) or b"").decode(errors="replace")
    last = next((r for r in history(context, _LOGS_CONSULTED) if r.job == "run"), None)
    stale = len(ageing.stale())
    found = Health(
        status="healthy",
        summary_tokens=count_tokens(summary.replace("\r\n", "\n")),
        summary_cap=context.settings.summary_tokens,
        entries=len(memory.entries),
        entries_archived=sum(e.place in ("archived", "cold") for e in memory.entries.values()),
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
    for problem in draft.problems:
        yield warning("unreadable-entry", str(problem), "Until then it does not count.")
