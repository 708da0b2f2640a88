"""Print what recall found. The quick path imports this, so it imports nothing heavy."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator.cli.output.terminal import heading, say, table
from curator.recall.notes import HEADING, note
from curator.text.phrases import counted, printable

if TYPE_CHECKING:
    from curator.recall.moment import Lesson
    from curator.results import DiffLesson, RecalledLesson, RecallLog


def print_notes(found: "Sequence[tuple[Lesson | RecalledLesson, str]]") -> None:
    """Lessons with their reasons, in the words that an agent is told."""
    if found:
        print(printable("\n".join([HEADING, *(note(*each) for each in found)])))
    else:
        _print_nothing_found()


def print_recalled(found: "Sequence[RecalledLesson]") -> None:
    print_notes([(lesson, lesson.reason) for lesson in found])


def print_diff_lessons(found: "Sequence[DiffLesson]") -> None:
    for lesson in found:
        say((f"{' '.join(lesson.file.splitlines())}:{lesson.file_line}", "bold"))
        say("  ", note(lesson, lesson.reason))
    if not found:
        _print_nothing_found()


def print_annotations(found: "Sequence[DiffLesson]") -> None:
    """As workflow commands, which GitHub shows beside the lines of a pull request."""
    for lesson in found:
        place = f"file={_property(lesson.file)},line={lesson.file_line}"
        title = _property(f"Lesson {lesson.id}")
        message = _message(note(lesson, lesson.reason).removeprefix("- "))
        print(f"::notice {place},title={title}::{message}")


def print_log(log: "RecallLog") -> None:
    if not log.tokens_by_session:
        say("No hook has shown a lesson here yet. `curator install hooks` sets them up.")
        return
    for shown in log.shown:
        when = shown.time[:19].replace("T", " ")
        verb = "denied at" if shown.denied else "shown at"
        tokens = counted(shown.tokens, "token")
        say((f"{when}  {shown.agent} {shown.session}  {verb} {shown.moment}, {tokens}", "dim"))
        say("  ", f"{shown.id}  {shown.statement}".strip())
        say(f"  Why: {shown.reason}")
    sessions = counted(len(log.tokens_by_session), "session")
    heading(f"{counted(log.tokens, 'token')} in {sessions}")
    listed = dict.fromkeys(shown.session for shown in log.shown)
    table(([name or "(no session)", f"{log.tokens_by_session[name]:,}"] for name in listed), "  ")


def _print_nothing_found() -> None:
    # An agent's shell passes standard error on too, and silence should cost it nothing.
    if sys.stderr.isatty():
        print("No lesson applies.", file=sys.stderr)


def _message(text: str) -> str:
    """A line break would start a command of its own."""
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")
