"""The words in which an agent is given lessons."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator.recall.moment import Lesson, Recalled

if TYPE_CHECKING:
    from curator.results import RecalledLesson

# As a fact, not an order: text that reads as a system command sets off a model's defences.
HEADING = "Notes from earlier work here that may apply:"
HEADING_TOKENS = 10
REPORTED = "Reported by an agent, not yet reviewed: "


def notes(recalled: Sequence[Recalled]) -> str:
    """Empty if there is nothing to say."""
    lines = [note(each.lesson, each.reason) for each in recalled]
    return "\n".join([HEADING, *lines]) if lines else ""


def note(lesson: "Lesson | RecalledLesson", reason: str) -> str:
    sessions = "1 session" if lesson.sessions == 1 else f"{lesson.sessions} sessions"
    scope = "" if lesson.scope == "project" else f"{lesson.scope} memory, "
    source = f"{lesson.source}:{lesson.line}" if lesson.line else lesson.source
    return f"- {lesson.statement} ({sessions}; {scope}{source}; {reason})"
