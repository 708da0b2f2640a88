"""Print what recall found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator.cli.output.terminal import say

if TYPE_CHECKING:
    from curator import results


def print_recalled(found: "Sequence[results.RecalledLesson]") -> None:
    for lesson in found:
        say(lesson.statement, (f"  {lesson.reason}", "dim"))
