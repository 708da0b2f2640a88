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

_FLAGS = ("--json", "--plugin", "-h", "--help")  # of `hook` and `recall`; the rest take a value


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe its legacy code page. A terminal knows what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # A large workspace is a million objects that all stay; looking among them for garbage is waste.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    try:
        if not _answer_quickly(sys.argv[1:]):
            load_app()(prog_name="curator")
    except BrokenPipeError:  # as with `| head`; Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CuratorError, OSError) as error:
        from curator.cli.terminal import say

        say(("error: ", "bold red"), str(error), error=True)
        sys.exit(error.exit_code if isinstance(error, CuratorError) else 1)


def _answer_quickly(arguments: list[str]) -> bool:
    """`hook` and `recall` do without typer: it is slow to load, and its exit 2 blocks an agent."""
    folder = None
    if len(arguments) > 1 and arguments[0] == "-C":
        folder, arguments = Path(arguments[1]), arguments[2:]
    words, options = _parse(arguments[1:])
    if options.keys() & {"-h", "--help"}:
        return False
    if arguments[:1] == ["hook"]:
        from curator.cli.hook import run_hook

        agent, command = options.get("--agent", [""]), options.get("--command", ["curator"])
        run_hook(folder, words[0] if words else "", agent[-1], command[-1], "--plugin" in options)
        return True
    if arguments[:1] == ["recall"] and not words:
        from curator.cli.quick import answer_recall

        return answer_recall(folder or Path(), options)
    return False


def _parse(arguments: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Each option's values, as typer would read them, and the words that are left over."""
    words: list[str] = []
    options: dict[str, list[str]] = {}
    rest = iter(arguments)
    for word in rest:
        name, equals, attached = word.partition("=")
        takes_value = name.startswith("--") and name not in _FLAGS
        if word in _FLAGS:
            options[word] = []
        elif takes_value and (value := attached if equals else next(rest, None)) is not None:
            options.setdefault(name, []).append(value)
        else:
            words.append(word)
    return words, options


def load_app() -> "Typer":
    """The application with every command. Importing a module registers its commands."""
    import pkgutil
    from importlib import import_module

    from curator.cli import commands
    from curator.cli.app import app

    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    return app
