"""`curator recall`. With a current index, cli/main.py answers through cli/quick.py instead."""

from typing import Annotated

import typer

from curator.cli.app import PlainCommand, app, open_curator
from curator.cli.options import Json
from curator.cli.output import recall as output
from curator.cli.output.terminal import print_json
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
    as_json: Json = False,
) -> None:
    """Give the lessons that apply to a task, file, code, command or error; mostly none."""
    has_moment = bool(file) or any(text is not None for text in (task, code, command, error))
    if revisions is not None and not diff:
        raise RefusedError("A range needs --diff. For words, use `curator recall --task TEXT`.")
    if [has_moment, diff].count(True) != 1:
        raise RefusedError(
            "Say what you are doing with --task, --file, --code, --command or --error, as in "
            '`curator recall --task "add a webhook"`. Or use --diff on its own.'
        )
    if github and (as_json or not diff):
        raise RefusedError("--github goes with --diff, and without --json.")
    curator = open_curator(context.obj)
    if diff:
        show = output.print_annotations if github else output.print_diff_lessons
        (print_json if as_json else show)(curator.recall_diff(revisions))
        return
    found = curator.recall(
        task=task or "", files=file or (), code=code or "", command=command or "", error=error or ""
    )
    if as_json:
        print_json(found)
    else:
        output.print_notes([(lesson, lesson.reason) for lesson in found])
