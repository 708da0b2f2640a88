"""`curator add` and `used`: record a lesson, or that one helped."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import (
    ConfidenceOption,
    DryRun,
    Reference,
    ScopeOption,
    Session,
    command,
    read_input,
)
from curator.cli.terminal import say, table
from curator.model import EntryType, Feedback

if TYPE_CHECKING:
    from curator import Curator, results

_DATE = ["%Y-%m-%d"]


def print_added(found: "results.Added") -> None:
    if found.status == "skipped":
        verb = "Already in"
    else:
        verb = "Would add to" if found.dry_run else "Added to"
    scope = "" if found.scope == "project" else f" in the {found.scope} memory"
    say(f"{verb} {found.file}{scope}: ", (found.progress, "bold"), (f"  {found.id}", "dim"))
    if found.card:
        say("Its card: ", (found.card, "dim"))
    for reason in found.dropped:
        say((f"{reason} It was left out: add the lesson again with a narrower one.", "yellow"))
    if found.joins:
        say(f"One more occurrence of {found.joins.id}: ", found.joins.statement)
    if found.opposes:
        say((f"It contradicts {found.opposes.id}: ", "yellow"), found.opposes.statement)
    if found.held:
        say((f"It {found.held}, so it will wait for a person's `confirm`.", "yellow"))
    if found.nearest and not found.joins:
        say("These are on its subject. If one is the same lesson, add yours again with")
        say("--same-as ID; if one says the opposite and is wrong, with --supersedes ID:")
        table((((m.id, "dim"), f"{len(m.sessions)}x", m.statement) for m in found.nearest), "  ")


@command(print_added, uses_matcher=True)
def add(
    curator: "Curator",
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT", help="What to do. Default: standard input.", show_default=False
        ),
    ] = "-",
    session: Session = None,
    same_as: Annotated[
        str | None, typer.Option(metavar="ID", help="A pattern that says this in other words.")
    ] = None,
    feedback: Annotated[
        Feedback | None,
        typer.Option(help="a: used as it was; b: after small changes; c: rejected."),
    ] = None,
    confidence: ConfidenceOption = None,
    scope: ScopeOption = None,
    to: Annotated[
        str, typer.Option(metavar="WHERE", help="session, for its own file, or learnings.md.")
    ] = "session",
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="The reason for it.")] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", "--tags", metavar="TAG", help="Repeat it, or use commas."),
    ] = None,
    category: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its heading in MEMORY.md.")
    ] = None,
    type: Annotated[
        EntryType | None,
        typer.Option(help="Decisions, projects and stack have their own parts of the summary."),
    ] = None,
    importance: Annotated[
        int | None, typer.Option(metavar="1-10", min=1, max=10, help="From 8, it is not archived.")
    ] = None,
    pinned: Annotated[
        bool, typer.Option("--pinned", help="First in the summary, and never archived.")
    ] = False,
    correction: Annotated[
        bool,
        typer.Option("--correction", help="A person said it. It holds from the next session."),
    ] = False,
    files: Annotated[
        list[str] | None,
        typer.Option("--file", "--files", metavar="GLOB", help="Where it applies. Repeatable."),
    ] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option(
            "--command", "--commands", metavar="TEXT", help="A command it is about. Repeatable."
        ),
    ] = None,
    errors: Annotated[
        list[str] | None,
        typer.Option(
            "--error", "--errors", metavar="TEXT", help="An error it explains. Repeatable."
        ),
    ] = None,
    code: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="New code that it bears on, in RE2. Repeatable."),
    ] = None,
    topics: Annotated[
        list[str] | None,
        typer.Option(
            "--topic", "--topics", metavar="WORDS", help="Word beginnings of a task. Repeatable."
        ),
    ] = None,
    wrong: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Code that repeats the mistake. Repeatable."),
    ] = None,
    unless: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Code that excuses --wrong. Repeatable."),
    ] = None,
    rule: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What agents are told, if TEXT is long.")
    ] = None,
    always: Annotated[
        bool, typer.Option("--always", help="A general habit that nothing can signal.")
    ] = False,
    notes: Annotated[
        str | None, typer.Option(metavar="TEXT", help="With feedback b, this becomes a caveat.")
    ] = None,
    evidence: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What showed it, such as a commit.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The version that it holds for.")
    ] = None,
    source: Annotated[str | None, typer.Option(metavar="TEXT", help="Where it came from.")] = None,
    related: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Repeat it, or use commas.")
    ] = None,
    supersedes: Annotated[
        str | None, typer.Option(metavar="ID", help="A lesson that this one replaces.")
    ] = None,
    expires: Annotated[
        dt.datetime | None,
        typer.Option(formats=_DATE, metavar="YYYY-MM-DD", help="The last day that it holds."),
    ] = None,
    last_verified: Annotated[
        dt.datetime | None,
        typer.Option(formats=_DATE, metavar="YYYY-MM-DD", help="When it was last checked."),
    ] = None,
    dry_run: DryRun = False,
) -> "results.Added":
    """Record a lesson in this session's inbox file."""
    return curator.add(
        read_input(Path("-")) if text == "-" else text,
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
        correction=correction,
        files=files or (),
        commands=commands or (),
        errors=errors or (),
        code=code or (),
        topics=[topic.replace(",", " ").split() for topic in topics or ()],
        wrong=wrong or (),
        unless=unless or (),
        rule=rule,
        always=always,
        notes=notes,
        evidence=evidence,
        version=version,
        source=source,
        related=_listed(related),
        supersedes=supersedes,
        expires=expires.date() if expires else None,
        last_verified=last_verified.date() if last_verified else None,
    )


def _listed(values: list[str] | None) -> list[str]:
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def print_used(found: "results.Used") -> None:
    verb = "Would record" if found.dry_run else "Recorded"
    say(f"{verb if found.new else 'Already recorded'} in {found.file}: ", found.statement)


@command(print_used)
def used(
    curator: "Curator", reference: Reference, session: Session = None, dry_run: DryRun = False
) -> "results.Used":
    """Record that a lesson really helped, which keeps it fresh for the team."""
    return curator.used(reference, session=session, dry_run=dry_run)
