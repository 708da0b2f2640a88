"""`curator recall`. With a current index, cli/main.py answers through cli/quick.py instead."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from curator.cli import quick as output
from curator.cli.app import Json, Limit, PlainCommand, app, open_curator
from curator.cli.terminal import print_json
from curator.errors import RefusedError


@app.command(cls=PlainCommand)
def recall(
    context: typer.Context,
    revisions: Annotated[
        str | None,
        typer.Argument(
            metavar="RANGE",
            help="With --diff: a commit, or a range like main...HEAD. Default: uncommitted work.",
        ),
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="What you are to do.")] = None,
    file: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file that you are to change.")
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="TEXT", help="Code that you write.")] = None,
    command: Annotated[str | None, typer.Option(metavar="TEXT", help="A command to run.")] = None,
    error: Annotated[
        str | None, typer.Option(metavar="TEXT", help="An error that you met.")
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Name the lessons that a change runs into.")
    ] = False,
    github: Annotated[
        bool, typer.Option("--github", help="With --diff: print GitHub annotations.")
    ] = False,
    log: Annotated[
        bool, typer.Option("--log", help="List the last 20 things that hooks showed, and why.")
    ] = False,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """Give the lessons that apply to a task, file, code, command or error; mostly none."""
    has_moment = bool(file) or any(text is not None for text in (task, code, command, error))
    if revisions is not None and not diff:
        raise RefusedError("A range needs --diff. For words, use `curator recall --task TEXT`.")
    if [has_moment, diff, log].count(True) != 1:
        raise RefusedError(
            "Say what you are doing with --task, --file, --code, --command or --error, as in "
            '`curator recall --task "add a webhook"`. Or use --diff or --log on its own.'
        )
    if github and (as_json or not diff):
        raise RefusedError("--github goes with --diff, and without --json.")
    if limit and not log:
        raise RefusedError("--limit goes with --log. Recall gives three lessons at most.")
    curator = open_curator(context.obj)
    show: Callable[[Any], None]
    result: Any
    if log:
        result = curator.recall_log(limit=limit) if limit else curator.recall_log()
        show = output.print_log
    elif diff:
        result = curator.recall_diff(revisions)
        show = output.print_annotations if github else output.print_diff_lessons
    else:
        texts = {"task": task, "code": code, "command": command, "error": error}
        result = curator.recall(files=file or (), **{k: text or "" for k, text in texts.items()})
        show = output.print_recalled
    if as_json:
        show = print_json
    show(result)
