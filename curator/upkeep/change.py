"""What every command that changes the memory starts from.

`memory` plans and applies its own files. This adds what lies above it: the archive, the lines
of shrunk journals, and the recall index.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from curator.archive.moves import Stored, plan_moves
from curator.archive.shrink.lines import with_lines_refreshed
from curator.memory.apply import Job, locked_job
from curator.memory.context import Context
from curator.memory.plan import plan_state
from curator.memory.state import PendingState
from curator.model import Move, Plan, Shrunk
from curator.recall.build import refresh_index


@contextmanager
def changing(
    context: Context,
    job: str,
    *,
    dry_run: bool,
    commit: bool = True,
    named: Sequence[str] = (),
    agents: Collection[str] = (),
    allow_secrets: bool = False,
    in_merge: bool = False,
) -> Iterator[Job]:
    """Lock and load the workspace for a command, and refresh the recall index after it."""
    with locked_job(context, job, dry_run, commit, named, agents, allow_secrets, in_merge) as held:
        yield held
    if not dry_run:
        refresh_index(context)


def plan_memory(
    pending: PendingState,
    moves: Sequence[Move] = (),
    frozen: Sequence[Stored] = (),
    straight_to_cold: bool = False,
    shrunk: Sequence[Shrunk] = (),
) -> Plan:
    """The memory's own files and the lines of shrunk journals, with these moves to the archive."""
    moved = plan_moves(pending, moves, frozen, straight_to_cold, shrunk)
    changes = with_lines_refreshed(pending, moved.changes)
    return replace(
        plan_state(pending, changes, moved.records, moved.problems),
        moves=tuple(moved.moves),
        frozen=len(frozen) if moved.records else 0,
        notes=tuple(
            f"shrank {s.change.path} from {s.tokens_before:,} to {s.tokens_after:,} tokens"
            for s in shrunk
            if s.change in moved.changes
        ),
    )
