"""`curator capture`: draw lessons from other texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import app, command, read_input
from curator.cli.options import (
    DryRun,
    Session,
)
from curator.cli.output.lists import print_capture
from curator.cli.output.transcripts import print_transcripts

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Capture, TranscriptCapture


capture = typer.Typer(
    help="Draw lessons from sessions, commits, tests or a pull request.", no_args_is_help=True
)
app.add_typer(capture, name="capture")

Input = Annotated[
    Path, typer.Argument(metavar="FILE", help="Default: standard input.", show_default=False)
]


@command(print_capture, group=capture)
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


@command(print_capture, group=capture)
def tests(
    curator: "Curator", file: Input = Path("-"), session: Session = None, dry_run: DryRun = False
) -> "Capture":
    """From the failures that recur in JUnit XML or pytest's output."""
    return curator.capture_text(read_input(file), source="ci", session=session, dry_run=dry_run)


@command(print_capture, group=capture)
def pr(
    curator: "Curator", file: Input = Path("-"), session: Session = None, dry_run: DryRun = False
) -> "Capture":
    """From a pull request's description or comments."""
    return curator.capture_text(read_input(file), session=session, dry_run=dry_run)


@command(print_transcripts, group=capture)
def transcripts(
    curator: "Curator",
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Files or folders. Default: this repository's sessions."
        ),
    ] = None,
    dry_run: DryRun = False,
) -> "TranscriptCapture":
    """From coding agents' own sessions."""
    return curator.capture_transcripts(*paths or (), dry_run=dry_run)
