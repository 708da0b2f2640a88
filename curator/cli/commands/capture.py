"""`curator capture`: draw lessons from other texts."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Session, app, command, read_input
from curator.cli.terminal import say, table
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Capture, TranscriptCapture

_MOST_SHOWN = 15
_HEADINGS = {
    "command": "Wrong commands. Each is recalled once you `curator confirm` it:",
    "rule": "Words that may be standing rules. Word or drop them with `curator pending --review`:",
}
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
    for kind, heading in _HEADINGS.items():
        sessions = defaultdict(set)
        for lesson in done.lessons:
            if lesson.kind == kind:
                sessions[lesson.statement].add(lesson.session)
        ranked = sorted(sessions, key=lambda statement: -len(sessions[statement]))
        if ranked:
            say(heading)
            table((((f"{len(sessions[s])}x", "dim"), s) for s in ranked[:_MOST_SHOWN]), "  ")
        if ranked[_MOST_SHOWN:]:
            say(f"  and {len(ranked) - _MOST_SHOWN:,} more; --json lists them all")
    unchanged = f"; {done.unchanged:,} had nothing new" if done.unchanged else ""
    verb = "Would add" if done.dry_run else "Added"
    read, added = counted(done.read, "transcript"), counted(len(done.added), "entry")
    say(f"Read {read}{unchanged}. {verb} {added}.")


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
