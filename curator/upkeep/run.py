"""`run`, the main job: the whole pipeline, from top to bottom."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from curator.archive.ageing import ageing_of
from curator.archive.lost import tell_of_lost_lessons
from curator.archive.moves import due_for_cold
from curator.archive.shrink import journal_tokens, shrink_as_set
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.discovery import suggestion
from curator.memory.load import named_sources
from curator.results import Report
from curator.store.records import Declined, Rematched
from curator.upkeep.change import changing, plan_memory


@retried
def run(
    context: Context,
    files: Sequence[str | Path] = (),
    *,
    dry_run: bool = False,
    commit: bool = True,
    deadline: float | None = None,
    rematch: bool = False,
    declined: Collection[str] = (),
) -> Report:
    """`declined` is what a pull request proposed when it was closed unmerged."""
    named = named_sources(context, files)
    with changing(context, "run", dry_run=dry_run, commit=commit, named=named) as job:
        # 1. The files are read. New entries and people's edits are already pending records.
        pending = job.pending
        tell_of_lost_lessons(pending)
        if not pending.ledger.clock:  # the first run
            for message in suggestion(context, pending.files.parsed):
                pending.warn(message)
        if newly_declined := set(declined) - pending.ledger.declined:
            pending.record([Declined(tuple(sorted(newly_declined)))])

        # 2. Join the entries that say the same, and promote what enough sessions have said.
        if rematch:
            pending.record([Rematched()])
        pending.record(steps.match(pending, deadline))
        pending.record(steps.promote(pending))

        # 3. Choose what goes to the archive.
        moves = ageing_of(pending, pending.files.archivable_sources).due()
        shrunk = shrink_as_set(pending)

        # 4. Work out every file, then write, check, log and commit them in one transaction.
        plan = plan_memory(pending, moves, due_for_cold(pending), shrunk=shrunk)
        report = job.apply(plan)
        sizes = journal_tokens(pending) | {each.change.path: each.tokens_after for each in shrunk}
        return replace(report, journal_tokens=sizes)
