"""The commands that look after what is stored."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli import show_lists, show_report
from curator.cli.app import KEEP, DryRun, command

if TYPE_CHECKING:
    from curator import Curator
    from curator.api import results


@command(KEEP, show_report.change)
def undo(curator: "Curator", dry_run: DryRun = False) -> "results.Report":
    """Revert the last run or ruling as a new commit; entries added since stay."""
    return curator.undo(dry_run=dry_run)


@command(KEEP, show_lists.verification, fails=lambda found, _: not found.ok)
def check(curator: "Curator") -> "results.Verification":
    """Verify the archive, the ledger and the summary, and look for secrets."""
    return curator.check()


@command(KEEP, show_report.change)
def scrub(
    curator: "Curator",
    personal: Annotated[
        bool, typer.Option("--personal", help="Redact addresses, phone and card numbers too.")
    ] = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Redact secrets in place, in the archive too."""
    return curator.scrub(personal=personal, dry_run=dry_run)
