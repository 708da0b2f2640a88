"""`curator archive` and `curator restore`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import (
    DryRun,
    References,
)
from curator.cli.output.report import print_change

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_change, uses_matcher=True)
def archive(
    curator: "Curator",
    references: Annotated[
        list[str] | None, typer.Argument(metavar="ID|TEXT", help="An id, or a few words in quotes.")
    ] = None,
    stale: Annotated[bool, typer.Option("--stale", help="Every old, unconfirmed entry.")] = False,
    cold: Annotated[
        bool, typer.Option("--cold", help="To the cold tier; alone, the whole archive.")
    ] = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Move entries to the archive by hand."""
    return curator.archive(*references or (), stale=stale, cold=cold, dry_run=dry_run)


@command(print_change)
def restore(
    curator: "Curator", references: References, dry_run: DryRun = False
) -> "results.Report":
    """Bring entries back from any tier, byte for byte."""
    return curator.restore(*references, dry_run=dry_run)
