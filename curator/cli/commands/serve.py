"""`curator serve`, `mcp` and `hook`: the ways in for browsers and agents."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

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
    from curator.server.mcp import build_server

    folder = context.obj if context.obj != Path() else os.environ.get("CLAUDE_PROJECT_DIR", ".")
    build_server(open_curator(Path(folder))).run()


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
