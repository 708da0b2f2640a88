"""The commands that look after what is stored."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli import show_care, show_report
from curator.cli.app import KEEP, DryRun, References, command

if TYPE_CHECKING:
    from curator import Curator, results


@command(KEEP, show_report.change)
def undo(curator: "Curator", dry_run: DryRun = False) -> "results.Report":
    """Revert the last run or ruling as a new commit; entries added since stay."""
    return curator.undo(dry_run=dry_run)


@command(KEEP, show_care.verification, fails=lambda found, _: not found.ok)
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


@command(KEEP, show_report.change, matches=True)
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


@command(KEEP, show_report.change)
def restore(
    curator: "Curator", references: References, dry_run: DryRun = False
) -> "results.Report":
    """Bring entries back from any tier, byte for byte."""
    return curator.restore(*references, dry_run=dry_run)


@command(KEEP, show_care.defrag, matches=True)
def defrag(
    curator: "Curator",
    steps: Annotated[
        list[str] | None,
        typer.Argument(metavar="STEP", help="duplicates, quality, links, stale. Default: all."),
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
