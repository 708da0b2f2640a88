"""`curator undo`, `check`, `scrub` and `defrag`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.choices import DEFRAG_STEPS
from curator.cli.app import command
from curator.cli.options import (
    DryRun,
    completing,
)
from curator.cli.output.health import print_defrag, print_verification
from curator.cli.output.report import print_change

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_change)
def undo(curator: "Curator", dry_run: DryRun = False) -> "results.Report":
    """Revert the last run or ruling as a new commit; entries added since stay."""
    return curator.undo(dry_run=dry_run)


@command(print_verification, fails=lambda found, _: not found.ok)
def check(curator: "Curator") -> "results.Verification":
    """Verify the archive, the ledger and the summary, and look for secrets."""
    return curator.check()


@command(print_change)
def scrub(
    curator: "Curator",
    personal: Annotated[
        bool, typer.Option("--personal", help="Redact addresses, phone and card numbers too.")
    ] = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Redact secrets in place, and remove text copied from files that are not in git."""
    return curator.scrub(personal=personal, dry_run=dry_run)


@command(print_defrag, uses_matcher=True)
def defrag(
    curator: "Curator",
    steps: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="STEP",
            help=f"{', '.join(DEFRAG_STEPS)}. Default: all.",
            autocompletion=completing(*DEFRAG_STEPS),
        ),
    ] = None,
    strategy: Annotated[
        Literal["keep-newer", "keep-larger", "combine"],
        typer.Option(help="What a joined pattern shows."),
    ] = "combine",
    apply: Annotated[bool, typer.Option("--apply", help="Do it, in one commit.")] = False,
    dry_run: DryRun = False,
) -> "results.Defrag":
    """Report duplicates, weak entries, related patterns and dead wood."""
    return curator.defrag(*steps or (), strategy=strategy, apply=apply, dry_run=dry_run)
