"""The questions for an agent. Each stands alone, since the agent may have no tools."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from curator.errors import CuratorError
from curator.git.diff import Anchor, FileChange
from curator.git.run import lines_with, tracked_files
from curator.matching import Matcher
from curator.matching.near_copies import Words, wording
from curator.memory.anchors import anchors_of, work_filter
from curator.memory.cards import gone_names, waiting
from curator.memory.code_search import cited_in, is_code
from curator.memory.state import PendingState
from curator.model import Entry
from curator.results import Questions
from curator.screening import redact
from curator.text.phrases import shorten
from curator.text.words import words

BATCH = 25
_PROMPT = Path(__file__).with_name("prompt.txt")
_LONGEST_TEXT, _LONGEST_NEAR, _LONGEST_SIDE, _LONGEST_LINE = 6_000, 500, 700, 160  # characters
_MOST_FILES, _MOST_NAMES, _MOST_PATHS, _MOST_FOLDERS = 3, 6, 6, 40
_MOST_NEAR = 8  # entries offered as possibly the same lesson, or its opposite
_EXAMPLES = 2  # lines of code for each name

Question = dict[str, Any]


def next_questions(
    pending: PendingState, most: int = BATCH, skip: Collection[str] = ()
) -> Questions:
    """`pending` must have been read without private files. `skip` has ids of entries."""
    every = [entry for entry in waiting(pending) if entry.id not in skip]
    batch = every[:most]
    if not batch:
        return Questions(task="", questions=[], waiting=len(every))
    code, near = _Code(pending, batch), _nearest(pending, batch)
    anchors, _ = anchors_of(pending)
    return Questions(
        task=_PROMPT.read_text("utf-8") + code.folders(),
        questions=[
            _question(e, anchors.get(e.id), code, near.get(e.id, []), gone_names(pending, e.id))
            for e in batch
        ],
        waiting=len(every),
    )


def _question(
    entry: Entry, anchor: Anchor | None, code: "_Code", near: Sequence[Entry], gone: Sequence[str]
) -> Question:
    written = entry.written
    context = {
        "under": _safe(written.context, _LONGEST_NEAR),
        "change": _change(anchor, written.text) if anchor else None,
        "paths": code.paths_for(entry),
        "names": code.names_in(entry),
        "no_longer_in_the_code": list(map(redact, gone)),
    }
    return {
        "entry": entry.id,
        "source": redact(written.source),
        "text": _safe(written.text.strip(), _LONGEST_TEXT),
        **{key: value for key, value in context.items() if value},
        "near": [{"entry": e.id, "text": _gist(e)} for e in near],
    }


def _gist(entry: Entry) -> str:
    """A long entry tells its story first, so its opening alone would lack the advice."""
    prose, statement = entry.written.prose, entry.written.statement
    if len(prose) <= _LONGEST_NEAR:
        return redact(prose)
    opening = _safe(prose, _LONGEST_NEAR // 2)
    return opening if statement in opening else f"{opening} {_safe(statement, _LONGEST_NEAR)}"


def _safe(text: str, most: int) -> str:
    return shorten(redact(text), most)  # in this order, since half a secret is not found


def _change(anchor: Anchor, text: str) -> Question:
    """The commit that brought the entry: its files that have most to do with it."""
    own = words(text).keys()

    def shared(change: FileChange) -> int:
        return len(own & words(f"{change.path} {change.removed} {change.added}").keys())

    changes = sorted(anchor.changes, key=shared, reverse=True)[:_MOST_FILES]
    return {
        "subject": _safe(anchor.subject, _LONGEST_LINE),
        "files": [
            {
                "path": redact(change.path),
                "removed": _nearest_lines(change.removed, own),
                "added": _nearest_lines(change.added, own),
            }
            for change in changes
        ],
    }


def _nearest_lines(code: str, own: Collection[str]) -> str:
    """As many lines as there is room for, those that share most with the entry, in their order."""
    lines = [shorten(line.strip(), _LONGEST_LINE) for line in redact(code).split("\n")]
    best = sorted(range(len(lines)), key=lambda n: -len(words(lines[n]).keys() & own))
    kept, room = [], _LONGEST_SIDE
    for number in best:
        if 0 < len(lines[number]) <= room:
            kept.append(number)
            room -= len(lines[number])
    return "\n".join(lines[number] for number in sorted(kept))


class _Code:
    """What the repository has of the names and paths in a batch of entries."""

    def __init__(self, pending: PendingState, entries: Sequence[Entry]) -> None:
        git, is_work = pending.context.workspace.git, work_filter(pending)
        self._files = [path for path in tracked_files(git) if is_work(path)]
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for path in filter(is_code, self._files):
            for word in words(path.rpartition(".")[0]):
                self._by_word[word].append(path)
        names = {c.name for e in entries for c in cited_in(e.written.text) if not c.is_path}
        self._uses: dict[str, dict[str, str]] = defaultdict(dict)  # a line for each name and file
        for path, line in lines_with(git, names):
            if len(line) < 4 * _LONGEST_LINE and is_work(path) and is_code(path):
                for name in names.intersection(re.findall(r"\w+", line)):
                    self._uses[name].setdefault(path, line.strip())

    def names_in(self, entry: Entry) -> list[Question]:
        """The rarest first. How many files have a name tells whether it would make a trigger."""
        cited = [c.name for c in cited_in(entry.written.text) if c.name in self._uses]
        found = []
        for name in sorted(cited, key=lambda name: len(self._uses[name]))[:_MOST_NAMES]:
            lines = list(self._uses[name].items())
            examples = [f"{path}: {_safe(line, _LONGEST_LINE)}" for path, line in lines[:_EXAMPLES]]
            found.append({"name": redact(name), "files": len(lines), "examples": examples})
        return found

    def paths_for(self, entry: Entry) -> list[str]:
        """The files that it names, then those whose paths have its rarer words."""
        cited = tuple(f"/{c.name}" for c in cited_in(entry.written.text) if c.is_path)
        named = [path for path in self._files if f"/{path}".endswith(cited)] if cited else []
        scores: dict[str, float] = defaultdict(float)
        for word in words(entry.written.prose):
            for path in self._by_word.get(word, ()):
                scores[path] += len(self._by_word[word]) ** -0.5
        alike = sorted(scores, key=lambda path: -scores[path])[:_MOST_PATHS]
        return [redact(path) for path in dict.fromkeys([*named, *alike])][:_MOST_PATHS]

    def folders(self) -> str:
        """The repository in a few lines, so that the agent's globs fit it."""
        kinds: dict[str, Counter[str]] = defaultdict(Counter)
        for path in map(PurePosixPath, filter(is_code, self._files)):
            kinds["/".join(path.parent.parts[:2]) or "."][path.suffix or path.name] += 1
        largest = sorted(kinds, key=lambda folder: -kinds[folder].total())[:_MOST_FOLDERS]
        rows = (
            f"{folder}/ " + ", ".join(f"{n} {kind}" for kind, n in kinds[folder].most_common(3))
            for folder in sorted(largest)
        )
        return redact("\nThe repository's folders and files:\n" + "\n".join(rows)) if kinds else ""


def _nearest(pending: PendingState, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """By the id of each of `entries`, nearest first. Of verbatim copies, one stands for all."""
    copies: dict[Words | str, list[Entry]] = {}
    for entry in pending.entries.values():
        if not entry.written.private and entry.is_lesson and pending.ledger.trusts(entry):
            statement = entry.written.statement
            copies.setdefault(wording(statement) or statement, []).append(entry)
    offered = list(copies.values())
    if not offered:
        return {entry.id: [] for entry in entries}
    try:
        return _matched(pending.context.matcher, offered, entries)
    except CuratorError as error:
        pending.context.warn([f"The nearest entries are chosen by their words alone. {error}"])
        return _matched(pending.context.lexical_matcher, offered, entries)


def _matched(
    matcher: Matcher, offered: Sequence[list[Entry]], entries: Sequence[Entry]
) -> dict[str, list[Entry]]:
    index = matcher.index([copies[0].item for copies in offered])

    def around(entry: Entry) -> list[Entry]:
        rows = index.nearest(entry.item, _MOST_NEAR + 1)
        others = (next((e for e in offered[row] if e.id != entry.id), None) for row in rows)
        return list(filter(None, others))[:_MOST_NEAR]

    return {entry.id: around(entry) for entry in entries}
