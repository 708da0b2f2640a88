"""Print workflow commands, which GitHub shows beside the lines of a pull request."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from curator.text.phrases import printable

_MOST = 10  # GitHub drops the rest of a step's without a word


class Annotation(NamedTuple):
    level: Literal["error", "warning", "notice"]
    path: str
    line: int
    lesson: str  # its id
    message: str


def print_annotations(annotations: Iterable[Annotation], command: str) -> None:
    """Errors first, then each lesson once before any comes twice. `command` lists them all."""
    turns: Counter[str] = Counter()

    def rank(each: Annotation) -> tuple[bool, int]:
        turns[each.lesson] += 1
        return each.level != "error", turns[each.lesson]

    ranked = sorted(annotations, key=rank)
    for level, path, line, lesson, message in ranked[:_MOST]:
        title = _property(f"Lesson {lesson}")
        print(f"::{level} file={_property(path)},line={line},title={title}::{_message(message)}")
    if len(ranked) > _MOST:
        print(f"And {len(ranked) - _MOST:,} more, which GitHub would not show. Run `{command}`.")


def _message(text: str) -> str:
    """A line break would start a command of its own."""
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")
