"""The commands that connect the memory to agents and to GitHub."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli import show_report
from curator.cli.app import (
    CONNECT,
    DryRun,
    Timeout,
    Untyped,
    app,
    command,
    open_curator,
    require_extra,
)
from curator.cli.hook import run_hook

if TYPE_CHECKING:
    from curator import Curator, results

install = typer.Typer(
    help="Set up agents' files, hooks and the nightly workflow.", no_args_is_help=True
)
app.add_typer(install, name="install", rich_help_panel=CONNECT)

Uninstall = Annotated[bool, typer.Option("--uninstall", help="Take it out again.")]
Direct = Annotated[
    bool, typer.Option("--direct", help="Push every run to the default branch, with no review.")
]


@command(CONNECT, show_report.night, matches=True)
def pr(
    curator: "Curator", direct: Direct = False, timeout: Timeout = None, dry_run: DryRun = False
) -> "results.Night":
    """Curate the default branch, and open or update the one pull request."""
    return curator.pr(direct=direct, timeout=timeout, dry_run=dry_run)


@command(CONNECT, show_report.change, matches=True, group=install)
def agents(
    curator: "Curator",
    others: Annotated[
        list[str] | None,
        typer.Argument(metavar="AGENT", help="Also: claude, cursor, copilot, gemini."),
    ] = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Keep the summary in a marked region of AGENTS.md."""
    return curator.install_agents(*others or (), uninstall=uninstall, dry_run=dry_run)


@command(CONNECT, show_report.change, group=install)
def workflow(
    curator: "Curator",
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="SOURCE", help="Where the runner installs curator from."),
    ] = None,
    direct: Direct = False,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Write the nightly GitHub Actions workflow."""
    return curator.install_workflow(
        source=source, direct=direct, uninstall=uninstall, dry_run=dry_run
    )


@command(CONNECT, show_report.change, group=install)
def hooks(
    curator: "Curator",
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="HOOK", help="git, claude, mcp. Default: all."),
    ] = None,
    run_as: Annotated[
        str | None,
        typer.Option("--command", metavar="COMMAND", help="How the hooks start curator."),
    ] = None,
    uninstall: Uninstall = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Set up git's post-commit hook, Claude Code's SessionStart hook and .mcp.json."""
    return curator.install_hooks(*names or (), command=run_as, uninstall=uninstall, dry_run=dry_run)


@app.command(cls=Untyped, rich_help_panel=CONNECT)
def hook(
    context: typer.Context,
    name: Annotated[
        Literal["session-start", "post-commit"],
        typer.Argument(metavar="NAME", help="session-start or post-commit."),
    ],
) -> None:
    """What the installed hooks run. Always exits 0, and loads no model."""
    run_hook(context.obj, [name])


@app.command(rich_help_panel=CONNECT)
def mcp(context: typer.Context) -> None:
    """Serve the memory to an agent over MCP, on standard input and output."""
    require_extra("mcp", "mcp")
    from curator.server.mcp import build_server

    folder = context.obj if context.obj != Path() else os.environ.get("CLAUDE_PROJECT_DIR", ".")
    build_server(open_curator(Path(folder))).run()
