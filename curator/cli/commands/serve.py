"""`curator serve`, `mcp` and `hook`: the ways in for browsers and agents."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from curator.agents.events import Kind
from curator.cli.app import PlainCommand, app, open_curator, require_extra
from curator.errors import CuratorError


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="0 takes any free one.")
    ] = 8765,
) -> None:
    """Serve the dashboard and the HTTP API on 127.0.0.1."""
    require_extra("serve", "fastapi")
    import secrets
    import socket

    import uvicorn

    from curator.server.http import build_app

    curator, token = open_curator(context.obj), secrets.token_urlsafe(24)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise CuratorError(f"Port {port} is not free. Choose another with --port.") from error
    port = listener.getsockname()[1]
    config = uvicorn.Config(build_app(curator, port, token), log_level="warning")
    print(f"Dashboard: http://127.0.0.1:{port}/#token={token}\nToken: {token}", flush=True)
    uvicorn.Server(config).run([listener])


@app.command()
def mcp(context: typer.Context) -> None:
    """Serve the memory to an agent over MCP, on standard input and output."""
    require_extra("mcp", "mcp")
    from curator.agents import project_folder
    from curator.cli.plugin import has_memory
    from curator.server.mcp import build_server

    folder = context.obj if context.obj != Path() else project_folder()
    curator = open_curator(folder)
    build_server(curator, invites=has_memory(curator.root) is not False).run()


@app.command(cls=PlainCommand)
def hook(
    context: typer.Context,
    name: Annotated[
        Literal[Kind, "post-commit"],
        typer.Argument(metavar="NAME", help="The event, such as session-start or post-commit."),
    ],
    agent: Annotated[
        str | None,
        typer.Option(
            "--agent",
            metavar="AGENT",
            help="Whose event is on standard input. Only post-commit needs none.",
        ),
    ] = None,
    run_as: Annotated[
        str,
        typer.Option(
            "--command", metavar="COMMAND", help="How the agent is told to start curator."
        ),
    ] = "curator",
    plugin: Annotated[
        bool,
        typer.Option(
            "--plugin", help="Stay silent in a repository that has its own hooks, or no lessons."
        ),
    ] = False,
) -> None:
    """What the installed hooks run. Always exits 0, and loads no model."""
    from curator.cli.hook import run_hook

    run_hook(context.obj, name, agent or "", run_as, plugin)
