"""`curator shrink`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import DryRun
from curator.cli.output.shrink import print_shrinkage

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_shrinkage, uses_matcher=True)
def shrink(
    curator: "Curator",
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="Default: every journal.")
    ] = None,
    tokens: Annotated[int, typer.Option(metavar="N", help="The most that each may hold.")] = 1500,
    dry_run: DryRun = False,
) -> "results.Shrinkage":
    """Bring long journals within a token budget, and archive what is cut."""
    return curator.shrink(*files or (), tokens=tokens, dry_run=dry_run)
