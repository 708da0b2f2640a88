"""A person's decisions. Each is recorded, rendered and committed like a run."""

from collections.abc import Callable, Iterable, Sequence

from curator.api.applying import perform
from curator.api.context import Context
from curator.api.draft import Draft
from curator.api.planning import make_plan
from curator.api.results import Report
from curator.model import Move, Plan
from curator.store.facts import Confirm, Ruling


def rule(
    context: Context, job: str, decide: Callable[[Draft], Iterable[Ruling]], dry_run: bool
) -> Report:
    def planner(draft: Draft) -> Plan:
        draft.record(list(decide(draft.match())))
        return make_plan(draft, _superseded)

    return perform(context, job, planner, dry_run=dry_run)


def _superseded(draft: Draft) -> list[Move]:
    return [move for move in draft.ageing().due() if move.reason == "superseded"]


def confirm(draft: Draft, references: Sequence[str]) -> Iterable[Ruling]:
    patterns = {pattern.id: pattern for pattern in map(draft.find, references)}
    return [Confirm(id_) for id_, p in patterns.items() if p.status != "confirmed" or p.objections]
