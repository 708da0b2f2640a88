"""Planning leaves the draft and the work tree as they are."""

import datetime as dt

from support import INBOX, OLD, TODAY, sightings

from curator import Curator
from curator.archive.ageing import ageing_of
from curator.memory import steps
from curator.memory.plan import plan_memory


def test_a_draft_gives_the_same_plan_twice(repo):
    repo.commit(INBOX, sightings("Run TypeScript tests with tsx", date=OLD))
    draft = steps.read_matched_draft(
        Curator(repo.root, today=dt.date.fromisoformat(TODAY))._context
    )
    draft.record(steps.promote(draft))
    moves = ageing_of(draft, draft.files.archivable_sources).due()

    def snapshot():
        return repr((vars(draft.state), vars(draft.state.renders), draft.facts)), repo.files()

    before = snapshot()
    plan = plan_memory(draft, moves)
    assert len(plan.moves) == 3 and snapshot() == before
    assert plan_memory(draft, moves).changes == plan.changes
