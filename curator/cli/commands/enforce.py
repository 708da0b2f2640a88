"""`curator enforce`, and how a lesson's checks are printed."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Reference, command
from curator.cli.report import first_few, print_change
from curator.cli.terminal import heading, say
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import CheckInfo, Enforcement


def print_checks(checks: Sequence["CheckInfo"]) -> None:
    for check in checks:
        heading(f"Check {check.id}, {'enforced' if check.enforced else 'which only warns'}")
        say("  ", check.rule)
        say((f"  {check.card}", "dim"))
        for key, items in (
            ("wrong", check.wrong),
            ("unless", check.unless),
            ("files", check.files),
        ):
            for item in items:
                say((f"  {key}: ", "dim"), item)
        say("  ", (check.proof, "green" if check.proved else "yellow"))
        before, after = (
            f"{each.fired} of {counted(each.commits, 'commit')}"
            for each in (check.before, check.after)
        )
        say(f"  The mistake came in {before} before the lesson, and {after} since.")
        for found in first_few(check.mistakes, verbose=False):
            say((f"    {found.commit[:7]} {found.path}: ", "dim"), found.code)


def _is_asked() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def print_enforcement(result: "Enforcement") -> None:
    if result.dry_run or not _is_asked():  # a person who was asked has just seen them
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
    if _is_asked() and not (dry_run or remove or as_json):
        preview = curator.enforce(lesson, checks=check or (), dry_run=True)
        print_checks(preview.checks)
        if preview.files:
            typer.confirm("\nRefuse such code from now on?", abort=True)
        check = [each.id for each in preview.checks]  # what they saw, whatever comes meanwhile
    return curator.enforce(lesson, checks=check or (), remove=remove, dry_run=dry_run)
