"""`curator recover`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import DryRun, Json
from curator.cli.output.report import print_recovery
from curator.cli.review import pick_lost

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_recovery)
def recover(
    curator: "Curator",
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="A lesson from the list.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Pick the whole list.")] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> "results.Report":
    """List the lessons that only git history holds, and archive those you pick."""
    report = curator.recover(*ids or (), everything=everything, dry_run=dry_run)
    may_ask = sys.stdin.isatty() and sys.stdout.isatty() and not (ids or dry_run or as_json)
    if may_ask and (picked := pick_lost(report.lost)):
        return curator.recover(*picked)
    return report
