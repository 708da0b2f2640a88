"""Whether lessons reach agents, what is wrong with the memory, and the most useful next step."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from curator.agents import AGENTS, hooks_of
from curator.agents.headless import PROGRAMS
from curator.memory.attention import showable, to_review
from curator.memory.cards import waiting_lessons
from curator.memory.context import Context
from curator.memory.outline import outline
from curator.memory.state import PendingState
from curator.memory.summary import scoped_lessons
from curator.memory.views import fate
from curator.recall.session_start import loaded_bullets
from curator.recall.shown import read_log
from curator.results import Alert, Health, LogRecord, NextStep, Reach
from curator.store import layout
from curator.text.phrases import counted, shorten
from curator.upkeep.connections import Fault, faults_by_agent

_LARGE_SUMMARY = 1_500
_MOST_CITATIONS = 20
_WORTH_SHRINKING = 500  # tokens that it would save in one journal
_LATELY_DAYS = 7


def alerts(
    found: Health, pending: PendingState, last: LogRecord | None, faults: Sequence[Fault]
) -> Iterator[Alert]:
    if last and last.status == "failed":
        message = f"The last run failed: {' '.join(last.alerts)}"
        alert = _warning("last-run-failed", message, "Mend the cause, then `curator run`.")
        yield replace(alert, severity="critical")
    for fault in faults:
        code = "hooks-cannot-run" if fault.disconnects else "hooks-outdated"
        yield _warning(code, fault.message, fault.remedy)
    if not found.reach.recallable:
        remedy = (
            'Record one with `curator add "what to do"`, or read a file with `curator run FILE`.'
        )
        yield _warning("no-lessons", "There is no lesson to give an agent.", remedy)
    elif not found.score_parts["reach"].points and not faults:
        remedy = "Set them up with `curator init`."
        yield _warning("no-agents", "No agent is given these lessons.", remedy)
    yield from _upkeep_alerts(found, days_in_use(pending))
    yield from _lesson_alerts(found)
    for problem in pending.problems:
        yield _warning("unreadable-entry", str(problem), "Until then it does not count.")


def _upkeep_alerts(found: Health, days: int) -> Iterator[Alert]:
    if found.summary_tokens > _LARGE_SUMMARY:
        yield _warning(
            "summary-large",
            f"The summary has {found.summary_tokens:,} tokens, over {_LARGE_SUMMARY:,}.",
            "Keep `summary_tokens` at 1,500 or less in curator.toml, then `curator run`.",
        )
    if found.patterns_per_week < 1 and days >= 7 and found.entries:
        yield _warning(
            "few-patterns",
            "Under one pattern a week is being confirmed.",
            "See what is close with `curator pending`, and check that agents still write lessons.",
        )
    if found.stale_share > 0.5:
        yield _warning(
            "stale-entries",
            f"{found.stale_share:.0%} of the entries that curator may archive are stale.",
            "List them with `curator archive-candidates`; confirm or archive them.",
        )
    if found.conflicts:
        yield _warning(
            "open-conflicts",
            f"{counted(found.conflicts, 'conflict')} waiting for a decision.",
            "Settle them with `curator pending --review`.",
        )


def _lesson_alerts(found: Health) -> Iterator[Alert]:
    for cited in found.citations[:_MOST_CITATIONS]:
        lesson = f"{cited.pattern} ({shorten(cited.statement, 80)})"
        yield _warning(
            "missing-file" if cited.kind == "path" else "missing-identifier",
            f"{lesson} cites {cited.path}, which {fate(cited)}.",
            "Reword or delete it: in MEMORY.md if it is there, or else in its own file.",
        )
    if rest := found.citations[_MOST_CITATIONS:]:
        message = f"Lessons cite {counted(len(rest), 'more name')} that the repository has lost."
        yield _warning("missing-more", message, "`curator health --json` lists all as `citations`.")


def _warning(code: str, message: str, remedy: str) -> Alert:
    return Alert(code=code, severity="warning", message=message, remedy=remedy)


def days_in_use(pending: PendingState) -> int:
    return (pending.today - (pending.ledger.began or pending.today)).days


def next_step(
    found: Health, pending: PendingState, last: LogRecord | None, hooked: Sequence[str]
) -> NextStep:
    for text, command in _steps(found, pending, last, hooked):
        return NextStep(text=text, command=command)
    return NextStep(text="See to the alerts." if found.alerts else "Nothing needs doing.")


def _steps(
    found: Health, pending: PendingState, last: LogRecord | None, hooked: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The most urgent first."""
    if last and last.status == "failed":
        yield "The last run failed. Mend the cause, then run again.", "curator run"
    if not found.entries:
        yield from _first_steps(found, pending)
    if not hooked and all(alert.code != "hooks-cannot-run" for alert in found.alerts):
        yield "Set agents up to recall the lessons.", "curator init"
    if not last:
        yield "Group the lessons and write the summary.", "curator run"
    if found.conflicts:
        yield f"Settle {counted(found.conflicts, 'conflict')}.", "curator pending --review"
    savings = (found.journal_tokens[p] - n for p, n in found.journal_tokens_if_shrunk.items())
    if max(savings, default=0) > _WORTH_SHRINKING:
        yield (
            "Shorten the long journals that agents load.",
            "curator shrink --tokens 1500 --dry-run",
        )
    if found.entries_unmatched:
        yield f"Take in {counted(found.entries_unmatched, 'new entry')}.", "curator run"
    if candidates := to_review(pending.memory):
        yield f"Confirm or reject {counted(len(candidates), 'candidate')}.", "curator pending"
    if found.unanswered and found.unanswered.command:
        yield found.unanswered.text, found.unanswered.command


