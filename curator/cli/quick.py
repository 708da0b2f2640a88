"""`curator recall` from a current index, without waiting for typer or the rest to be imported."""

import datetime as dt
import json
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from curator.cli.terminal import heading, say, table
from curator.errors import CuratorError
from curator.recall.index import RecallIndex, open_index
from curator.recall.query import HEADING, note
from curator.store.local import find_root
from curator.text.phrases import counted, printable

if TYPE_CHECKING:
    from curator.recall.query import Lesson
    from curator.results import DiffLesson, RecalledLesson, RecallLog

_TEXT_OPTIONS = ("--task", "--code", "--command", "--error")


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


def index_if_current(root: Path) -> RecallIndex | None:
    index = open_index(root)
    fixed_day = os.environ.get("CURATOR_TODAY")
    with suppress(sqlite3.Error, ValueError):
        today = dt.date.fromisoformat(fixed_day) if fixed_day else dt.date.today()
        if index and index.is_current(str(today)):
            return index
    return None


def current_index(root: Path) -> RecallIndex:
    """Rebuilt first if its files have changed. Of the hooks, only session start waits for that."""
    index = index_if_current(root)
    if index:
        return index
    from curator.memory.context import open_context
    from curator.recall.build import rebuild_index

    return rebuild_index(open_context(root))


def answer_recall(folder: Path | None, arguments: Sequence[str]) -> bool:
    """`curator recall`, from a current index. False leaves it to the full command, unanswered."""
    pass
    from curator.recall.query import query_of
    from curator.recall.select import recall

    options = _options(arguments)
    if not options or set(options) == {"--json"}:
        return False
    start = folder or Path()
    task, code, command, error = (options.get(name, [""])[-1] for name in _TEXT_OPTIONS)
    try:
        root = find_root(start)
        index = index_if_current(root)
        if not index or not index.knows_the_code():
            return False
        moment = query_of(root, start, task, options.get("--file", ()), code, command, error)
        found = recall(index, moment)
    except (CuratorError, OSError, sqlite3.Error, ValueError):
        return False
    try:
        if "--json" in options:
            print(json.dumps([each.as_json() for each in found], indent=2))
        else:
            print_notes([(each.lesson, each.reason) for each in found])
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`; Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return True


def _options(arguments: Sequence[str]) -> dict[str, list[str]] | None:
    """The values of each option, as typer would read them. None if there is anything else."""
    options: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        name, equals, attached = word.partition("=")
        if word == "--json":
            options[word] = []
        elif name in (*_TEXT_OPTIONS, "--file"):
            value = attached if equals else next(words, None)
            if value is None:
                return None
            options.setdefault(name, []).append(value)
        else:
            return None
    return options
