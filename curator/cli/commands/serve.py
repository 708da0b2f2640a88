"""`curator serve`: the HTTP API and the dashboard."""

from typing import Annotated

import typer

from curator.cli.app import app, open_curator, require_extra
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
