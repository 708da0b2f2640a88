"""Finish a draft: promote what has earned it, and work out every file that would change."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from curator.curation import memory_edits
from curator.curation.summary import wanted_lines
from curator.engine import agent_files
from curator.engine.archive import plan_moves
from curator.engine.cold_tier import Stored
from curator.engine.draft import Draft
from curator.model import Change, Move, Pattern, Plan
from curator.render.incident import OPEN, render_incident
from curator.render.lines import line_end
from curator.render.memory import render_memory, stamp_of
from curator.render.outline import outline
from curator.render.region import with_region
from curator.render.rulings import describe
from curator.render.summary import Summary, render_summary
from curator.store import facts, layout
from curator.store.ledger import new_page
from curator.store.workspace import decode
from curator.text.phrases import shorten, some
from curator.text.tokens import count_tokens


def bare_plan(
    draft: Draft, changes: Sequence[Change], notes: Sequence[str], learnt: Sequence[facts.Fact] = ()
) -> Plan:
    """A plan that changes these files, records these facts alone, and curates nothing."""
    page = [new_page(draft.state.clock + 1, draft.today, learnt)] if learnt else []
    real = tuple(change for change in (*changes, *page) if change.before != change.after)
    return Plan(draft.memory, real, _alerts(draft), draft.shelf.skipped, notes=tuple(notes))


def make_plan(
    draft: Draft,
    select: Callable[[Draft], Sequence[Move]] = lambda _: (),
    select_cold: Callable[[Draft], Sequence[Stored]] = lambda _: (),
    straight_to_cold: bool = False,
) -> Plan:
    """The `select`s pick what moves to the archive and its cold tier, once promotions are known."""
    draft.compare_with_instructions()
    promoted = draft.promote()
    memory = draft.memory
    leaving, frozen = select(draft), select_cold(draft)
    changes, moves = plan_moves(draft, leaving, frozen, straight_to_cold)
    fresh = [c for c in memory.conflicts if c.id not in draft.state.opened]
    draft.record(facts.Opened(conflict.id, conflict.sides) for conflict in fresh)
    draft.alerts += _overruled_edits(draft)
    text = memory_text(draft)
    summaries, summary = summary_changes(draft, text)
    old = (summaries[0].before or b"").decode(errors="replace")
    changes += [
        Change(layout.MEMORY, draft.memory_file, text.encode()),
        *summaries,
        *_incidents(draft),
        *_ledger(draft),
    ]
    rulings = [fact for fact in draft.facts if facts.is_ruling(fact)]
    return Plan(
        memory=memory,
        changes=tuple(change for change in changes if change.before != change.after),
        promoted=tuple(promoted),
        moves=tuple(moves),
        frozen=len(frozen),
        opened=tuple(conflict.id for conflict in fresh),
        rulings=tuple(describe(ruling, draft.state.resolve, memory) for ruling in rulings),
        new_entries=draft.new_entries,
        unjudged=len(draft.entries.keys() - draft.state.judged),
        skipped=draft.shelf.skipped,
        alerts=_alerts(draft),
        tokens_before=count_tokens(old.replace("\r\n", "\n")),
        tokens_after=count_tokens(summary.text),
    )


def summary_changes(draft: Draft, text: str) -> tuple[list[Change], Summary]:
    """The summary's file and then the agents' regions, for this text of MEMORY.md."""
    memory, workspace = draft.memory, draft.context.workspace
    summary_file = workspace.read(layout.SUMMARY)
    old = (summary_file or b"").decode(errors="replace")
    wanted = wanted_lines(memory, outline(text), draft.today)
    summary = render_summary(wanted, draft.context.settings.summary_tokens, old, draft.today)
    changes = [
        Change(layout.SUMMARY, summary_file, summary.text.replace("\n", line_end(old)).encode()),
        *agent_files.refresh(
            workspace, draft.agent_files, summary.lines, draft.state, memory, draft.alerts
        ),
    ]
    return changes, summary


def _alerts(draft: Draft) -> tuple[str, ...]:
    return (*map(str, draft.problems), *draft.alerts)


def _overruled_edits(draft: Draft) -> Iterator[str]:
    """What a merge may have done to MEMORY.md is undone, but a person may have meant it."""
    state, patterns = draft.state, draft.memory.patterns
    ruled = {state.resolve(fact.pattern) for fact in draft.facts if facts.is_ruling(fact)}

    def named(ids: Iterable[str], wanted: Callable[[Pattern], object]) -> str:
        found = (patterns.get(id_) for id_ in sorted(set(map(state.resolve, ids)) - ruled))
        return some([f"{p.id} ({shorten(p.statement, 60)})" for p in found if p and wanted(p)], 10)

    if back := named(memory_edits.missing(state, draft.owners), lambda pattern: pattern.promoted):
        yield (
            f"{layout.MEMORY}: put back {back}, since a merge or an emptied file rejects nothing. "
            "To reject one, delete its bullet again or run `curator reject ID`."
        )
    kept = (draft.owners.get(b.start, "") for b in draft.outline.bullets if not b.struck)
    if out := named(kept, lambda pattern: pattern.status in ("rejected", "superseded")):
        yield (
            f"{layout.MEMORY}: took out {out}, which a ruling had retired. "
            "To bring one back, run `curator confirm ID`."
        )


def memory_text(draft: Draft) -> str:
    state, memory = draft.state, draft.memory
    shown = [pattern for pattern in memory.patterns.values() if pattern.promoted]
    shown.sort(key=lambda pattern: (pattern.promoted, pattern.entries[0].day, pattern.id))
    ours: dict[str, set[str]] = {}
    for pattern, lines in state.renders.lines.items():
        ours.setdefault(state.resolve(pattern), set()).update(lines)
    owners = {line: state.resolve(pattern) for line, pattern in draft.owners.items()}
    last = {*state.renders.current(), *state.renders.shown(draft.outline.stamp)}
    absent = set(map(state.resolve, last)) - set(owners.values())
    orphans = {line for pattern in absent for line in ours.get(pattern, ())}
    text, bullets = render_memory(draft.outline, shown, owners, ours, orphans)
    if render := state.renders.record(stamp_of(bullets), bullets):
        draft.record([render])
    return text


def _incidents(draft: Draft) -> Iterator[Change]:
    for conflict in draft.memory.conflicts:
        path = layout.incident(conflict.id)
        old = draft.context.workspace.read(path)
        text = decode(path, old)
        # A closed file keeps the evidence as it stood, and stays deleted if someone deletes it.
        if not conflict.outcome or OPEN in " ".join(text.split()):
            content = render_incident(conflict, draft.memory)
            yield Change(path, old, with_region(path, text, content).encode())


def _ledger(draft: Draft) -> Iterator[Change]:
    if draft.facts:
        yield new_page(draft.state.clock + 1, draft.today, draft.facts)
        if not draft.state.clock and draft.context.workspace.read(layout.ATTRIBUTES) is None:
            yield Change(layout.ATTRIBUTES, None, layout.ATTRIBUTES_TEXT)
