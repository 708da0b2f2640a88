"""`curator recover`."""

from typing import TYPE_CHECKING

from curator.cli.app import command
from curator.cli.options import DryRun
from curator.cli.output.report import print_change

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_change)
def recover(curator: "Curator", dry_run: DryRun = False) -> "results.Report":
    """Archive the lessons that only git history still holds."""
    return curator.recover(dry_run=dry_run)
