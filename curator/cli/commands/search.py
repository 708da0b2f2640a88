"""`curator search`: find lessons."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.choices import Tier
from curator.cli.app import command
from curator.cli.options import (
    ConfidenceOption,
    Limit,
    ScopeOption,
)
from curator.cli.output.lists import print_hits

if TYPE_CHECKING:
    from curator import Curator, results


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
