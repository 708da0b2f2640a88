"""`curator run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import (
    DryRun,
    Files,
    Judge,
    NoCommit,
    Timeout,
)
from curator.cli.output.report import print_run

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Report


@command(print_run, uses_matcher=True)
def run(
    curator: "Curator",
    files: Files = None,
    dry_run: DryRun = False,
    no_commit: NoCommit = False,
    timeout: Timeout = None,
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Judge every entry afresh; rulings stay.")
    ] = False,
    judge: Judge = None,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="List every file and move, and show the whole diff."),
    ] = False,
) -> "Report":
    """Promote confirmed lessons, refresh the summary, archive and commit.

    FILE adds a source to the usual ones; later runs keep reading it.
    """
    return curator.run(
        *files or (),
        dry_run=dry_run,
        commit=not no_commit,
        timeout=timeout,
        rematch=rematch,
        judge=judge,
    )