def unanswered(pending: PendingState, agents: Sequence[str]) -> NextStep | None:
    """The lessons that wait for a card, and the command that asks one of these agents."""
    if not (count := waiting_lessons(pending)):
        return None
    agent = next((name for name in agents if name in PROGRAMS), None)
    return NextStep(
        text="To make recall precise, have an agent say when "
        f"{counted(count, 'lesson')} should be recalled.",
        command=f"curator refine --agent {agent}" if agent else "curator refine",
    )


def _first_steps(found: Health, pending: PendingState) -> Iterator[tuple[str, str]]:
    if found.lost_lessons:
        lost = counted(found.lost_lessons, "lesson")
        yield f"Pick from the {lost} only in git history.", "curator recover"
    if not pending.context.workspace.is_taken(layout.INBOX):
        yield "Set this repository up.", "curator init"
    if not found.reach.recallable:
        yield "Record a first lesson.", 'curator add "what to do" --why "the reason"'


def hooked_agents(context: Context) -> tuple[list[str], list[Fault]]:
    """Those whose hooks can run, and what is wrong with any agent's.

    The log counts too, because a person may keep the hooks in their own settings.
    """
    called = {str(row["agent"]) for row in _shown_lately(context)}
    found = faults_by_agent(context.workspace, called)
    faults = {name: fault for name, fault in found.items() if fault}
    able = {*called, *found} - {name for name, fault in faults.items() if fault.disconnects}
    return [name for name in AGENTS if name in able], list(faults.values())


def reach(pending: PendingState, hooked: Sequence[str]) -> Reach:
    context = pending.context
    recallable = len({pattern.id for pattern, _ in showable(pending.ledger, pending.memory)})
    in_summary = len(outline(context.workspace.read_text(layout.SUMMARY)).bullets)
    agents = [name for name in AGENTS if name in hooked or _loads_summary(pending, name)]
    scoped = scoped_lessons(pending)
    with_rules = scoped.files.agents if scoped.rules else []
    agents = [name for name in AGENTS if name in agents or name in with_rules]
    lessons = counted(recallable, "lesson")
    if not recallable:
        headline = "There is no lesson to give an agent yet."
    elif hooked:
        headline = f"{lessons} can be recalled to {', '.join(hooked)}."
    elif with_rules:
        headline = f"Agents load only confirmed lessons: no hook recalls the {lessons} here."
    elif agents and not in_summary:
        headline = f"The summary is empty, and no hook recalls the {lessons} here."
    elif agents:
        headline = f"Agents load only the summary: no hook recalls the {lessons} here."
    else:
        headline = f"No agent is given the {lessons} here."
    return Reach(
        headline=headline,
        recallable=recallable,
        in_summary=in_summary,
        in_rule_files=len(scoped.rules),
        agents=agents,
        shown_lately=len({str(row["id"]) for row in _shown_lately(context) if row["id"]}),
    )


def reaches_an_agent(found: Reach, hooked: Sequence[str]) -> bool:
    is_loaded = found.in_rule_files or (found.agents and found.in_summary)
    return bool(found.recallable and (hooked or is_loaded))


def _loads_summary(pending: PendingState, agent: str) -> bool:
    """From a region, or through an import or a link."""
    root, hooks = pending.context.workspace.root, hooks_of(agent)
    paths = hooks.instruction_files(root)
    if any(file.target.path in paths for file in pending.files.agent_files):
        return True
    summary = loaded_bullets(root, [layout.SUMMARY], follows_imports=False)
    return bool(summary) and summary <= loaded_bullets(root, paths, hooks.follows_imports)


def _shown_lately(context: Context) -> list[dict[str, Any]]:
    since = str(context.today - dt.timedelta(days=_LATELY_DAYS))
    return [row for row in read_log(context.workspace.root) if str(row["time"]) >= since]
