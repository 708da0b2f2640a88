"""Ask about the excerpts of transcripts. Only the wording that an answer gives leaves this machine.

A wording becomes an entry in the inbox, which `refine` then asks about like any other.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from curator.capture.inbox import Composed, Details, addition, compose
from curator.capture.past_sessions import DROPPED, Excerpt, read_excerpts
from curator.capture.transcripts import waiting
from curator.cards.card import card_of
from curator.cards.verify import screened
from curator.errors import RefusedError
from curator.memory.context import Context
from curator.model import Card, Change
from curator.recall.corrections import has_rule
from curator.results import CapturedEntry, Questions
from curator.store.inbox import session_file
from curator.store.workspace import Workspace

_PROMPT = Path(__file__).with_name("excerpts_prompt.txt")
_PREFIX = "t-"
_KEYS = ("excerpt", "lesson", "rule", "commands", "errors")


def with_excerpts(asked: Questions, workspace: Workspace, most: int) -> Questions:
    """Fill the room that entries left. The likeliest come first, for those who stop early."""
    queue, room = waiting(workspace), most - len(asked.questions)
    keys = sorted(queue, key=lambda key: _promise(queue[key]), reverse=True)[:room] if room else []
    prompts = asked.task, _PROMPT.read_text("utf-8") if keys else ""
    return replace(
        asked,
        task="\n\n".join(filter(None, prompts)),
        questions=[*asked.questions, *(_question(key, queue[key]) for key in keys)],
        waiting=asked.waiting + len(queue),
    )


def _promise(excerpt: Excerpt) -> tuple[bool, bool, dt.date]:
    is_command = excerpt.kind == "command"
    return not is_command and has_rule(excerpt.text), is_command, excerpt.day or dt.date.min


def _question(key: str, excerpt: Excerpt) -> dict[str, Any]:
    context = "output" if excerpt.kind == "command" else "before"
    parts = {"text": excerpt.text, context: excerpt.context, "worked": excerpt.worked}
    return {"excerpt": _PREFIX + key, "kind": excerpt.kind} | {k: v for k, v in parts.items() if v}


class Wording(NamedTuple):
    card: Card  # its `entry` is the excerpt's id
    source: str  # all that the question showed
    entry: Composed | None  # None if it holds no lesson


class Excerpts:
    """Reads the cache only if an answer is about an excerpt."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def _known(self) -> dict[str, Excerpt]:
        return {_PREFIX + k: each for k, each in read_excerpts(self._context.workspace).items()}

    def wording(self, answer: Mapping[str, Any]) -> Wording:
        """Raises `RefusedError` if it could not be written as an entry."""
        id_ = str(answer["excerpt"]).strip().lower()
        if not (excerpt := self._known.get(id_)):
            raise RefusedError("`excerpt` names no question on this machine. Copy it from there.")
        # The keys of a card are left for the question about the entry, which shows the code.
        card = card_of({key: answer.get(key) for key in _KEYS[1:]} | {"entry": id_})
        if not card.lesson or len(answer) == 1:  # as for an entry, the id alone ends the asking
            return Wording(Card(id_, lesson=False), "", None)
        if not card.rule:
            raise RefusedError("Give `rule`, or `lesson: false` if it holds no lesson.")
        card, day = screened(card), excerpt.day or self._context.today
        details = Details(
            correction=excerpt.kind == "rule",
            commands=card.commands,
            errors=card.errors,
            source="transcript",
        )
        path = session_file(f"transcript-{day}-{id_}", ".md")
        entry = compose(card.rule, excerpt.session, day, details, path)
        return Wording(card, "\n".join([excerpt.text, excerpt.context, excerpt.worked]), entry)


class Worded(NamedTuple):
    changes: list[Change]  # of the inbox
    added: list[CapturedEntry]
    outcomes: dict[str, str]  # to settle once the changes are made, so that a failure ends nothing


def plan_wordings(workspace: Workspace, wordings: Sequence[Wording]) -> Worded:
    outcomes, added, files = dict[str, str](), [], dict[str, bytes]()
    for card, _, entry in wordings:
        key = card.entry.removeprefix(_PREFIX)
        if not entry:
            outcomes.setdefault(key, DROPPED)
            continue
        new, path = entry.written, entry.written.source
        outcomes[key] = new.key
        old = files.get(path) or workspace.read(path) or b""
        if isinstance(text := addition(old, path, entry), bytes):
            files[path], session = old + text, new.session or ""
            added.append(
                CapturedEntry(id=new.key, statement=new.statement, session=session, file=path)
            )
    ignored = workspace.git.ignored(list(files)) if files else ()
    changes = [
        Change(p, workspace.read(p), new, commit=p not in ignored) for p, new in files.items()
    ]
    return Worded(changes, added, outcomes)
