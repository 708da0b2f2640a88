"""The commands that list, find and explain lessons."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import ConfidenceOption, Files, Limit, Reference, ScopeOption, command
from curator.cli.lists import (
    print_archive_candidates,
    print_entries,
    print_explanation,
    print_history,
    print_hits,
    print_patterns,
    print_pending,
)
from curator.cli.review import walk_through
from curator.model import Tier

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_patterns, uses_matcher=True)
def patterns(curator: "Curator") -> "list[results.PatternInfo]":
    """List every pattern, as the next run would leave it."""
    return curator.patterns()


@command(print_entries)
def entries(curator: "Curator", files: Files = None) -> "list[results.EntryInfo]":
    """List the entries of these files, or all of them."""
    return curator.entries(*files or ())


@command(print_entries)
def archived(curator: "Curator") -> "list[results.EntryInfo]":
    """List the entries that `restore` can bring back, newest first."""
    return curator.restorable()


@command(print_archive_candidates, uses_matcher=True)
def archive_candidates(curator: "Curator") -> "results.ArchiveCandidates":
    """Show what the next run archives, and what is stale."""
    return curator.archive_candidates()


@command(print_history)
def history(
    curator: "Curator",
    limit: Limit = None,
) -> "list[results.LogRecord]":
    """List past runs and decisions, newest first."""
    return curator.history(limit=limit)


@command(print_hits, uses_matcher=True)
def search(
    curator: "Curator",
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="What to look for.")],
    scope: ScopeOption = None,
    confidence: ConfidenceOption = None,
    tag: Annotated[str | None, typer.Option(help="Only lessons with this tag.")] = None,
    tier: Annotated[
        Tier | None,
        typer.Option(help="Only this age tier; `archived` is shown as old."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include rejected, superseded, expired and held lessons.")
    ] = False,
    limit: Limit = 10,
    budget: Annotated[
        int | None, typer.Option(metavar="TOKENS", min=1, help="Print no more than this.")
    ] = None,
) -> "list[results.Hit]":
    """Find lessons of every tier and scope, by words, meaning and freshness."""
    return curator.search(
        " ".join(query),
        scope=scope,
        confidence=confidence,
        tag=tag,
        tier=tier,
        everything=everything,
        limit=limit or 10,
        budget=budget,
    )


@command(print_explanation, uses_matcher=True)
def show(
    curator: "Curator",
    reference: Reference,
    full: Annotated[
        bool, typer.Option("--full", help="Give the original text of every entry.")
    ] = False,
) -> "results.Explanation":
    """Explain a pattern or an entry: its evidence, and why it stands where it does."""
    return curator.show(reference, full=full)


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
