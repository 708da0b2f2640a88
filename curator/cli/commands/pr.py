"""`curator pr`: the nightly pull request."""

from typing import TYPE_CHECKING

from curator.cli.app import command
from curator.cli.options import (
    Direct,
    DryRun,
    Timeout,
)
from curator.cli.output.report import print_night

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_night, uses_matcher=True)
def pr(
    curator: "Curator", direct: Direct = False, timeout: Timeout = None, dry_run: DryRun = False
) -> "results.Night":
    """Curate the default branch, and open or update the one pull request."""
    return curator.pr(direct=direct, timeout=timeout, dry_run=dry_run)
