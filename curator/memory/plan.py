"""Work out every file that a draft would change. Planning changes nothing, not even the draft."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from curator.archive.moves import Stored, plan_moves
from curator.archive.shrunk_lines import with_lines_refreshed
from curator.memory import agent_files, edits
from curator.memory.citations import broken_citations
from curator.memory.incident import OPEN, render_incident
from curator.memory.memory_file import render_memory, stamp_of
from curator.memory.outline import outline
from curator.memory.report import describe, ruling_sentence
from curator.memory.state import Draft
from curator.memory.summary import summary_lines
from curator.memory.summary_file import has_footer, render_summary
from curator.model import Change, Move, Pattern, Plan, Shrunk
from curator.store import layout, records
from curator.store.files import decode
from curator.store.ledger import new_page
from curator.text.phrases import shorten, some
from curator.text.regions import line_end, with_region
from curator.text.tokens import count_tokens


def plan_memory(
    draft: Draft,
    moves: Sequence[Move] = (),
    frozen: Sequence[Stored] = (),
    straight_to_cold: bool = False,
    shrunk: Sequence[Shrunk] = (),
) -> Plan:
    """MEMORY.md, the summary, the incidents and the ledger, with these moves to the archive."""
    memory = draft.memory
    moved = plan_moves(draft, moves, frozen, straight_to_cold, shrunk)
    opened = [conflict for conflict in memory.conflicts if conflict.id not in draft.state.opened]
    text, rendered = memory_text(draft)
    summary = plan_summary(draft, text)
    new_facts = [
        *draft.facts,
        *moved.facts,
        *(records.Opened(conflict.id, conflict.sides) for conflict in opened),
        *rendered,
        *summary.facts,
    ]
    changes = [
        *with_lines_refreshed(draft, moved.changes),
        Change(layout.MEMORY, draft.files.memory_file, text.encode()),
        summary.file,
        *summary.regions,
        *_incidents(draft),
        *_ledger(draft, new_facts),
    ]
    problems = [*draft.problems, *moved.problems]
    rulings = list(filter(records.is_ruling, draft.facts))
    sentences = (ruling_sentence(ruling, draft.state.resolve, memory) for ruling in rulings)
    old_summary = (summary.file.before or b"").decode(errors="replace")
    return Plan(
        memory=memory,
        changes=_real(changes),
        promoted=tuple(draft.promoted),
        withdrawn=tuple(draft.withdrawn),
        moves=tuple(moved.moves),
        frozen=len(frozen) if moved.facts else 0,
        opened=tuple(conflict.id for conflict in opened),
        rulings=tuple(describe(ruling, draft.state.resolve, memory) for ruling in rulings),
        outcome=tuple(filter(None, sentences)),
        new_entries=draft.new_entries,
        unjudged=len(draft.entries.keys() - draft.state.judged),
        skipped=draft.files.skipped,
        alerts=(
            *map(str, problems),
            *draft.alerts,
            *draft.decisions,
            *_overruled_edits(draft),
            *summary.alerts,
        ),
        tokens_before=count_tokens(old_summary.replace("\r\n", "\n")),
        tokens_after=summary.tokens,
        notes=tuple(
            f"shrank {s.change.path} from {s.tokens_before:,} to {s.tokens_after:,} tokens"
            for s in shrunk
            if s.change in moved.changes
        ),
    )


def plan_files(
    draft: Draft,
    changes: Sequence[Change],
    notes: Sequence[str],
    learnt: Sequence[records.Fact] = (),
) -> Plan:
    """Change these files and record these facts alone. The draft's facts wait for the next run."""
    alerts = (*map(str, draft.problems), *draft.alerts)
    real = _real([*changes, *_ledger(draft, learnt)])
    return Plan(draft.memory, real, alerts, draft.files.skipped, notes=tuple(notes))


