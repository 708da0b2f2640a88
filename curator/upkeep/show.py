"""`show`: why a pattern is what and where it is."""

from collections.abc import Sequence
from contextlib import suppress

from curator.archive.ageing import ageing_of
from curator.archive.tiers import shown_text
from curator.cards.card import card_hash, is_as_answered
from curator.errors import RefusedError
from curator.git.line_history import line_origins
from curator.git.run import GitError
from curator.memory import steps, views
from curator.memory.cards import cards_of
from curator.memory.citations import broken_citations
from curator.memory.context import Context, in_any_scope, scope_context
from curator.memory.grades import freshness
from curator.memory.ledger_state import BY_ANSWERS, founded_by
from curator.memory.lookup import complete_id, find_hand_written
from curator.memory.report import describe
from curator.memory.sessions import arrival
from curator.memory.state import PendingState
from curator.memory.steps import read_matched_state
from curator.memory.summary import scoped_lessons, summary_lines
from curator.memory.summary_file import Line, render_summary
from curator.memory.views import seen
from curator.model import SCOPES, Card, Entry, Pattern, pair
from curator.results import CardInfo, Explanation, Occurrence
from curator.store import layout
from curator.store.records import Merge, Split
from curator.text.markup import normal_form
from curator.text.phrases import counted
from curator.upkeep.check_history import checks_of


def show(context: Context, reference: str, full: bool, scope: str | None) -> Explanation:
    if scope is None:
        return in_any_scope(context, lambda each: _explain(each, reference, full))
    named = scope_context(context, scope) if scope in SCOPES else None
    if not named:
        raise RefusedError(f"There is no {scope} memory. Leave `scope` out.", field="scope")
    return _explain(named, reference, full)


def _explain(context: Context, reference: str, full: bool) -> Explanation:
    pending = read_matched_state(context, with_private=True)
    pending.record(steps.promote(pending))
    newly = pending.promoted
    memory, state = pending.memory, pending.ledger
    if rule := find_hand_written(reference, memory):
        return _explain_hand_written(pending, rule)
    named = complete_id(reference, [*memory.entries, *memory.patterns, *state.redirects])
    pattern = pending.find(reference)
    chosen = [entry for entry in pattern.entries if entry.id == named] or pattern.entries
    return Explanation(
        id=named if named and named in memory.entries else pattern.id,
        pattern=views.pattern_info(pattern),
        why=pattern.why,
        caveats=list(pattern.caveats),
        freshness=round(freshness(pattern, pending.today), 3),
        confidence=pattern.confidence,
        citations=broken_citations(pending).of(pattern),
        in_memory=bool(pattern.promoted) and pattern.id not in newly,
        memory_reason=_memory_reason(pending, pattern, pattern.id in newly),
        summary_reason=_summary_reason(pending, pattern),
        sightings=_occurrences(pending, pattern, chosen, full),
        conflicts=[
            c for c in views.open_conflicts(memory) if pattern.id in {s.id for s in c.sides}
        ],
        similar=[views.mention(memory, other) for other in pattern.similar],
        related=[views.mention(memory, o) for o in pattern.related if o in memory.patterns],
        rulings=[
            f"{day}: {describe(decision, state.resolve, memory)}"
            for day, decision in state.about(pattern.id).decisions
        ],
        checks=checks_of(pending, pattern),
        cards=[_card_info(pending, *each) for each in cards_of(pending, pattern).items()],
        muted=sorted(state.about(pattern.id).muted),
        seen=seen(pattern),
    )


def _card_info(pending: PendingState, path: str, card: Card) -> CardInfo:
    return CardInfo(
        id=card_hash(card),
        path=path,
        entry=pending.ledger.ids.get(card.entry, card.entry),
        text=pending.context.workspace.read_text(path).replace("\r\n", "\n"),
        by_person=not is_as_answered(path, card),
    )


def _occurrences(
    pending: PendingState, pattern: Pattern, chosen: Sequence[Entry], full: bool
) -> list[Occurrence]:
    context, state = pending.context, pending.ledger
    # With the file that it came from, an archived entry is traced to its first commit.
    paths = {path for e in chosen for path in (e.written.source, state.seen[e.id].source)}
    origins = {}
    with suppress(GitError):  # history that this clone lacks
        origins = line_origins(context.workspace.git, sorted(paths), pending.today)

    ageing, whole = ageing_of(pending), full or not context.settings.compression

    def occurrence(entry: Entry) -> Occurrence:
        lines = (
            origins.get(entry.written.source) if entry.location in ("live", "archived") else None
        )
        tier = ageing.tier(entry)
        return Occurrence(
            tier=tier,
            shown=shown_text(entry.written, "recent" if whole else tier),
            entry=views.entry_info(entry, pattern.id),
            commit=arrival(entry.written, lines).commit if lines else None,
            grouped=_why_grouped(pending, pattern, entry),
        )

    return [occurrence(entry) for entry in chosen]


