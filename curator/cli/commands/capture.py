"""`curator capture`: draw lessons from other texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Session, app, command, read_input
from curator.cli.terminal import say, table
from curator.text.phrases import counted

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


def print_capture(done: "Capture") -> None:
    table((((entry.id, "dim"), entry.statement) for entry in done.added), "  ")
    known = f"; {done.repeated:,} known already" if done.repeated else ""
    say(f"{'Would add' if done.dry_run else 'Added'} {counted(len(done.added), 'entry')}{known}.")


def print_transcripts(done: "TranscriptCapture") -> None:
    if not done.read and not done.unchanged:
        say("Found no transcripts. Name a file or folder: `curator capture transcripts PATH`.")
        return
    unchanged = f"; {done.unchanged:,} had nothing new" if done.unchanged else ""
    turns = sum(lesson.kind == "rule" for lesson in done.lessons)
    commands = counted(len(done.lessons) - turns, "failed command")
    found = f"{counted(turns, 'turn')} of a person's and {commands}"
    verb = "Would queue" if done.dry_run else "Queued"
    say(f"Read {counted(done.read, 'transcript')}{unchanged}. {verb} {found}.")
    if done.waiting and not done.dry_run:
        print_transcript_questions(done.waiting)


def print_transcript_questions(count: int) -> None:
    waits = f"{counted(count, 'question')} from transcripts, on this machine only. "
    say(waits, ("`curator refine` has an agent pick out the lessons.", "cyan"))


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
    """From coding agents' own sessions, as questions for `refine`."""
    return curator.capture_transcripts(*paths or (), dry_run=dry_run)
