"""The entry point, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError

if TYPE_CHECKING:
    from typer import Typer

# In the order of their panels in --help.
_COMMANDS = (
    "curate",
    "record",
    "capture",
    "compress",
    "look",
    "decide",
    "keep",
    "connect",
    "serve",
)


def load_app() -> "Typer":
    for module in _COMMANDS:
        import_module(f"curator.cli.{module}")
    from curator.cli.app import app

    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    folder = Path(sys.argv[2]) if sys.argv[1:2] == ["-C"] and sys.argv[2:] else None
    name, *arguments = sys.argv[3 if folder else 1 :] or [""]
    if name == "hook" and not {"-h", "--help"} & set(arguments):
        from curator.cli.hook import run_hook

        return run_hook(folder, arguments)
    # A large workspace is a million objects that all stay; looking among them for garbage is waste.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    app = load_app()
    from curator.cli.terminal import say

    try:
        app(prog_name="curator")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CuratorError, OSError) as error:
        say(("error: ", "bold red"), str(error), error=True)
        sys.exit(error.exit_code if isinstance(error, CuratorError) else 1)
