"""`curator refine`: ask an agent what each lesson means, and take its answers."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import Agent, DryRun, Limit, command, read_input
from curator.cli.report import print_ending, print_outcome
from curator.cli.terminal import heading, say
from curator.errors import RefusedError
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Questions, Refinement


def print_refined(result: "Questions | Refinement") -> None:
    from curator.results import Questions

    if isinstance(result, Questions):
        _print_questions(result)
    else:
        _print_answered(result)


def _print_questions(batch: "Questions") -> None:
    if not batch.questions:
        say("No question waits.")
        return
    say(batch.task)
    heading(f"Questions ({len(batch.questions):,} of {batch.waiting:,})")
    for question in batch.questions:
        say(json.dumps(question, ensure_ascii=False))
    say(("\nGive the answers to `curator refine --answers FILE`, then ask again.", "cyan"))


def _print_answered(result: "Refinement") -> None:
    if result.would_send:
        say(f"This would send {result.would_send}.\nDry run: nothing was sent or changed.")
        return
    say(f"Accepted the answers to {counted(len(result.accepted), 'question')}.")
    if result.worded:
        heading(f"New in the inbox, from transcripts ({len(result.worded):,})")
    for new in result.worded:
        say("  ", new.statement, (f"  {new.file}", "dim"))
    if not result.dry_run:
        print_outcome(result, verbose=False)
    for title, remarks in (("Accepted in part", result.dropped), ("Refused", result.refused)):
        if remarks:
            heading(f"{title} ({len(remarks):,})")
        for each in remarks:
            say("  ", (f"{each.entry}  " if each.entry else "", "dim"), each.reason)
    print_ending(result)


@command(print_refined, fails=lambda result, _: getattr(result, "status", None) == "partial")
def refine(
    curator: "Curator",
    answers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Verify and commit these JSON Lines. Stdin is `-`."),
    ] = None,
    agent: Agent = None,
    program: Annotated[
        str | None,
        typer.Option(
            "--command", metavar="COMMAND", help="Any program that answers a prompt on stdin."
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, help="How long one reply may take. Default: 600."),
    ] = None,
    limit: Limit = None,
    dry_run: DryRun = False,
) -> "Questions | Refinement":
    """Have your agent say what each lesson means, and when it applies."""
    if agent is not None or program is not None:
        if answers:
            raise RefusedError("Give only one of --answers, --agent and --command.")
        return curator.refine(
            agent=agent, command=program, limit=limit, timeout=timeout, dry_run=dry_run
        )
    if answers:
        return curator.answer(read_input(answers), dry_run=dry_run)
    return curator.questions(limit=limit)
