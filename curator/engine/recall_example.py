"""Find one moment at which recall speaks, to show what agents gain from these lessons."""

from collections.abc import Iterator, Sequence
from typing import Literal

from curator.engine.draft import Draft
from curator.recall.index import RecallIndex
from curator.recall.moment import Lesson, Moment
from curator.recall.select import recall
from curator.results import RecalledLesson, RecallExample
from curator.screening import redact
from curator.store.git.listing import files_ending_in
from curator.store.workspace import Workspace
from curator.text.markup import CODE_SPAN
from curator.text.phrases import printable

_Kind = Literal["command", "file", "task"]
_MOST_LESSONS = 100
_MOST_SPANS = 8  # of one lesson
_MOST_CHARACTERS = 80


def recall_example(draft: Draft, index: RecallIndex) -> RecallExample | None:
    """Each guess is put to recall itself, so that the example is one that a person can repeat."""
    newest_first = (index.lesson(row) for row in reversed(range(index.size())))
    # A hook does not repeat what the summary has said.
    own = [each for each in newest_first if each.scope == "project" and not each.in_summary]
    lessons = sorted(own, key=lambda lesson: -lesson.sessions)[:_MOST_LESSONS]
    for kind, text, lesson in _guesses(draft, lessons):
        if len(text) > _MOST_CHARACTERS or text != printable(redact(text)):
            continue
        moments = {
            "command": Moment(command=text),
            "file": Moment(files=(text,)),
            "task": Moment(task=text),
        }
        found = recall(index, moments[kind])
        if found and found[0].lesson.id == lesson.id:
            return RecallExample(kind=kind, text=text, lesson=RecalledLesson(**found[0].as_json()))
    return None


def _guesses(draft: Draft, lessons: Sequence[Lesson]) -> Iterator[tuple[_Kind, str, Lesson]]:
    """The most telling first: a command that a lesson names, a file, and then its subject."""
    named = [(text, lesson) for lesson in lessons for text in _named(draft, lesson)]
    yield from (("command", text, lesson) for text, lesson in named if " " in text)
    paths = _files(draft.context.workspace, {text for text, _ in named})
    yield from (("file", paths[text], lesson) for text, lesson in named if text in paths)
    yield from (("task", " ".join(lesson.topics[:4]), lesson) for lesson in lessons)
    yield from (("task", " ".join(lesson.statement.split()[:8]), lesson) for lesson in lessons)


def _named(draft: Draft, lesson: Lesson) -> list[str]:
    entry = draft.entries.get(lesson.entry)
    if not entry:
        return []
    written = entry.written
    spans = [" ".join(span[2].split()) for span in CODE_SPAN.finditer(written.prose)]
    return [*written.fields.commands, *written.fields.files, *spans][:_MOST_SPANS]


def _files(workspace: Workspace, names: set[str]) -> dict[str, str]:
    """The repository's file for each name. Prose often leaves the folders out."""
    likely = {name for name in names if "." in name and " " not in name and name.isprintable()}
    if not likely or not workspace.git.folder:
        return {}
    paths = files_ending_in(workspace.git, likely)
    return {name: path for path in paths for name in likely if f"/{path}".endswith(f"/{name}")}
