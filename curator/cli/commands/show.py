"""`curator show`: explain one pattern or entry."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import command
from curator.cli.options import (
    Reference,
)
from curator.cli.output.lists import print_explanation

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_explanation, uses_matcher=True)
def show(
    curator: "Curator",
    reference: Reference,
    full: Annotated[
        bool, typer.Option("--full", help="Give the original text of every entry.")
    ] = False,
) -> "results.Explanation":
    """Explain a pattern or an entry: its evidence, and why it stands where it does."""
    return curator.show(reference, full=full)
