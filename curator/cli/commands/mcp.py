"""`curator mcp`: serve the memory to an agent."""

import os
from pathlib import Path

import typer

from curator.cli.app import app, open_curator, require_extra


@app.command()
def mcp(context: typer.Context) -> None:
    """Serve the memory to an agent over MCP, on standard input and output."""
    require_extra("mcp", "mcp")
    from curator.server.mcp import build_server

    folder = context.obj if context.obj != Path() else os.environ.get("CLAUDE_PROJECT_DIR", ".")
    build_server(open_curator(Path(folder))).run()
