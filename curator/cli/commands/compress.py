"""`curator compress`: turn a conversation into a memory."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import (
    Judge,
)
from curator.cli.output.compress import print_compression

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Compression


@command(print_compression, uses_matcher=True, fails=lambda done, _: done.status == "FAIL")
def compress(
    curator: "Curator",
    thread: Annotated[
        Path, typer.Option(metavar="FILE", help="JSON messages, or an agent's transcript.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the four files go.")] = Path(
        "compressed"
    ),
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="At least 640.")] = 1200,
    facts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Facts that the memory must keep.")
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What to keep, mask or drop.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="SNAPSHOT", help="Go on from this earlier snapshot.")
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Add lasting rules and preferences to the inbox.")
    ] = False,
    abstractive: Annotated[
        bool, typer.Option("--abstractive", help="Have the judge write the summary.")
    ] = False,
    judge: Judge = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the memory and write nothing.")
    ] = False,
) -> "Compression":
    """Turn a long conversation into a verified memory that fits a token budget."""
    return curator.compress(
        thread,
        out,
        budget=budget,
        facts=facts,
        policy=policy,
        resume=resume,
        learn=learn,
        abstractive=abstractive,
        judge=judge,
        dry_run=dry_run,
    )
