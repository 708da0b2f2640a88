"""What the nightly branch holds beyond the default branch."""

from curator.curation import proposals
from curator.curation.weak_matches import doubt
from curator.engine.citations import citations_in_force
from curator.engine.draft import Draft
from curator.render.pull_request import Proposal
from curator.render.rulings import describe
from curator.store import facts, layout
from curator.store.git.history import added_since
from curator.text.tokens import count_tokens


def proposal_of(draft: Draft, tip: str) -> Proposal:
    workspace, memory, state = draft.context.workspace, draft.memory, draft.state
    ledger = workspace.spelling(layout.LEDGER)
    added = set(map(layout.usual_spelling, added_since(workspace.git, tip, ledger)))
    new = [fact for page in draft.files.pages if page.path in added for fact in page.facts]
    ids = dict.fromkeys(state.resolve(f.pattern) for f in new if isinstance(f, facts.Promoted))
    promoted = [p for p in map(memory.patterns.get, ids) if p and p.promoted]
    moved = dict.fromkeys(fact.item for fact in new if isinstance(fact, facts.Archived))
    records = {record.id: record for _, record in draft.files.records if record.id in moved}
    rulings = [describe(fact, state.resolve, memory) for fact in new if facts.is_ruling(fact)]
    ageing, needed = (
        draft.ageing(draft.files.archivable_sources),
        draft.context.settings.min_sessions,
    )
    summaries = workspace.committed(layout.SUMMARY, tip), workspace.read(layout.SUMMARY)
    before, after = (count_tokens((text or b"").decode(errors="replace")) for text in summaries)
    return Proposal(
        memory=memory,
        promoted=promoted,
        doubts={p.id: doubt(state, p, needed) for p in promoted},
        archived=[
            (draft.entries[id_].written.statement, r.reason)
            if id_ in draft.entries
            else (r.source, "a daily log" if r.is_daily_log else r.reason)
            for id_, r in records.items()
        ],
        rulings=rulings,
        held=[
            p
            for p in memory.patterns.values()
            if p.held and not p.conflicts and len(p.sessions) >= needed
        ],
        citations=citations_in_force(draft),
        tokens=(before, after),
        names={
            *(proposals.promotion(p.entries[0].id, len(p.sessions)) for p in promoted),
            *map(ageing.proposal, moved),
            *map(proposals.other, rulings),
            *(proposals.other(fact.conflict) for fact in new if isinstance(fact, facts.Opened)),
            proposals.other("the ledger"),
        },
    )
