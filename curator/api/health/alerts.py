"""What is wrong with the memory, each with its remedy."""

from collections.abc import Iterator
from dataclasses import replace

from curator.engine.draft import Draft
from curator.render.effects import ADVICE, effect_counts
from curator.render.outdated import fate
from curator.results import Alert, Health, LogRecord
from curator.text.phrases import counted, shorten

LARGE_SUMMARY = 1_500
_MOST_CITATIONS = 20
_MOST_REPEATED = 10


def days_in_use(draft: Draft) -> int:
    return (draft.today - (draft.state.began or draft.today)).days


def alerts(found: Health, draft: Draft, last: LogRecord | None) -> Iterator[Alert]:
    def warning(code: str, message: str, remedy: str) -> Alert:
        return Alert(code=code, severity="warning", message=message, remedy=remedy)

    if last and last.status == "failed":
        message = f"The last run failed: {' '.join(last.alerts)}"
        alert = warning("last-run-failed", message, "Mend the cause, then `curator run`.")
        yield replace(alert, severity="critical")
    if not found.reach.recallable:
        remedy = (
            'Record one with `curator add "what to do"`, or read a file with `curator run FILE`.'
        )
        yield warning("no-lessons", "There is no lesson to give an agent.", remedy)
    elif not found.score_parts["reach"].points:
        remedy = "Set them up with `curator init`."
        yield warning("no-agents", "No agent is given these lessons.", remedy)
    if found.summary_tokens > LARGE_SUMMARY:
        yield warning(
            "summary-large",
            f"The summary has {found.summary_tokens:,} tokens, over {LARGE_SUMMARY:,}.",
            "Keep `summary_tokens` at 1,500 or less in curator.toml, then `curator run`.",
        )
    if found.patterns_per_week < 1 and days_in_use(draft) >= 7 and found.entries:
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
