"""`curator lint`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli.annotations import Annotation, print_annotations, sarif_log
from curator.cli.app import Json, PlainCommand, app, open_curator
from curator.cli.terminal import print_json, say
from curator.errors import RefusedError
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator.results import LintFinding


@app.command(cls=PlainCommand)
def lint(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="A file or a folder. Default: the whole workspace."),
    ] = None,
    diff: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE", help="Only what a commit, or a range like main...HEAD, adds."
        ),
    ] = None,
    uncommitted: Annotated[
        bool, typer.Option("--uncommitted", help="Only what uncommitted work adds.")
    ] = False,
    form: Annotated[
        Literal["text", "github", "sarif"],
        typer.Option("--format", help="`github` prints annotations for a pull request."),
    ] = "text",
    as_json: Json = False,
) -> None:
    """Find code that repeats a lesson's mistake. Exits 1 if the check is enforced."""
    if as_json and form != "text":
        raise RefusedError("Give --json or --format, not both.")
    findings = open_curator(context.obj).lint(paths or (), diff=diff, uncommitted=uncommitted)
    if as_json or form == "sarif":
        print_json(findings if as_json else sarif_log(findings))
    elif form == "github":
        _print_github(findings)
    else:
        _print_text(findings)
    if any(each.enforced for each in findings):
        raise typer.Exit(1)


def _print_text(findings: Sequence["LintFinding"]) -> None:
    for each in findings:
        path = " ".join(each.relative_path.splitlines())
        label = (f"{each.id} [enforced]", "bold red") if each.enforced else (each.id, "yellow")
        say((path, "bold"), f":{each.line}:{each.column}: ", label, " ", each.statement)
    if not findings:
        say("Found nothing.")
        return
    errors = sum(each.enforced for each in findings)
    say(f"Found {counted(errors, 'error')} and {counted(len(findings) - errors, 'warning')}.")
    say(("If one is wrong, put `curator: ignore` in a comment on its line.", "dim"))


def _print_github(findings: Sequence["LintFinding"]) -> None:
    annotations = (
        Annotation("error" if f.enforced else "warning", f.path, f.line, f.id, f.statement)
        for f in findings
    )
    print_annotations(annotations, "curator lint")
