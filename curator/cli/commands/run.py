"""`curator run`, and `pr`, which runs it for a nightly pull request."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import Direct, DryRun, Files, Judge, NoCommit, Timeout, command
from curator.cli.report import print_night, print_run

if TYPE_CHECKING:
    from curator import Curator, results
    from curator.results import Report


@command(print_run, uses_matcher=True)
def run(
    curator: "Curator",
    files: Files = None,
    dry_run: DryRun = False,
    no_commit: NoCommit = False,
    timeout: Timeout = None,
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Judge every entry afresh; decisions stay.")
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


@command(print_night, uses_matcher=True)
def pr(
    curator: "Curator", direct: Direct = False, timeout: Timeout = None, dry_run: DryRun = False
) -> "results.Night":
    """Curate the default branch, and open or update the one pull request."""
    return curator.pr(direct=direct, timeout=timeout, dry_run=dry_run)
