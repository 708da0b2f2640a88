"""`curator used`: record that a lesson helped."""

from typing import TYPE_CHECKING

from curator.cli.app import command
from curator.cli.options import (
    DryRun,
    Reference,
    Session,
)
from curator.cli.output.lists import print_used

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_used)
def used(
    curator: "Curator", reference: Reference, session: Session = None, dry_run: DryRun = False
) -> "results.Used":
    """Record that a lesson really helped, which keeps it fresh for the team."""
    return curator.used(reference, session=session, dry_run=dry_run)
