"""The commands that record a person's rulings."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli import show_report
from curator.cli.app import RULE, DryRun, command

if TYPE_CHECKING:
    from curator import Curator
    from curator.api.results import Report

Patterns = Annotated[
    list[str], typer.Argument(metavar="ID|TEXT...", help="An id, or a few words in quotes.")
]


@command(RULE, show_report.change, matches=True)
def confirm(curator: "Curator", patterns: Patterns, dry_run: DryRun = False) -> "Report":
    """Promote patterns now, or take a rejection back."""
    return curator.confirm(*patterns, dry_run=dry_run)
