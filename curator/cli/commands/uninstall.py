"""`curator uninstall`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, command
from curator.cli.report import print_change
from curator.cli.terminal import heading, say
from curator.errors import RefusedError

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import UninstallReport


def print_uninstall(report: "UninstallReport") -> None:
    print_change(report)
    if report.commit:
        say("`curator undo` or `git revert` takes that commit back.")
    heading("What would be left" if report.dry_run else "What is left, and how to delete it")
    for each in report.left:
        say(f"  {each.what}:")
        say((f"    {each.command or ', '.join(each.paths)}", "dim"))
    say("  The program, and the Claude Code plugin if you have it:")
    say(("    uv tool uninstall wisdom-curator; claude plugin uninstall curator@curator", "dim"))


@command(print_uninstall)
def uninstall(
    curator: "Curator",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: DryRun = False,
    as_json: bool = False,
) -> "UninstallReport":
    """Take curator out of this repository, and keep the lessons.

    One commit removes the hooks, MCP servers, skills, regions, rule files and workflow, and gives
    shrunk files their lessons back. It then says what is left.
    """
    if not (yes or dry_run):
        if as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise RefusedError(
                "Nobody can be asked here. Give --yes, or --dry-run to see the diff."
            )
        plan = curator.uninstall(dry_run=True)
        for path in plan.files:
            say(f"  {path}")
        if plan.notes and not typer.confirm("Take curator out, changing these?", default=False):
            say("Nothing was changed.")
            raise typer.Exit(1)
    return curator.uninstall(dry_run=dry_run)
