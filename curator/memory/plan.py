"""Work out every file that a command would change. Planning itself changes nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from curator.memory import agent_files, edits
from curator.memory.citations import broken_citations
from curator.memory.incident import OPEN, render_incident
from curator.memory.memory_file import render_memory, stamp_of
from curator.memory.outline import outline
from curator.memory.report import decision_sentence, describe
from curator.memory.state import PendingState
from curator.memory.summary import scoped_lessons, summary_lines
from curator.memory.summary_file import has_footer, render_summary
from curator.model import Change, Pattern, Plan, Problem
from curator.store import layout, records
from curator.store.files import decode
from curator.store.ledger import new_page
from curator.text.phrases import shorten, some
from curator.text.regions import line_end, with_region
from curator.text.tokens import count_tokens


def plan_state(
    pending: PendingState,
    other_changes: Sequence[Change],
    other_records: Sequence[records.Record],
    other_problems: Sequence[Problem],
) -> Plan:
    """MEMORY.md, the summary, the incidents and the ledger, with what the caller adds to them."""
    memory = pending.memory
    opened = [conflict for conflict in memory.conflicts if conflict.id not in pending.ledger.opened]
    text, rendered = memory_text(pending)
    summary = plan_summary(pending, text)
    new_records = [
        *pending.records,
        *other_records,
        *(records.Opened(conflict.id, conflict.sides) for conflict in opened),
        *rendered,
        *summary.records,
    ]
    changes = [
        *other_changes,
        Change(layout.MEMORY, pending.files.memory_file, text.encode()),
        summary.file,
        *summary.regions,
        *_incidents(pending),
        *_ledger(pending, new_records),
    ]
    problems = [*pending.problems, *other_problems]
    decisions = list(filter(records.is_decision, pending.records))
    sentences = (
        decision_sentence(decision, pending.ledger.resolve, memory) for decision in decisions
    )
    old_summary = (summary.file.before or b"").decode(errors="replace")
    return Plan(
        memory=memory,
        changes=_real(changes),
        promoted=tuple(pending.promoted),
        withdrawn=tuple(pending.withdrawn),
        opened=tuple(conflict.id for conflict in opened),
        decisions=tuple(
            describe(decision, pending.ledger.resolve, memory) for decision in decisions
        ),
        outcome=tuple(filter(None, sentences)),
        new_entries=pending.new_entries,
        unjudged=len(pending.entries.keys() - pending.ledger.judged),
        skipped=pending.files.skipped,
        alerts=(
            *map(str, problems),
            *pending.alerts,
            *pending.decisions,
            *_overruled_edits(pending),
            *summary.alerts,
        ),
        tokens_before=count_tokens(old_summary.replace("\r\n", "\n")),
        tokens_after=summary.tokens,
    )


def plan_files(
    pending: PendingState,
    changes: Sequence[Change],
    notes: Sequence[str],
    learnt: Sequence[records.Record] = (),
) -> Plan:
    """Change these files and add these records alone. Pending records wait for the next run."""
    alerts = (*map(str, pending.problems), *pending.alerts)
    real = _real([*changes, *_ledger(pending, learnt)])
    return Plan(pending.memory, real, alerts, pending.files.skipped, notes=tuple(notes))


def memory_text(
    pending: PendingState, as_read: PendingState | None = None
) -> tuple[str, list[records.Rendered]]:
    """The new MEMORY.md, and its record if it is new.

    `as_read` tells which of the file's lines are curator's. Undo gives the present state there,
    because its earlier one does not know the lines that the undone run wrote.
    """
    state, as_read, old = pending.ledger, as_read or pending, pending.files.outline
    shown = [pattern for pattern in pending.memory.patterns.values() if pattern.promoted]
    shown.sort(key=lambda pattern: (pattern.promoted, pattern.entries[0].day, pattern.id))
    ours: dict[str, set[str]] = {}
    for pattern, lines in as_read.ledger.renders.lines.items():
        ours.setdefault(state.resolve(pattern), set()).update(lines)
    owners = {line: state.resolve(pattern) for line, pattern in as_read.owners.items()}
    last = {*state.renders.current(), *state.renders.shown(old.stamp)}
    absent = set(map(state.resolve, last)) - set(owners.values())
    orphans = {line for pattern in absent for line in ours.get(pattern, ())}
    notes = broken_citations(pending).notes
    text, bullets = render_memory(old, shown, owners, ours, orphans, notes)
    rendered = state.renders.record_for(stamp_of(bullets), bullets)
    return text, [rendered] if rendered else []


class SummaryPlan(NamedTuple):
    file: Change
    regions: list[Change]  # in the agents' instruction and rule files
    alerts: list[str]
    tokens: int
    records: list[records.Listed]


def plan_summary(pending: PendingState, memory_text: str) -> SummaryPlan:
    workspace, settings = pending.context.workspace, pending.context.settings
    before = workspace.read(layout.SUMMARY)
    old = (before or b"").decode(errors="replace")
    wanted = summary_lines(pending, outline(memory_text))
    summary = render_summary(wanted, settings.summary_tokens, old, pending.today)
    file = Change(layout.SUMMARY, before, summary.text.replace("\n", line_end(old)).encode())
    regions, alerts, written = agent_files.refresh(
        workspace,
        pending.files.agent_files,
        summary.lines,
        pending.ledger,
        pending.memory,
        pending.kept_out_of_git,
    )
    rule_files = scoped_lessons(pending).files
    changes, held = rule_files.plan(pending.kept_out_of_git)
    regions, written = regions + changes, written | held
    alerts += rule_files.alerts
    alerts += (
        f"{change.path}: put back, since a deleted file rejects nothing. Delete a line to reject "
        "its lesson, or run `curator install rules --uninstall`."
        for change in changes
        if change.before is None and change.commit and workspace.git.content(change.path)
    )
    if has_footer(old) or not old.strip():  # or else it is somebody's own file, and is left alone
        written[layout.SUMMARY] = summary.lines
    listed = list(pending.ledger.listings.records_for(written))
    return SummaryPlan(file, regions, alerts, count_tokens(summary.text), listed)


def _real(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(change for change in changes if change.before != change.after)


def _overruled_edits(pending: PendingState) -> Iterator[str]:
    """What a merge may have done to MEMORY.md is undone, but a person may have meant it."""
    state, patterns = pending.ledger, pending.memory.patterns
    decided = {
        state.resolve(record.pattern) for record in pending.records if records.is_decision(record)
    }

    def named(ids: Iterable[str], wanted: Callable[[Pattern], object]) -> str:
        found = (patterns.get(id_) for id_ in sorted(set(map(state.resolve, ids)) - decided))
        return some([f"{p.id} ({shorten(p.statement, 60)})" for p in found if p and wanted(p)], 10)

    back = named(edits.missing(state, pending.owners), lambda pattern: pattern.promoted)
    if back:
        yield (
            f"{layout.MEMORY}: put back {back}, since a merge or an emptied file rejects nothing. "
            "To reject one, delete its bullet again or run `curator reject ID`."
        )
    kept = (pending.owners.get(b.start, "") for b in pending.files.outline.bullets if not b.struck)
    out = named(kept, lambda pattern: pattern.retired)
    if out:
        yield (
            f"{layout.MEMORY}: took out {out}, which a decision had retired. "
            "To bring one back, run `curator confirm ID`."
        )


def _incidents(pending: PendingState) -> Iterator[Change]:
    for conflict in pending.memory.conflicts:
        path = layout.incident(conflict.id)
        old = pending.context.workspace.read(path)
        text = decode(path, old)
        # A closed file keeps the evidence as it stood, and stays deleted if someone deletes it.
        if not conflict.outcome or OPEN in " ".join(text.split()):
            content = render_incident(conflict, pending.memory)
            yield Change(path, old, with_region(path, text, content).encode())


def _ledger(pending: PendingState, new_records: Sequence[records.Record]) -> Iterator[Change]:
    if new_records:
        yield new_page(pending.ledger.clock + 1, pending.today, new_records)
        if not pending.ledger.clock and not pending.context.workspace.is_taken(layout.ATTRIBUTES):
            yield Change(layout.ATTRIBUTES, None, layout.ATTRIBUTES_TEXT)