def _explain_hand_written(pending: PendingState, rule: Pattern) -> Explanation:
    occurrence = Occurrence(
        tier="recent",
        shown=rule.representative.written.text,
        entry=views.entry_info(rule.representative, rule.id),
        commit=None,
        grouped="a person wrote it",
    )
    return Explanation(
        id=rule.id,
        pattern=views.pattern_info(rule),
        why=None,
        caveats=list(rule.caveats),
        freshness=round(freshness(rule, pending.today), 3),
        confidence=rule.confidence,
        citations=broken_citations(pending).of(rule),
        in_memory=True,
        memory_reason="A person wrote it in MEMORY.md. Edit or delete it there.",
        summary_reason=_summary_reason(pending, rule),
        sightings=[occurrence],
        conflicts=[],
        similar=[],
        related=[],
        rulings=[],
    )


def _why_grouped(pending: PendingState, pattern: Pattern, entry: Entry) -> str:
    state, own = pending.ledger, founded_by(entry.id)
    decisions = [decision for _, decision in state.about(pattern.id).decisions]
    if own == pattern.id:
        return "it founded the pattern"
    if any(isinstance(decision, Merge) and decision.pattern == own for decision in decisions):
        return "a person merged it"
    if state.resolve(own) != pattern.id:
        was_split = any(isinstance(r, Split) for _, r in state.about(state.resolve(own)).decisions)
        if entry.id in state.parted and not was_split:
            return "an agent's answer moved it"
        return "a person split it off" if was_split else "it was edited and matched anew"
    by = state.joins[own].by if own in state.joins else "the matcher"
    if by == "same_as":
        return "its author said so, with `same_as`"
    if by == BY_ANSWERS:
        return "an agent's answer said so, with `same_as`"
    if by.startswith("judge:"):
        return f"the outside judge `{by.removeprefix('judge:')}` found it the same"
    verdicts = {other.id: state.verdicts.get(pair(entry.id, other.id)) for other in pattern.entries}
    scores = [(verdict.same, other) for other, verdict in verdicts.items() if verdict]
    same, other = max(scores, default=(0, ""))
    return f"{by} found it {same}% likely to be the same as {other}" if same else f"{by} joined it"


def _memory_reason(pending: PendingState, pattern: Pattern, newly: bool) -> str:
    sessions, needed = len(pattern.sessions), pending.context.settings.min_sessions
    if newly:
        return "The next run promotes it."
    if pattern.promoted:
        basis = "a person's decision" if pattern.endorsed else counted(sessions, "session")
        return f"In MEMORY.md since {pattern.promoted}, on {basis}."
    if pattern.retired:
        return f"Not in MEMORY.md: it was {pattern.status}. `curator confirm` takes that back."
    if pattern.status == "flagged":
        return "Not in MEMORY.md: all its entries have feedback c, which never counts."
    reason = pattern.held or f"it has {sessions} of {needed} sessions"
    return f"Not in MEMORY.md: {reason}."


def _summary_reason(pending: PendingState, pattern: Pattern) -> str:
    wanted = summary_lines(pending, pending.files.outline)
    cap = pending.context.settings.summary_tokens
    shown = render_summary(wanted, cap, "", pending.today).lines
    ranks = [number for number, line in enumerate(wanted, 1) if line.pattern == pattern.id]
    if not ranks and any(r.line.pattern == pattern.id for r in scoped_lessons(pending).rules):
        return "Not in the summary, since every agent in use gets it from a rule file."
    if not ranks:
        return "Not in the summary, which holds only standing rules and confirmed patterns."
    line = wanted[ranks[0] - 1]
    if line in shown:
        where = "In" if _is_written(pending, line) else "The next run puts it in"
        return f"{where} the summary, under {line.section}."
    return (
        f"Not in the summary: it ranks {ranks[0]} of {len(wanted)}, and {len(shown)} fit in "
        f"{cap:,} tokens. `curator pin` puts it first."
    )


def _is_written(pending: PendingState, line: Line) -> bool:
    stored = pending.context.workspace.read_text(layout.SUMMARY)
    alone = render_summary([line], pending.context.settings.summary_tokens, "", pending.today).text
    return all(
        normal_form(row) in normal_form(stored)
        for row in alone.splitlines()
        if row.startswith("- ")
    )
