"""`curator install`, for agents' files, hooks and the nightly workflow, and `uninstall`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.agents import FOLDERS
from curator.agents.loading import RULE_FOLDERS
from curator.cli.app import Agent, Direct, DryRun, RunAs, app, command, completing
from curator.cli.report import print_change
from curator.cli.review import can_ask, go_ahead
from curator.cli.terminal import heading, say
from curator.errors import RefusedError

if TYPE_CHECKING:
    from curator import Curator, results


install = typer.Typer(
    help="Set up agents' files, hooks and the nightly workflow.", no_args_is_help=True
)
app.add_typer(install, name="install")

_WITH_OWN_FILE = ("claude", "cursor", "copilot", "gemini")
Uninstall = Annotated[bool, typer.Option("--uninstall", help="Take it out again.")]


@command(print_change, uses_matcher=True, group=install)
def agents(
    curator: "Curator",
    others: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="AGENT",
            help=f"Also: {', '.join(_WITH_OWN_FILE)}.",
            autocompletion=completing(*_WITH_OWN_FILE),
        ),
    ] = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Keep the summary in a marked region of AGENTS.md."""
    return curator.install_agents(*others or (), uninstall=uninstall, dry_run=dry_run)


@command(print_change, uses_matcher=True, group=install)
def rules(
    curator: "Curator",
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="AGENT",
            help=f"{', '.join(RULE_FOLDERS)}. Default: those that the repository uses.",
            autocompletion=completing(*RULE_FOLDERS),
        ),
    ] = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Keep confirmed lessons that name their files in the agents' own rule files."""
    return curator.install_rules(*names or (), uninstall=uninstall, dry_run=dry_run)


@command(print_change, group=install)
def workflow(
    curator: "Curator",
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="SOURCE", help="Where the runner installs curator from."),
    ] = None,
    direct: Direct = False,
    agent: Agent = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Write the nightly GitHub Actions workflow."""
    return curator.install_workflow(
        source=source, direct=direct, agent=agent, uninstall=uninstall, dry_run=dry_run
    )


@command(print_change, group=install)
def hooks(
    curator: "Curator",
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="HOOK",
            help="git, mcp, claude, codex, copilot, cursor, gemini, opencode. "
            "Default: the first three, and the agents that the repository uses.",
            autocompletion=completing("git", "mcp", *FOLDERS),
        ),
    ] = None,
    run_as: RunAs = None,
    capture_sessions: Annotated[
        bool | None,
        typer.Option(
            "--capture-sessions/--no-capture-sessions",
            help="In this clone, run `capture transcripts` when a session ends.",
        ),
    ] = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Set up git's post-commit hook, and each agent's hooks, MCP server and skill."""
    return curator.install_hooks(
        *names or (),
        command=run_as,
        capture_sessions=capture_sessions,
        uninstall=uninstall,
        dry_run=dry_run,
    )


def print_uninstall(report: "results.UninstallReport") -> None:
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
) -> "results.UninstallReport":
    """Take curator out of this repository, and keep the lessons.

    One commit removes the hooks, MCP servers, skills, regions, rule files and workflow, and gives
    shrunk files their lessons back. It then says what is left.
    """
    if not (yes or dry_run):
        if as_json or not can_ask():
            raise RefusedError(
                "Nobody can be asked here. Give --yes, or --dry-run to see the diff."
            )
        plan = curator.uninstall(dry_run=True)
        for path in plan.files:
            say(f"  {path}")
        if plan.notes:
            go_ahead("Take curator out, changing these?")
    return curator.uninstall(dry_run=dry_run)
