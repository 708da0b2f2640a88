"""The commands that draw lessons from other texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import RECORD, DryRun, Session, app, command, read_text
from curator.cli.terminal import say, table
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Capture

capture = typer.Typer(
    help="Draw lessons from commits, test results or a pull request.", no_args_is_help=True
)
app.add_typer(capture, name="capture", rich_help_panel=RECORD)

Input = Annotated[
    Path, typer.Argument(metavar="FILE", help="Default: standard input.", show_default=False)
]


def _show(done: "Capture") -> None:
    table((((entry.id, "dim"), entry.statement) for entry in done.added), "  ")
    known = f"; {done.repeated:,} known already" * bool(done.repeated)
    say(f"{'Would add' if done.dry_run else 'Added'} {counted(len(done.added), 'entry')}{known}.")


@command(RECORD, _show, group=capture)
def commits(
    curator: "Curator",
    revisions: Annotated[
        str | None,
        typer.Argument(metavar="RANGE", help="Such as main..HEAD. Default: the last commit."),
    ] = None,
    dry_run: DryRun = False,
) -> "Capture":
    """From commit messages."""
    return curator.capture_commits(revisions, dry_run=dry_run)


@command(RECORD, _show, group=capture)
def tests(
    curator: "Curator", file: Input = Path("-"), session: Session = None, dry_run: DryRun = False
) -> "Capture":
    """From the failures that recur in JUnit XML or pytest's output."""
    return curator.capture_text(read_text(file), source="ci", session=session, dry_run=dry_run)


@command(RECORD, _show, group=capture)
def pr(
    curator: "Curator", file: Input = Path("-"), session: Session = None, dry_run: DryRun = False
) -> "Capture":
    """From a pull request's description or comments."""
    return curator.capture_text(read_text(file), session=session, dry_run=dry_run)
