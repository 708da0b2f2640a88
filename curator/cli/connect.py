"""The commands that connect the memory to agents and to GitHub."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli import show_report
from curator.cli.app import CONNECT, DryRun, Timeout, app, command

if TYPE_CHECKING:
    from curator import Curator
    from curator.api import results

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
        typer.Argument(metavar="[AGENT]...", help="Also: claude, cursor, copilot, gemini."),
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
