"""`curator pending`: what is near promotion or waits for a ruling."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.output.lists import print_pending
from curator.cli.review import walk_through

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_pending, uses_matcher=True)
def pending(
    curator: "Curator",
    everything: Annotated[bool, typer.Option("--all", help="List single sightings too.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Settle what waits with single keys.")
    ] = False,
) -> "results.Pending":
    """Show what is near promotion, and what waits for a ruling."""
    if review:
        walk_through(curator)
    return curator.pending(everything=everything)
