"""`pending`: what is near promotion, and what waits for a decision."""

from dataclasses import replace

from curator.capture import transcripts
from curator.memory import views
from curator.memory.attention import is_habit, shortlist, to_review, waiting
from curator.memory.cards import newly_carded
from curator.memory.context import Context
from curator.memory.grades import freshness
from curator.memory.promotion import merge_would_promote
from curator.memory.state import PendingState
from curator.memory.steps import read_matched_state
from curator.memory.views import seen
from curator.model import Pattern
from curator.results import Candidate, Match, Pending


def pending(context: Context, everything: bool) -> Pending:
    state = read_matched_state(context)
    context.warn(state.problems)
    found = _pending(state, everything)
    return replace(found, transcript_questions=len(transcripts.waiting(context.workspace)))


def _pending(pending: PendingState, everything: bool) -> Pending:
    memory, needed, today = pending.memory, pending.context.settings.min_sessions, pending.today

    merits = {pattern.id: reason for pattern, reason in shortlist(memory)}

    def completes(pattern: Pattern, other: str) -> bool:
        return merge_would_promote(pattern, memory.patterns[other], pending.ledger, needed, today)

    def candidate(pattern: Pattern) -> Candidate:
        similar = sorted(pattern.similar, key=lambda other: not completes(pattern, other))
        notes = ["completes a promotion" if completes(pattern, o) else None for o in similar]
        return Candidate(
            id=pattern.id,
            statement=pattern.statement,
            status=pattern.status,
            sessions=list(pattern.sessions),
            needed=needed,
            ready=pattern.ready,
            held=pattern.held,
            reported=bool(pattern.reports),
            freshness=round(freshness(pattern, today), 3),
            confidence=pattern.confidence,
            conflicts=[views.mention(memory, other) for other in pattern.conflicts],
            similar=[views.mention(memory, *row) for row in zip(similar, notes, strict=True)],
            command=f"curator confirm {pattern.id}",
            why=pattern.why,
            shortlisted=merits.get(pattern.id),
            habit=is_habit(pattern),
            seen=seen(pattern),
        )

    listed = to_review(memory)
    ids = {pattern.id for pattern in listed}
    singles = [pattern for pattern in waiting(memory) if pattern.id not in ids]
    listed += singles if everything else []
    listed.sort(
        key=lambda p: (not p.ready, -len(p.sessions), not any(completes(p, o) for o in p.similar))
    )
    matches = [
        Match(
            sides=[views.mention(memory, a), views.mention(memory, b)],
            likelihood=score / 100,
            completes=completes(memory.patterns[a], b),
            seen=seen(memory.patterns[a], memory.patterns[b]),
        )
        for (a, b), score in memory.similarity.items()
    ]
    return Pending(
        matches=sorted(matches, key=lambda match: not match.completes),
        candidates=[candidate(pattern) for pattern in listed],
        conflicts=views.open_conflicts(memory),
        flagged=views.flagged(memory),
        new_cards=[views.mention(memory, p.id) for p in newly_carded(pending) if p.id not in ids],
        single_sightings=0 if everything else len(singles),
    )
