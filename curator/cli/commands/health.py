"""`curator health`: how the memory is doing."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.output.health import print_health

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_health, fails=lambda h, given: given["strict"] and h.status != "healthy")
def health(
    curator: "Curator",
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless healthy.")] = False,
) -> "results.Health":
    """Show how the memory is doing, and what to do about it."""
    return curator.health()
