"""Write to the terminal. Users' text is never read as markup or as control codes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from curator.recall.query import HEADING, Lesson, note
from curator.text.phrases import printable

if TYPE_CHECKING:
    from curator.results import RecalledLesson

Piece = str | tuple[str, str]  # text, or text and its style


_STYLES = {
    "confirmed": "green",
    "healthy": "green",
    "success": "green",
    "contested": "yellow",
    "warning": "yellow",
    "partial": "yellow",
    "flagged": "red",
    "critical": "red",
    "failed": "red",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
# Incidents and archived entries are long, and the report has listed them already.
_LONG_FILE = (
    r"^--- .*\n\+\+\+ b/((?:memory/curator/incidents|archive)/.*)\n"
    r"(?:(?!--- .*\n\+\+\+ )[-+@ ].*\n)*"
)


def status(name: str) -> tuple[str, str]:
    return name, _STYLES.get(name, "")


def _parts(piece: Piece) -> tuple[str, str]:
    text, style = (piece, "") if isinstance(piece, str) else piece
    return printable(text), style


def say(*pieces: Piece, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    if stream.isatty():
        from rich.console import Console
        from rich.text import Text

        # No hard wrapping, so that a command can be copied whole.
        text = Text.assemble(*map(_parts, pieces))
        Console(stderr=error, highlight=False).print(text, soft_wrap=True)
    else:
        print("".join(_parts(piece)[0] for piece in pieces), file=stream)


def heading(title: str) -> None:
    say()
    say((title, "bold"))


def table(rows: Iterable[Sequence[Piece]], indent: str = "") -> None:
    """Aligned columns; the last may be of any length."""
    from rich.cells import cell_len

    listed = list(rows)
    widths = [max(cell_len(_parts(c)[0]) for c in column) for column in zip(*listed, strict=True)]
    for *cells, last in listed:
        padded: list[Piece] = []
        for cell, width in zip(cells, widths, strict=False):
            padded += [cell, " " * (width + 2 - cell_len(_parts(cell)[0]))]
        say(indent, *padded, last)


def warn(message: str) -> None:
    say(("warning: ", "yellow"), message, error=True)


def print_json(result: object) -> None:
    import msgspec

    print(json.dumps(msgspec.to_builtins(result), indent=2))


def print_notes(found: Sequence[tuple["Lesson | RecalledLesson", str]]) -> None:
    """Lessons with their reasons, in the words that an agent is told."""
    if found:
        print(printable("\n".join([HEADING, *(note(*each) for each in found)])))
    elif sys.stderr.isatty():  # an agent's shell passes it on too, and silence should cost nothing
        print("No lesson applies.", file=sys.stderr)


def print_diff(text: str, brief: bool) -> None:
    if brief:
        text = re.sub(_LONG_FILE, r"File \1 would be written\n", text, flags=re.MULTILINE)
    for line in text.rstrip("\n").split("\n"):
        say((line.rstrip("\r"), _DIFF_STYLES.get(line[:1], "")))
