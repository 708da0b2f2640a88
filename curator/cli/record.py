"""The commands that put lessons in."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli import show_lists
from curator.cli.app import (
    RECORD,
    Confidence,
    DryRun,
    Reference,
    Scope,
    Session,
    command,
    read_text,
)

if TYPE_CHECKING:
    from curator import Curator
    from curator.api import results

_FIELDS = "Fields"
Text = Annotated[str | None, typer.Option(rich_help_panel=_FIELDS)]
Texts = Annotated[
    list[str] | None, typer.Option(rich_help_panel=_FIELDS, help="Repeat it, or use commas.")
]
Day = Annotated[
    dt.datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", rich_help_panel=_FIELDS)
]


@command(RECORD, show_lists.added, matches=True)
def add(
    curator: "Curator",
    text: Annotated[
        str,
        typer.Argument(
            metavar="[TEXT]", help="What to do. Default: standard input.", show_default=False
        ),
    ] = "-",
    session: Session = None,
    same_as: Annotated[
        str | None, typer.Option(metavar="ID", help="A pattern that says this in other words.")
    ] = None,
    feedback: Annotated[
        Literal["a", "b", "c"] | None,
        typer.Option(help="a: used as it was; b: after small changes; c: rejected."),
    ] = None,
    confidence: Confidence = None,
    scope: Scope = None,
    to: Annotated[
        str, typer.Option(help="session, for its own file, or learnings.md.")
    ] = "session",
    why: Text = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", "--tags", rich_help_panel=_FIELDS, help="Repeat it, or use commas."),
    ] = None,
    category: Text = None,
    type: Annotated[
        Literal["lesson", "decision", "project", "stack", "asset"] | None,
        typer.Option(rich_help_panel=_FIELDS),
    ] = None,
    importance: Annotated[int | None, typer.Option(min=1, max=10, rich_help_panel=_FIELDS)] = None,
    pinned: Annotated[bool, typer.Option("--pinned", rich_help_panel=_FIELDS)] = False,
    notes: Text = None,
    evidence: Text = None,
    version: Text = None,
    source: Text = None,
    related: Texts = None,
    supersedes: Text = None,
    expires: Day = None,
    last_verified: Day = None,
    dry_run: DryRun = False,
) -> "results.Added":
    """Record a lesson in this session's inbox file."""
    return curator.add(
        read_text(Path("-")) if text == "-" else text,
        session=session,
        scope=scope or "project",
        to=to,
        dry_run=dry_run,
        same_as=same_as,
        feedback=feedback,
        confidence=confidence,
        why=why,
        tags=_listed(tag),
        category=category,
        type=type,
        importance=importance,
        pinned=pinned,
        notes=notes,
        evidence=evidence,
        version=version,
        source=source,
        related=_listed(related),
        supersedes=supersedes,
        expires=expires and expires.date(),
        last_verified=last_verified and last_verified.date(),
    )


@command(RECORD, show_lists.used)
def used(
    curator: "Curator", reference: Reference, session: Session = None, dry_run: DryRun = False
) -> "results.Used":
    """Record that a lesson really helped, which keeps it fresh for the team."""
    return curator.used(reference, session=session, dry_run=dry_run)


def _listed(values: list[str] | None) -> list[str]:
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]
