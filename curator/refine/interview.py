"""Put questions to a program, batch by batch, and keep each sound answer as it arrives."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from curator.agents.headless import OPENING, Respondent
from curator.agents.process import ProgramError
from curator.memory.state import PendingState
from curator.refine.answers import Json, read_answers, verify_answers
from curator.refine.questions import BATCH, Question
from curator.results import Questions, Remark
from curator.store.files import write_private
from curator.text.digest import digest
from curator.text.phrases import counted
from curator.text.tokens import count_tokens

_MOST_CHARACTERS = 100_000  # of the questions in one batch
_UNANSWERED = "No answer came. Give one JSON object on a line of its own, and nothing else."
_AGAIN = (
    "These were asked before. `refused` says what was wrong with `your_answers`. "
    "Mend that, and give all the answers to each question again, in full."
)


class Interview:
    """Nothing is committed here. What is kept outlasts an interruption, until `forget`."""

    def __init__(self, pending: PendingState, asked: Questions, respondent: Respondent) -> None:
        self._pending, self._task, self._respondent = pending, asked.task, respondent
        self._file = pending.context.workspace.cache / f"answers-{digest(respondent.name)}.json"
        self._kept = _read(self._file)
        self._questions = asked.questions
        self._open = [q for q in asked.questions if _mark(q) not in self._kept]
        self.refused: list[Remark] = []

    @property
    def answers(self) -> list[Json]:
        return [each for q in self._questions for each in self._kept.get(_mark(q), ())]

    @property
    def answered(self) -> int:
        return sum(_mark(question) in self._kept for question in self._questions)

    @property
    def given_up(self) -> list[str]:
        """The entries that got no sound answer in two tries."""
        return [_id(q) for q in self._questions if self._kept.get(_mark(q)) == []]

    def forecast(self) -> str:
        """What is still to be sent, and to whom."""
        prompts = [self._prompt(batch) for batch in _batches(self._open)]
        tokens = round(sum(map(count_tokens, prompts)), -2)
        kept = f" ({self.answered:,} more were answered earlier)" if self.answered else ""
        excerpts = sum("excerpt" in question for question in self._open)
        private = f", {counted(excerpts, 'excerpt')} of your transcripts" if excerpts else ""
        return (
            f"{counted(len(self._open), 'question')}{kept} to {self._respondent.title}: about "
            f"{tokens:,} tokens in {counted(len(prompts), 'request')}, with lessons and lines of "
            f"code{private}, and secrets redacted"
        )

    def hold(self, deadline: float | None = None) -> None:
        """No batch starts after the deadline. Raises `ProgramError` at the first that fails."""
        progress, done = self._pending.context.progress, 0
        if self._open:
            progress(f"Sending {self.forecast()}", 0, 0)
        for batch in _batches(self._open):
            if deadline is not None and time.monotonic() > deadline:
                return
            progress("Asking", done, len(self._open))
            self._ask_twice(batch)
            done += len(batch)
        if done:
            progress("Asking", done, done)

    def forget(self, others: bool = False) -> None:
        """Drop the answers to these questions, or else those to all others."""
        own = set(map(_mark, self._questions))
        self._kept = {mark: kept for mark, kept in self._kept.items() if (mark in own) == others}
        self._save()

    def _save(self) -> None:
        with suppress(OSError):  # without a cache they are still committed at the end
            write_private(self._file, json.dumps(self._kept).encode())

    def _ask_twice(self, batch: Sequence[Question]) -> None:
        again = self._take(batch, self._respondent.ask(self._prompt(batch)))
        if not again:
            return
        reply = self._respondent.ask(self._prompt(again, _AGAIN))
        left = self._take(again, reply)
        if len(left) == len(batch) and not any(q["your_answers"] for q in [*again, *left]):
            raise ProgramError("it twice gave no answer in JSON", reply)
        self.refused += [Remark(entry=_id(q), reason=why) for q in left for why in q["refused"]]
        # Asking every night would cost for ever. But silence on most is the program's fault.
        is_working = 2 * len(left) <= len(batch)
        for question in left:
            if "entry" in question and (is_working or question["refused"] != [_UNANSWERED]):
                self._kept[_mark(question)] = []
        self._save()

    def _prompt(self, batch: Sequence[Question], note: str = "") -> str:
        lines = "\n".join(json.dumps(question, ensure_ascii=False) for question in batch)
        return f"{OPENING}\n{self._task}\n\n{note or 'The questions:'}\n{lines}\n"

    def _take(self, batch: Sequence[Question], reply: str) -> list[Question]:
        """The questions to send back. A question's answers are kept all together or not at all."""
        given: dict[str, list[Json]] = {_id(question): [] for question in batch}
        faults = []
        for each in read_answers(reply):
            if isinstance(each, Remark):
                faults.append(each)  # prose names no entry, so it spoils no answer
            elif _id(each) in given:  # a lesson's text must not get another lesson's card changed
                given[_id(each)].append(each)
        answers = [each for own in given.values() for each in own]
        faults += verify_answers(self._pending, answers, self._respondent.name).refused
        left = []
        for question in batch:
            id_ = _id(question)
            reasons = [f.reason for f in faults if _id({"entry": f.entry}) == id_]
            if reasons or not given[id_]:
                why = reasons or [_UNANSWERED]
                left.append(question | {"your_answers": given[id_], "refused": why})
            else:
                self._kept[_mark(question)] = given[id_]
        self._save()
        return left


def _id(question_or_answer: Json) -> str:
    return str(question_or_answer.get("excerpt") or question_or_answer.get("entry")).strip().lower()


def _mark(question: Question) -> str:
    """A kept answer is void once the text that it is about has changed."""
    return digest(ascii((_id(question), question.get("text"))))


def _read(file: Path) -> dict[str, list[Json]]:
    kept: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        kept = msgspec.convert(json.loads(file.read_bytes()), dict[str, list[dict[str, Any]]])
    return kept


def _batches(questions: Sequence[Question]) -> Iterator[list[Question]]:
    batch: list[Question] = []
    room = _MOST_CHARACTERS
    for question in questions:
        size = len(json.dumps(question, ensure_ascii=False))
        if batch and (len(batch) == BATCH or size > room):
            yield batch
            batch, room = [], _MOST_CHARACTERS
        batch.append(question)
        room -= size
    if batch:
        yield batch
