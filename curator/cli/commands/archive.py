"""`curator archive`, `restore`, `recover` and `shrink`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Json, References, command
from curator.cli.report import print_change, print_ending, print_lost_lesson
from curator.cli.review import can_ask, pick_lost
from curator.cli.terminal import heading, say, table, warn
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_change, uses_matcher=True)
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


@command(print_change)
def restore(
    curator: "Curator", references: References, dry_run: DryRun = False
) -> "results.Report":
    """Bring entries back from any tier, byte for byte."""
    return curator.restore(*references, dry_run=dry_run)


def print_recovery(report: "results.Report") -> None:
    if report.archived or not report.lost:
        print_change(report)
        return
    heading(f"Only in git history ({len(report.lost)})")
    for lesson in report.lost:
        print_lost_lesson(lesson)
    say()
    for alert in report.alerts:
        warn(alert)
    say("Some may have been deleted on purpose. Bring back those that still hold:")
    say(("  curator recover ID...", "bold"))


@command(print_recovery)
def recover(
    curator: "Curator",
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="A lesson from the list.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Pick the whole list.")] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> "results.Report":
    """List the lessons that only git history holds, and archive those you pick."""
    report = curator.recover(*ids or (), everything=everything, dry_run=dry_run)
    may_ask = can_ask() and not (ids or dry_run or as_json)
    if may_ask and (picked := pick_lost(report.lost)):
        return curator.recover(*picked)
    return report


_WHY_KEPT = {
    "unanswered": "no card yet; `curator refine` asks for them",
    "habit": "a general habit",
    "command": "a code block, or a command that the file gives nowhere else",
    "reference": "no lesson, or part of the file's structure",
    "scoped": "already limited to files",
    "held": "pinned, muted, in conflict or awaiting review",
    "layout": "the text around would read differently",
}


def _print_instructions(file: "results.ShrunkFile") -> None:
    if saved := max(file.saved_per_session.values(), default=0):
        agents = ", ".join(file.saved_per_session)
        say(f"{file.path}: {saved:,} tokens fewer in each session of {agents}.")
    if file.kept:
        heading(f"Staying in {file.path} ({len(file.kept)})")
    for reason, count in Counter(each.reason for each in file.kept).most_common():
        if reason in _WHY_KEPT:
            say(f"  {count}: {_WHY_KEPT[reason]}")
    for agent, count in sorted(Counter(a for each in file.kept for a in each.agents).items()):
        if agent == "unknown":
            say(
                f"  {count}: whichever agent reads this file would no longer get them. "
                "Connect it with `curator install hooks NAME`."
            )
        else:
            say(
                f"  {count}: {agent} would no longer get them. See `curator install hooks {agent}`."
            )


def print_shrinkage(done: "results.Shrinkage") -> None:
    rows = [(f.path, f"{f.tokens_before:,}", f"{f.tokens_after:,}") for f in done.files]
    if rows:
        table([("File", "Tokens before", "After"), *rows], "  ")
    else:
        say("Found no journals in the usual places. Name one with `curator shrink FILE`.")
    for file in done.files:
        _print_instructions(file)
    report = done.report
    if report.entries_archived:
        verb = "Would archive" if report.dry_run else "Archived"
        say(f"{verb} {counted(report.entries_archived, 'entry')}. Agents can recall them.")
    print_ending(report)


@command(print_shrinkage, uses_matcher=True)
def shrink(
    curator: "Curator",
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="A journal, or a file such as AGENTS.md. Default: every journal."
        ),
    ] = None,
    tokens: Annotated[
        int, typer.Option(metavar="N", help="The most that a journal may hold.")
    ] = 1500,
    dry_run: DryRun = False,
) -> "results.Shrinkage":
    """Move lessons from long journals, or from AGENTS.md, to where recall finds them."""
    return curator.shrink(*files or (), tokens=tokens, dry_run=dry_run)
