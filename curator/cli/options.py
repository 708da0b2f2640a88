"""The options and arguments that several commands take, each declared once."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from curator.choices import Confidence, Scope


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
