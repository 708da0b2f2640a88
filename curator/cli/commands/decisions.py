"""The commands that record a person's decisions."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Reference, References, command
from curator.cli.report import print_change, print_checks
from curator.cli.review import can_ask, go_ahead
from curator.cli.terminal import say

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Enforcement, Report


@command(print_change, uses_matcher=True)
def confirm(curator: "Curator", patterns: References, dry_run: DryRun = False) -> "Report":
    """Promote patterns, or all of a PATH or PATH#Heading, now; or take a rejection back."""
    return curator.confirm(*patterns, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def reject(curator: "Curator", patterns: References, dry_run: DryRun = False) -> "Report":
    """Keep patterns out of the memory, however often they recur."""
    return curator.reject(*patterns, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def reword(
    curator: "Curator",
    pattern: Reference,
    statement: Annotated[str, typer.Argument(metavar="WORDING", help="The new words, in quotes.")],
    dry_run: DryRun = False,
) -> "Report":
    """Show a pattern in your own words."""
    return curator.reword(pattern, statement, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def pin(
    curator: "Curator",
    patterns: References,
    remove: Annotated[bool, typer.Option("--remove", help="Take the pin off.")] = False,
    dry_run: DryRun = False,
) -> "Report":
    """Make patterns standing rules, which come first in the summary."""
    return curator.pin(*patterns, remove=remove, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def mute(
    curator: "Curator",
    pattern: Reference,
    file: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Only in these files, as in tests/**.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the mute off.")] = False,
    dry_run: DryRun = False,
) -> "Report":
    """Keep a lesson out of recall, where it is not useful. It stays in the memory."""
    return curator.mute(pattern, files=file or (), remove=remove, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def merge(curator: "Curator", patterns: References, dry_run: DryRun = False) -> "Report":
    """Make two or more patterns one."""
    return curator.merge(*patterns, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def split(curator: "Curator", entries: References, dry_run: DryRun = False) -> "Report":
    """Move entries out of a pattern, or keep two patterns apart."""
    return curator.split(*entries, dry_run=dry_run)


@command(print_change, uses_matcher=True)
def resolve(
    curator: "Curator",
    conflict: Annotated[str, typer.Argument(metavar="CONFLICT", help="Its id, or either side.")],
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID=CONTEXT", help="Keep and confirm both; give it once for each side."
        ),
    ] = None,
    deprecate: Annotated[
        str | None, typer.Option(metavar="ID", help="Retire this side, and confirm the other.")
    ] = None,
    reword: Annotated[
        list[str] | None, typer.Option(metavar="ID=WORDING", help="Give a side new words.")
    ] = None,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="It is a false alarm.")] = False,
    dry_run: DryRun = False,
) -> "Report":
    """Settle a conflict for good."""
    return curator.resolve(
        conflict,
        keep=_by_side(keep),
        deprecate=deprecate,
        reword=_by_side(reword),
        dismiss=dismiss,
        dry_run=dry_run,
    )


def _by_side(values: list[str] | None) -> dict[str, str]:
    if not all("=" in value for value in values or ()):
        raise typer.BadParameter("Write the side's id, `=`, and then the text.")
    return dict(value.split("=", 1) for value in values or ())


def print_enforcement(result: "Enforcement") -> None:
    if result.dry_run or not can_ask():  # a person who was asked has just seen them
        print_checks(result.checks)
        say()
    print_change(result)


@command(print_enforcement, uses_matcher=True)
def enforce(
    curator: "Curator",
    lesson: Reference,
    check: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this one of its checks.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to warning.")] = False,
    dry_run: DryRun = False,
    as_json: bool = False,
) -> "Enforcement":
    """Make a lesson's check refuse edits and fail `lint`, once tried on recent commits."""
    if can_ask() and not (dry_run or remove or as_json):
        preview = curator.enforce(lesson, checks=check or (), dry_run=True)
        print_checks(preview.checks)
        if preview.files:
            go_ahead("\nRefuse such code from now on?")
        check = [each.id for each in preview.checks]  # what they saw, whatever comes meanwhile
    return curator.enforce(lesson, checks=check or (), remove=remove, dry_run=dry_run)
