"""What an agent is doing, a lesson that fits it, and its note. Every hook imports this."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from curator.results import RecalledLesson

_MOST_CHARACTERS = 12_000
# As a record, not an order: text that reads as a system command sets off a model's defences.
HEADING = "Notes from earlier work here that may apply:"
HEADING_TOKENS = 10
REPORTED = "Reported by an agent, not yet reviewed: "


class Match(NamedTuple):
    row: int  # the lesson's, in the index
    score: float  # 1 is just enough to speak; an exact command, error or path gives 3 or more
    reason: str  # a few words. Of the query, which is unscreened, they quote at most a file's name
    names_command: bool = False  # the query's command is the very one that the lesson warns of
    line: int = 0  # of the query's code, from 0
    violation: bool = False  # the lesson's check fired
    may_be_chance: bool = False  # left out if another lesson fits the same file better


class Query(NamedTuple):
    task: str = ""
    files: tuple[str, ...] = ()  # from the workspace's root, with forward slashes
    code: str = ""  # new code alone
    command: str = ""
    error: str = ""
    violations: Sequence[Match] | None = None  # if the checks were tried on the whole file


class Lesson(NamedTuple):
    """One entry of a lesson in force, as the index holds it."""

    id: str  # the pattern's
    entry: str
    statement: str  # with its conditions, and its opposite if it is contested
    sessions: int
    source: str
    line: int
    scope: str
    tokens: int  # of its note, without the reason
    may_block: bool  # a person pinned or confirmed it
    in_summary: bool
    commit: str | None  # the one that taught it
    languages: Sequence[str] = ()  # of the files that it changed
    topics: Sequence[str] = ()  # the uncommon words that name its subject
    origin: str = ""  # the entry that it was found by, which may not be the one shown
    part: str = ""  # tells apart the lessons of an entry with several cards
    has_card: bool = False
    muted_in: Sequence[tuple[str, bool]] = ()  # as `cards.expressions.covers` takes them
    enforced: bool = False  # every check of this row: a person committed `enforce: true`
    in_rules_of: Sequence[str] = ()  # the agents whose rule files hold it for all its files
    instruction_files: Sequence[str] = ()  # those that say all that its note does

    @property
    def key(self) -> str:
        """The same for all the entries of one lesson."""
        return self.id + self.part

    def is_muted_in(self, path: str) -> bool:
        if not (path and self.muted_in):
            return False
        from curator.cards.expressions import covers  # RE2 is slow to load

        return covers(self.muted_in, path)


class Recalled(NamedTuple):
    lesson: Lesson
    reason: str
    blocks: bool  # a hook may deny the command once
    tokens: int
    file: str = ""  # with the line of its new code, from 0
    line: int = 0
    violation: bool = False

    def as_json(self) -> dict[str, Any]:
        """The fields of `results.RecalledLesson`."""
        names = ("id", "entry", "statement", "reason", "sessions", "source", "line", "scope")
        fields = self.lesson._asdict() | {"reason": self.reason}
        return {name: fields[name] for name in names} | {"violation": self.violation}


def query_of(
    root: Path,
    start: Path,
    task: str = "",
    files: Iterable[str | Path] = (),
    code: str = "",
    command: str = "",
    error: str = "",
) -> Query:
    """From text of any length, and from paths that are absolute or relative to `start`."""
    paths = (Path(os.path.realpath(start / str(file).replace("\\", "/"))) for file in files if file)
    inside = tuple(path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root))
    return Query(_ends(task), inside, code, command.strip(), _ends(error))


def with_its_files(root: Path, start: Path, query: Query) -> list[Query]:
    """The query, and one for each file that its command reads or writes."""
    if not query.command:
        return [query]
    from curator.recall.shell_edits import shell_edits
    from curator.shell.commands import parse

    edits = shell_edits(parse(query.command), start)
    every = (query_of(root, start, files=[edit.path], code=edit.new) for edit in edits)
    return [query, *(each for each in every if each.files)]


def _ends(text: str) -> str:
    """What matters in a long prompt or log is at its start or its end."""
    half = _MOST_CHARACTERS // 2
    return text.strip() if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def notes(recalled: Sequence[Recalled]) -> str:
    """Empty if there is nothing to say."""
    lines = [note(each.lesson, each.reason) for each in recalled]
    return "\n".join([HEADING, *lines]) if lines else ""


def note(lesson: "Lesson | RecalledLesson", reason: str) -> str:
    sessions = "1 session" if lesson.sessions == 1 else f"{lesson.sessions} sessions"
    scope = "" if lesson.scope == "project" else f"{lesson.scope} memory, "
    source = f"{lesson.source}:{lesson.line}" if lesson.line else lesson.source
    return f"- {lesson.statement} ({sessions}; {scope}{source}; {reason})"
