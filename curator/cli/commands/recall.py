"""`curator recall`. With a current index, cli/main.py answers through cli/quick.py instead."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command as register
from curator.cli.output.recall import print_recalled

if TYPE_CHECKING:
    from curator import Curator, results


@register(print_recalled)
def recall(
    curator: "Curator",
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="What you are to do.")] = None,
    file: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file that you are to change.")
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="TEXT", help="Code that you write.")] = None,
    command: Annotated[str | None, typer.Option(metavar="TEXT", help="A command to run.")] = None,
    error: Annotated[
        str | None, typer.Option(metavar="TEXT", help="An error that you met.")
    ] = None,
) -> "list[results.RecalledLesson]":
    """Give the lessons that apply to a task, file, code, command or error; mostly none."""
    return curator.recall(
        task=task or "", files=file or (), code=code or "", command=command or "", error=error or ""
    )
