"""`curator hook`, declared for --help and the reference. cli/main.py takes a quicker way in."""

from typing import Annotated, Literal

import typer

from curator.cli.app import PlainCommand, app


@app.command(cls=PlainCommand)
def hook(
    context: typer.Context,
    name: Annotated[
        Literal[
            "session-start",
            "post-commit",
            "subagent-start",
            "prompt",
            "before-tool",
            "after-tool",
            "tool-failed",
            "compact",
            "session-end",
        ],
        typer.Argument(metavar="NAME", help="The event, such as session-start or post-commit."),
    ],
    agent: Annotated[
        str | None,
        typer.Option(
            "--agent", metavar="AGENT", help="The agent whose event is on standard input."
        ),
    ] = None,
    run_as: Annotated[
        str,
        typer.Option(
            "--command", metavar="COMMAND", help="How the agent is told to start curator."
        ),
    ] = "curator",
    as_json: Annotated[
        bool, typer.Option("--json", help="Answer session-start in Claude Code's JSON form.")
    ] = False,
) -> None:
    """What the installed hooks run. Always exits 0, and loads no model."""
    from curator.cli.hook import run_hook

    arguments = [name, "--command", run_as]
    if agent:
        arguments += ["--agent", agent]
    run_hook(context.obj, [*arguments, "--json"] if as_json else arguments)
