"""The typer application, and the options that commands share, declared once."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from curator.cli import terminal
from curator.errors import CuratorError, RefusedError

if TYPE_CHECKING:
    from curator import Curator

R = TypeVar("R")
_MOST_BYTES = 32 << 20
_SHAPING = ("verbose", "review", "full")  # flags that also change how a result is printed
CURATE, RECORD, LOOK, RULE, KEEP, CONNECT = (
    "Curate",
    "Record",
    "Look",
    "Decide",
    "Look after",
    "Connect",
)


class _Panelled(TyperGroup):
    """Lists the commands under their panels. rich would too, in twice the time."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for panel in (CURATE, RECORD, LOOK, RULE, KEEP, CONNECT):
            members = (c for c in self.commands.values() if vars(c)["rich_help_panel"] == panel)
            with formatter.section(panel):
                rows = [(f"{c.name:{width}}", c.get_short_help_str(200)) for c in members]
                formatter.write_dl(rows)


class Untyped(TyperCommand):
    """Lists arguments by name alone. typer would add Python's type, such as `<list[Path]>`."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"argument": [], "option": []}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                kind = parameter.param_type_name
                sections[kind].append((row[0].split()[0] if kind == "argument" else row[0], row[1]))
        for kind, rows in sections.items():
            if rows:
                with formatter.section(f"{kind.title()}s"):
                    formatter.write_dl(rows)


app = typer.Typer(
    name="curator",
    cls=_Panelled,
    rich_markup_mode=None,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and change nothing.")]
NoCommit = Annotated[bool, typer.Option("--no-commit", help="Write the files but do not commit.")]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", min=0, help="Stop matching then; the next run does the rest."),
]
Scope = Annotated[Literal["project", "team", "global"] | None, typer.Option(help="Whose memory.")]
Confidence = Annotated[
    Literal["speculative", "auto", "validated"] | None, typer.Option(help="How far it is trusted.")
]
Session = Annotated[
    str | None, typer.Option(metavar="NAME", help="Default: CURATOR_SESSION, or you and today.")
]
References = Annotated[
    list[str], typer.Argument(metavar="ID|TEXT", help="An id, or a few words in quotes.")
]
Judge = Annotated[
    str | None, typer.Option(metavar="COMMAND", help="An outside judge, such as `claude -p`.")
]
Reference = Annotated[
    str, typer.Argument(metavar="ID|TEXT", help="An id, or a few words in quotes.")
]
Files = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE", help="A file, or a folder of Markdown.")
]
_SHARED = {
    "as_json": Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")],
    "matcher": Annotated[
        Literal["models", "lexical"] | None,
        typer.Option(help="`lexical` needs no model, and joins only near copies."),
    ],
    "models": Annotated[
        Path | None, typer.Option(metavar="DIR", help="Read the models from this folder.")
    ],
}


@app.callback()
def _start(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", metavar="DIR", help="Work as if started in this folder.")
    ] = Path(),
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            is_eager=True,
            callback=lambda asked: _version(asked),
            help="Show the version.",
        ),
    ] = False,
) -> None:
    """Turn the lessons that coding agents jot down into a small, trusted memory in git.

    Start with `curator run --dry-run` in your repository.
    """
    context.obj = folder


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"curator {version('wisdom-curator')}")
        raise typer.Exit


def open_curator(folder: Path, **options: Any) -> "Curator":
    from curator import Curator

    return Curator(folder, warn=terminal.warn, **options)


def read_text(file: Path) -> str:
    """A file's text, or standard input's for `-`."""
    piped = file == Path("-")
    name = "Standard input" if piped else str(file)
    if piped and sys.stdin.isatty():
        raise RefusedError("There is no text. Give it as an argument, or on standard input.")
    try:
        with nullcontext(sys.stdin.buffer) if piped else file.open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise RefusedError(
                f"{name} is larger than {_MOST_BYTES >> 20} MB. Give less at a time."
            )
        return data.decode("utf-8-sig")
    except OSError as error:
        raise RefusedError(f"{name}: {error.strerror}. Check the name.") from error
    except UnicodeDecodeError as error:
        raise RefusedError(f"{name} is not UTF-8. Save it as UTF-8.") from error


def require_extra(extra: str, module: str) -> None:
    if not importlib.util.find_spec(module):
        raise CuratorError(
            f"This needs the `{extra}` extra. Install curator again with `[{extra}]` after its "
            f"path, as in `pip install '.[{extra}]'`."
        )


def command(
    panel: str,
    show: Callable[..., None],
    *,
    matches: bool = False,
    fails: Callable[[Any, dict[str, Any]], bool] = lambda *_: False,
    group: typer.Typer = app,
) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """Register a function from a `Curator` and its own options to a result.

    The result is printed as JSON or by `show`. Commands that may judge entries set `matches`.
    """

    def register(function: Callable[..., R]) -> Callable[..., R]:
        def invoke(context: typer.Context, as_json: bool, **options: Any) -> None:
            chosen = {name: options.pop(name) for name in ("matcher", "models") if matches}
            given = {name: str(value) for name, value in chosen.items() if value}
            verbose = options.get("verbose", False)
            progress = terminal.ProgressLine(verbose)
            try:
                result = function(open_curator(context.obj, progress=progress, **given), **options)
            finally:
                progress.clear()
            if as_json:
                terminal.print_json(result)
            else:
                show(result, **{name: True for name in _SHAPING if options.get(name)})
            if fails(result, options):
                raise typer.Exit(1)

        keyword = inspect.Parameter.KEYWORD_ONLY
        own = [p.replace(kind=keyword) for p in inspect.signature(function).parameters.values()][1:]
        shared = [
            inspect.Parameter(
                name, keyword, annotation=kind, default=False if name == "as_json" else None
            )
            for name, kind in _SHARED.items()
            if matches or name == "as_json"
        ]
        parameters = [
            inspect.Parameter("context", keyword, annotation=typer.Context),
            *own,
            *shared,
        ]
        invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        name = function.__name__.replace("_", "-")
        group.command(name, cls=Untyped, help=function.__doc__, rich_help_panel=panel)(invoke)
        return function

    return register
