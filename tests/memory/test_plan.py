"""Planning leaves the pending state and the work tree as they are."""

import datetime as dt

from support import INBOX, OLD, TODAY, occurrences

from curator import Curator
from curator.archive.ageing import ageing_of
from curator.memory import steps
from curator.upkeep.change import plan_memory


def test_a_pending_gives_the_same_plan_twice(repo):
    repo.commit(INBOX, occurrences("Run TypeScript tests with tsx", date=OLD))
    pending = steps.read_matched_state(
        Curator(repo.root, today=dt.date.fromisoformat(TODAY))._context
    )
    pending.record(steps.promote(pending))
    moves = ageing_of(pending, pending.files.archivable_sources).due()

    def snapshot():
        return repr(
            (vars(pending.ledger), vars(pending.ledger.renders), pending.records)
        ), repo.files()

    before = snapshot()
    plan = plan_memory(pending, moves)
    assert len(plan.moves) == 3 and snapshot() == before
    assert plan_memory(pending, moves).changes == plan.changes
