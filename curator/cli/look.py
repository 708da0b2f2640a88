"""The commands that change nothing."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli import show_care, show_lists
from curator.cli.app import LOOK, Confidence, Files, Reference, Scope, command
from curator.cli.review import walk_through

if TYPE_CHECKING:
    from curator import Curator, results

Limit = Annotated[
    int | None, typer.Option("--limit", "-n", metavar="N", min=1, help="Show only so many.")
]


@command(LOOK, show_lists.hits, matches=True)
def search(
    curator: "Curator",
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="What to look for.")],
    scope: Scope = None,
    confidence: Confidence = None,
    tag: Annotated[str | None, typer.Option(help="Only lessons with this tag.")] = None,
    tier: Annotated[
        Literal["recent", "active", "archived", "cold"] | None,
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


@command(LOOK, show_lists.pending, matches=True)
def pending(
    curator: "Curator",
    everything: Annotated[bool, typer.Option("--all", help="List single sightings too.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Settle conflicts and matches with single keys.")
    ] = False,
) -> "results.Pending":
    """Show what is near promotion, and what waits for a ruling."""
    if review:
        walk_through(curator)
    return curator.pending(everything=everything)


@command(LOOK, show_lists.explanation, matches=True)
def show(
    curator: "Curator",
    reference: Reference,
    full: Annotated[
        bool, typer.Option("--full", help="Give the original text of every entry.")
    ] = False,
) -> "results.Explanation":
    """Explain a pattern or an entry: its evidence, and why it stands where it does."""
    return curator.show(reference, full=full)


@command(LOOK, show_lists.patterns, matches=True)
def patterns(curator: "Curator") -> "list[results.PatternInfo]":
    """List every pattern, as the next run would leave it."""
    return curator.patterns()


@command(LOOK, show_lists.entries)
def entries(curator: "Curator", files: Files = None) -> "list[results.EntryInfo]":
    """List the entries of these files, or all of them."""
    return curator.entries(*files or ())


@command(LOOK, show_lists.archive_candidates, matches=True)
def archive_candidates(curator: "Curator") -> "results.ArchiveCandidates":
    """Show what the next run archives, and what is stale."""
    return curator.archive_candidates()


@command(LOOK, show_lists.history)
def history(
    curator: "Curator",
    limit: Limit = None,
) -> "list[results.LogRecord]":
    """List past runs and rulings, newest first."""
    return curator.history(limit=limit)


@command(LOOK, show_care.health, fails=lambda h, given: given["strict"] and h.status != "healthy")
def health(
    curator: "Curator",
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless healthy.")] = False,
) -> "results.Health":
    """Show how the memory is doing, and what to do about it."""
    return curator.health()
