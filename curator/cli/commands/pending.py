"""`curator pending`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.commands.capture import print_transcript_questions
from curator.cli.report import print_conflicts
from curator.cli.review import match_name, walk_through
from curator.cli.terminal import heading, say
from curator.text.phrases import counted, some

if TYPE_CHECKING:
    from curator import Curator, results


def print_pending(found: "results.Pending", review: bool = False) -> None:
    suggested = f"{counted(len(found.matches), 'pair')} that may match"
    if review:
        say(f"Left: {counted(len(found.conflicts), 'conflict')} and {suggested}.")
        return
    odds = {frozenset(side.id for side in m.sides): m.likelihood for m in found.matches}
    for candidate in found.candidates:
        _candidate(candidate, odds)
    if not found.candidates:
        say("Nothing is near promotion.")
    _undecided(found)
    say()
    if found.matches:
        say(f"{suggested}; `curator pending --review` goes through them.")
    if found.single_sightings:
        say(f"{counted(found.single_sightings, 'single occurrence')}; `--all` lists them.")


def _candidate(candidate: "results.Candidate", odds: dict[frozenset[str], float]) -> None:
    """A pair leaves `odds` once it is printed, or it would come again under its other side."""
    missing = candidate.needed - len(candidate.sessions)
    if candidate.ready:
        state = "ready: the next run promotes it", "green"
    elif candidate.held:
        state = f"held: {candidate.held}", "yellow"
    elif candidate.reported:
        state = "reported by an agent, not yet reviewed", "yellow"
    else:
        state = f"needs {'one' if missing == 1 else missing} more", ""
    say((f"[{len(candidate.sessions)}/{candidate.needed}] ", "bold"), candidate.statement)
    say("      ", state)
    if candidate.shortlisted:
        say("      worth a look: ", candidate.shortlisted)
    say("      sessions: ", some(candidate.sessions, 5))
    for other in candidate.conflicts:
        say("      opposed by: ", other.statement, (f"  {other.source}:{other.line}", "dim"))
    for other in [o for o in candidate.similar if frozenset((candidate.id, o.id)) in odds][:3]:
        say(
            f"      {match_name(odds.pop(frozenset((candidate.id, other.id))))}: ",
            other.statement,
            (f"  ({other.note})" if other.note else "", "green"),
        )
        say((f"        curator merge {candidate.id} {other.id}", "cyan"))
    say((f"      {candidate.command}", "cyan"))


def _undecided(found: "results.Pending") -> None:
    print_conflicts(f"Conflicts ({len(found.conflicts)})", found.conflicts)
    if found.flagged:
        heading(f"Flagged with feedback c ({len(found.flagged)})")
    for entry in found.flagged:
        say("  ", entry.statement, (f"  {entry.source}:{entry.line}", "dim"))
    if found.transcript_questions:
        say()
        print_transcript_questions(found.transcript_questions)


@command(print_pending, uses_matcher=True)
def pending(
    curator: "Curator",
    everything: Annotated[bool, typer.Option("--all", help="List single occurrences too.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Settle what waits with single keys.")
    ] = False,
) -> "results.Pending":
    """Show what is near promotion, and what waits for a decision."""
    if review:
        walk_through(curator)
    return curator.pending(everything=everything)
