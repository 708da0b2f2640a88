"""Where the work stands at the end of the session, and which tasks are still open."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from curator.compress.analysis.model import Event
from curator.compress.handoff import wording as w
from curator.compress.handoff.note import Note
from curator.compress.handoff.terms import words_in

_CLOSING_SENTENCES = 3
_COVERED = 0.6  # of a task's words
_STALE = 4  # exchanges; the agent's "next steps" are soon overtaken, a person's are not
_TASK_WORDS = words_in("add update write fix create todo need later remain task")


def close_tasks(notes: Sequence[Note]) -> Iterator[Event]:
    reports = [
        (note, words_in(clause))
        for note in notes
        if not note.by_user and note.section not in (None, "task")
        for clause in re.split(r"; | but ", note.text)
        if w.DONE.search(clause) and not w.NARRATION.match(clause)
    ]
    spread = Counter(word for note in notes for word in note.words)
    for task in notes:
        if task.section != "task" or task.retired:
            continue
        # A word that is all over the session says little of which task is meant.
        about = {word: 1 / spread[word] for word in sorted(task.words - _TASK_WORDS or task.words)}
        needed = _COVERED * sum(about.values())
        finishing = (
            note
            for note, said in reports
            if note.turn.index > task.turn.index
            and sum(about[word] for word in about if word in said) >= needed
        )
        is_old = notes[-1].exchange - task.exchange > _STALE
        if done := next(finishing, None):
            yield task.end("closed", "the task was finished", done)
        elif is_old and (not task.by_user or "next" in task.words):
            task.section = None


def mark_state(notes: Sequence[Note]) -> None:
    """The last word on the checks, on each way of shipping, and the agent's last report."""
    replies = [n for n in notes if not (n.by_user or n.retired or n.section in (None, "goal"))]
    reports = [n for n in replies if not (w.NARRATION.match(n.text) or n.text.endswith(":"))]
    facts = [note for note in reports if not w.UNREAL.search(note.text)]
    state = []
    for cue in (w.CHECKS, *w.SHIPPED.values()):
        found = [note for note in facts if cue.search(note.text)]
        state += found[-1:]
        for old in found[:-1]:
            if cue is w.CHECKS and old.section != "problem" and not old.names:
                old.section = None  # "all tests pass" held only then
    if reports:
        last = [note for note in reports if note.turn is reports[-1].turn]
        for note in [note for note in last if note.section == "task"][:_CLOSING_SENTENCES]:
            note.weight = 2.0
        telling = [n for n in last if n.weight >= 1 or (n is last[0] and not n.listed)] or last
        state += [note for note in telling if note.section != "task"][:_CLOSING_SENTENCES]
    for note in state:
        note.section, note.weight = "state", 2.0
    _mark_unanswered(notes)


def _mark_unanswered(notes: Sequence[Note]) -> None:
    """A session that stops in mid-work leaves its last request, or the agent's question, open."""
    if not notes:
        return
    # However the work has drifted from its goal, this is what it was last about.
    for note in [n for n in notes if n.by_user and n.section == "decision" and n.weight > 1][-1:]:
        note.essential = True
    end = notes[-1]
    asked = [note for note in notes if note.by_user and note.exchange == end.exchange]
    if end.by_user or (w.NARRATION.match(end.text) and len(end.turn.text) < 300):
        for note in (*asked[:3], end):
            wanted = note.section == "decision" and note.weight > 1
            if wanted or (note.text.endswith("?") and len(note.words) > 1) or not note.by_user:
                note.section, note.weight = "task", 2.0
                note.lead = "(the session ends here)" if note is end else note.lead
    elif end.text.endswith("?") and len(end.words) > 2:
        end.section, end.weight = "task", 2.0
