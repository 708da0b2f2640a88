"""`curator init`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from curator.agents import FOLDERS
from curator.cli.app import command
from curator.cli.options import DryRun, NoCommit, RunAs, completing
from curator.cli.output.init import print_init, print_plan, print_result
from curator.cli.output.terminal import say
from curator.errors import RefusedError

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import InitReport


@command(print_init)
def init(
    curator: "Curator",
    agent: Annotated[
        list[str] | None,
        typer.Option(
            "--agent",
            metavar="AGENT",
            help=f"{', '.join(FOLDERS)}. Repeatable. "
            "Default: those that the repository uses, or else claude.",
            autocompletion=completing(*FOLDERS),
        ),
    ] = None,
    no_agents: Annotated[
        bool, typer.Option("--no-agents", help="Only find the lessons and create the inbox.")
    ] = False,
    run_as: RunAs = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: DryRun = False,
    no_commit: NoCommit = False,
    as_json: bool = False,
) -> "InitReport":
    """Set this repository up, so that agents recall its lessons.

    It creates the inbox, and each agent's hooks, MCP server and skill, in one commit.
    On a terminal it lists the files and asks first.
    """
    if no_agents and (agent or run_as):
        raise RefusedError("--no-agents cannot go with --agent or --command. Leave one out.")
    agents = not no_agents and (agent or True)
    set_up = partial(curator.init, commit=not no_commit, agents=agents, command=run_as)
    if yes or no_agents or dry_run or as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return set_up(dry_run=dry_run)
    plan = set_up(dry_run=True)
    if not plan.setup:
        return set_up()
    print_plan(plan)
    say()
    if not typer.confirm("Go ahead?", default=True):
        say("Nothing was changed.")
        raise typer.Exit(1)
    print_result(set_up(), said=plan.alerts)
    raise typer.Exit