def memory_text(draft: Draft, as_read: Draft | None = None) -> tuple[str, list[records.Rendered]]:
    """The new MEMORY.md, and the fact that records it if it is new.

    `as_read` tells which of the file's lines are curator's. Undo gives the present draft there,
    because its earlier one does not know the lines that the undone run wrote.
    """
    state, as_read, old = draft.state, as_read or draft, draft.files.outline
    shown = [pattern for pattern in draft.memory.patterns.values() if pattern.promoted]
    shown.sort(key=lambda pattern: (pattern.promoted, pattern.entries[0].day, pattern.id))
    ours: dict[str, set[str]] = {}
    for pattern, lines in as_read.state.renders.lines.items():
        ours.setdefault(state.resolve(pattern), set()).update(lines)
    owners = {line: state.resolve(pattern) for line, pattern in as_read.owners.items()}
    last = {*state.renders.current(), *state.renders.shown(old.stamp)}
    absent = set(map(state.resolve, last)) - set(owners.values())
    orphans = {line for pattern in absent for line in ours.get(pattern, ())}
    notes = broken_citations(draft).notes
    text, bullets = render_memory(old, shown, owners, ours, orphans, notes)
    rendered = state.renders.fact_for(stamp_of(bullets), bullets)
    return text, [rendered] if rendered else []


class SummaryPlan(NamedTuple):
    file: Change
    regions: list[Change]  # in the agents' instruction files
    alerts: list[str]
    tokens: int
    facts: list[records.Listed]


def plan_summary(draft: Draft, memory_text: str) -> SummaryPlan:
    workspace, settings = draft.context.workspace, draft.context.settings
    before = workspace.read(layout.SUMMARY)
    old = (before or b"").decode(errors="replace")
    wanted = summary_lines(draft, outline(memory_text))
    summary = render_summary(wanted, settings.summary_tokens, old, draft.today)
    file = Change(layout.SUMMARY, before, summary.text.replace("\n", line_end(old)).encode())
    regions, alerts, written = agent_files.refresh(
        workspace,
        draft.files.agent_files,
        summary.lines,
        draft.state,
        draft.memory,
        draft.kept_out_of_git,
    )
    if has_footer(old) or not old.strip():  # or else it is somebody's own file, and is left alone
        written[layout.SUMMARY] = summary.lines
    listed = list(draft.state.listings.facts_for(written))
    return SummaryPlan(file, regions, alerts, count_tokens(summary.text), listed)


def _real(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(change for change in changes if change.before != change.after)


def _overruled_edits(draft: Draft) -> Iterator[str]:
    """What a merge may have done to MEMORY.md is undone, but a person may have meant it."""
    state, patterns = draft.state, draft.memory.patterns
    ruled = {state.resolve(fact.pattern) for fact in draft.facts if records.is_ruling(fact)}

    def named(ids: Iterable[str], wanted: Callable[[Pattern], object]) -> str:
        found = (patterns.get(id_) for id_ in sorted(set(map(state.resolve, ids)) - ruled))
        return some([f"{p.id} ({shorten(p.statement, 60)})" for p in found if p and wanted(p)], 10)

    back = named(edits.missing(state, draft.owners), lambda pattern: pattern.promoted)
    if back:
        yield (
            f"{layout.MEMORY}: put back {back}, since a merge or an emptied file rejects nothing. "
            "To reject one, delete its bullet again or run `curator reject ID`."
        )
    kept = (draft.owners.get(b.start, "") for b in draft.files.outline.bullets if not b.struck)
    out = named(kept, lambda pattern: pattern.retired)
    if out:
        yield (
            f"{layout.MEMORY}: took out {out}, which a ruling had retired. "
            "To bring one back, run `curator confirm ID`."
        )


def _incidents(draft: Draft) -> Iterator[Change]:
    for conflict in draft.memory.conflicts:
        path = layout.incident(conflict.id)
        old = draft.context.workspace.read(path)
        text = decode(path, old)
        # A closed file keeps the evidence as it stood, and stays deleted if someone deletes it.
        if not conflict.outcome or OPEN in " ".join(text.split()):
            content = render_incident(conflict, draft.memory)
            yield Change(path, old, with_region(path, text, content).encode())


def _ledger(draft: Draft, new_facts: Sequence[records.Fact]) -> Iterator[Change]:
    if new_facts:
        yield new_page(draft.state.clock + 1, draft.today, new_facts)
        if not draft.state.clock and not draft.context.workspace.is_taken(layout.ATTRIBUTES):
            yield Change(layout.ATTRIBUTES, None, layout.ATTRIBUTES_TEXT)
