"""The entry point, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError

if TYPE_CHECKING:
    from typer import Typer


def load_app() -> "Typer":
    """The application with every command. A hook does without it, to start quickly."""
    import curator.cli.commands  # noqa: F401
    from curator.cli.app import app

    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A large workspace is a million objects that all stay; looking among them for garbage is waste.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    folder, name, arguments = _split(sys.argv[1:])
    if name == "hook" and not {"-h", "--help"} & set(arguments):
        from curator.cli.hook import run_hook

        return run_hook(folder, arguments)
    if name == "recall":
        from curator.cli.quick import answer_recall

        if answer_recall(folder, arguments):
            return None
    app = load_app()
    from curator.cli.terminal import say

    try:
        app(prog_name="curator")
    except BrokenPipeError:  # as with `| head`; Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CuratorError, OSError) as error:
        say(("error: ", "bold red"), str(error), error=True)
        sys.exit(error.exit_code if isinstance(error, CuratorError) else 1)


def _split(words: list[str]) -> tuple[Path | None, str, list[str]]:
    """`[-C DIR] COMMAND ARGUMENTS`, taken apart without loading typer."""
    folder = None
    if len(words) >= 2 and words[0] == "-C":
        folder, words = Path(words[1]), words[2:]
    return folder, words[0] if words else "", words[1:]
