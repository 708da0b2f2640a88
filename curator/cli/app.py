"""The typer application, the decorator that makes a function a command, and shared options."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from curator.cli import terminal
from curator.cli.progress import ProgressLine, if_stopped
from curator.errors import CuratorError, RefusedError
from curator.model import Confidence, Scope

if TYPE_CHECKING:
    from curator import Curator

R = TypeVar("R")
_MOST_BYTES = 32 << 20
_PRINTING_FLAGS = ("verbose", "review", "full")  # flags that also change how a result is printed
# --help explains the first and only names the others. The reference follows the same order.
EVERYDAY = (
    "init recall add search run refine lint pending confirm reject health undo shrink uninstall"
)
OTHERS = {
    "Record": "used capture compress",
    "Look up": "show patterns entries history",
    "Decide": "reword pin mute enforce merge split resolve",
    "Archive": "archive archived archive-candidates restore recover",
    "Look after": "check scrub defrag",
    "Connect": "install serve pr mcp hook",
}


def completing(*choices: str) -> Callable[[], list[str]]:
    """Shell completion for a value that the API checks. typer keeps those that fit the word."""
    return lambda: list(choices)


DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and change nothing.")]
NoCommit = Annotated[bool, typer.Option("--no-commit", help="Write the files but do not commit.")]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", min=0, help="Stop matching then; the next run does the rest."),
]
ScopeOption = Annotated[Scope | None, typer.Option(help="Whose memory.")]
ConfidenceOption = Annotated[Confidence | None, typer.Option(help="How far it is trusted.")]
Session = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Default: CURATOR_SESSION, the agent's own, or you and today."
    ),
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
Limit = Annotated[
    int | None, typer.Option("--limit", "-n", metavar="N", min=1, help="Show only so many.")
]
RunAs = Annotated[
    str | None, typer.Option("--command", metavar="COMMAND", help="How the hooks start curator.")
]
Agent = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The agent that writes cards: claude, codex, gemini, copilot or opencode.",
        autocompletion=completing("claude", "codex", "gemini", "copilot", "opencode"),
    ),
]
Direct = Annotated[
    bool, typer.Option("--direct", help="Push every run to the default branch, with no review.")
]

# The `command` decorator adds these.
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Matcher = Annotated[
    Literal["models", "multilingual", "lexical"] | None,
    typer.Option(
        help="`multilingual` reads other languages than English too. "
        "`lexical` needs no model, and joins only near copies."
    ),
]
Models = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Read the models from this folder.")
]


class _Overview(TyperGroup):
    """The help of `curator` itself. rich would take twice the time."""

    def list_commands(self, ctx: Any) -> list[str]:
        return " ".join([EVERYDAY, *OTHERS.values()]).split()

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """The commands come before the options, so that they are on the first screen."""
        everyday = [(n, self.commands[n].get_short_help_str(200)) for n in EVERYDAY.split()]
        with formatter.section("Commands"):
            formatter.write_dl(everyday)
        with formatter.section("Other commands, each explained by `curator COMMAND --help`"):
            formatter.write_dl([(topic, n.replace(" ", ", ")) for topic, n in OTHERS.items()])
        _format_parameters(self, ctx, formatter)


class PlainCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        _format_parameters(self, ctx, formatter)


def _format_parameters(command: TyperCommand | TyperGroup, ctx: Any, formatter: Any) -> None:
    """Lists arguments by name alone. typer would add Python's type, such as `<list[Path]>`."""
    sections: dict[str, list[tuple[str, str]]] = {"argument": [], "option": []}
    for parameter in command.get_params(ctx):
        row = parameter.get_help_record(ctx)
        if row:
            usage, meaning = row
            kind = parameter.param_type_name
            sections[kind].append((usage.split()[0] if kind == "argument" else usage, meaning))
    for kind, rows in sections.items():
        if rows:
            with formatter.section(f"{kind.title()}s"):
                formatter.write_dl(rows)


app = typer.Typer(
    name="curator",
    cls=_Overview,
    rich_markup_mode=None,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(context: typer.Context, asked: bool) -> None:
    if asked and not context.resilient_parsing:  # as when a shell asks for completions
        from importlib.metadata import version

        print(f"curator {version('wisdom-curator')}")
        raise typer.Exit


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
            callback=_print_version,
            help="Show the version.",
        ),
    ] = False,
) -> None:
    """Give coding agents the lesson that applies, from a small, trusted memory in git.

    Start with `curator init` in your repository. CURATOR_HOOKS=off silences every hook.
    """
    context.obj = folder


def open_curator(folder: Path, **options: Any) -> "Curator":
    from curator import Curator

    return Curator(folder, warn=terminal.warn, **options)


def read_input(file: Path) -> str:
    """A file's text, or standard input's for `-`."""
    from curator.store import files

    if file != Path("-"):
        return files.read_text(file, _MOST_BYTES)
    if sys.stdin.isatty():
        raise RefusedError("There is no text. Give it as an argument, or on standard input.")
    data = files.read_stream("Standard input", sys.stdin.buffer, _MOST_BYTES)
    return files.decode("Standard input", data).removeprefix("\ufeff")


def require_extra(extra: str, module: str) -> None:
    if not importlib.util.find_spec(module):
        raise CuratorError(
            f"This needs the `{extra}` extra. Install curator again with `[{extra}]` after its "
            f"path, as in `pip install '.[{extra}]'`."
        )


def command(
    show: Callable[..., None],
    *,
    uses_matcher: bool = False,
    fails: Callable[[Any, dict[str, Any]], bool] = lambda *_: False,
    group: typer.Typer = app,
) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """Register a function from a `Curator` and its own options to a result.

    The result is printed by `show`, or as JSON. `uses_matcher` adds `--matcher` and `--models`.
    A function that must know of `--json` declares `as_json` itself.
    `fails` is given the result and the options, and says whether to exit 1.
    """

    def register(function: Callable[..., R]) -> Callable[..., R]:
        takes_json = "as_json" in inspect.signature(function).parameters

        def invoke(
            context: typer.Context,
            as_json: bool,
            matcher: str | None = None,
            models: Path | None = None,
            **options: Any,
        ) -> None:
            progress = ProgressLine(options.get("verbose", False), if_stopped(options))
            try:
                curator = open_curator(
                    context.obj, progress=progress, matcher=matcher, models=models
                )
                result = function(curator, **options, **{"as_json": as_json} if takes_json else {})
            finally:
                progress.clear()
            if as_json:
                terminal.print_json(result)
            else:
                show(result, **{name: True for name in _PRINTING_FLAGS if options.get(name)})
            if fails(result, options):
                raise typer.Exit(1)

        # typer reads a command's options from its signature, so `invoke` is given one.
        parameters = _parameters(function, uses_matcher)
        invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        name = function.__name__.replace("_", "-")
        group.command(name, cls=PlainCommand, help=function.__doc__)(invoke)
        return function

    return register


def _parameters(function: Callable[..., object], uses_matcher: bool) -> list[Parameter]:
    """typer's context in place of the `Curator`, the function's own options, the shared ones."""
    keyword = Parameter.KEYWORD_ONLY
    _curator, *own = inspect.signature(function).parameters.values()
    parameters = [
        Parameter("context", keyword, annotation=typer.Context),
        *(parameter.replace(kind=keyword) for parameter in own if parameter.name != "as_json"),
        Parameter("as_json", keyword, annotation=Json, default=False),
    ]
    if uses_matcher:
        parameters.append(Parameter("matcher", keyword, annotation=Matcher, default=None))
        parameters.append(Parameter("models", keyword, annotation=Models, default=None))
    return parameters
