"""Give each note its section and its weight, by who said it, where, and in what words."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from curator.compress.handoff import wording as w
from curator.compress.handoff.exchanges import read_exchange
from curator.compress.handoff.goal import mark_goal
from curator.compress.handoff.note import LONGEST_LEAD, Note, Section
from curator.text.imperative import is_imperative

_SPEC = 12  # sentences; a longer prompt is a plan or a pasted document
_ON_TOPIC = 0.3  # of the words
_SHORT_REPLY = 4  # sentences
_DANGLES = re.compile(r"\b(?:that|to|with|by|including|following|are|is|now|and):$")
_ASIDE = re.compile(r"\([^()]*\)")
_Verdict = tuple[Section | None, float]


def sort(notes: Sequence[Note]) -> None:
    turns = [list(group) for _, group in groupby(notes, lambda note: note.turn.index)]
    for number, said in enumerate(turns):
        before = turns[number - 1] if number else []
        after = turns[number + 1] if number + 1 < len(turns) else []
        if said[0].by_user:
            _sort_prompt(said, before if before and not before[0].by_user else [])
        else:
            _sort_reply(said, closing=not after or after[0].by_user)
        for note in said:
            _give_context(note)
    _explain_deferrals(notes)
    for _, exchange in groupby(notes, lambda note: note.exchange):
        read_exchange(list(exchange))
    mark_goal(turns)
    _drop_small_talk(notes)


def _explain_deferrals(notes: Sequence[Note]) -> None:
    """ "Leave this for later" is about what the person last asked."""
    asked = None
    for note in (note for note in notes if note.by_user):
        leans = len(note.words) < 4 and re.search(r"\b(?:this|that|it)\b", note.text)
        if note.section == "task" and leans and asked and note.exchange - asked.exchange <= 1:
            note.lead = f"(on: {asked.text})"
        elif note.text.endswith("?") and len(note.words) > 2 and len(note.text) <= LONGEST_LEAD:
            asked = note


def _drop_small_talk(notes: Sequence[Note]) -> None:
    """A remark with no sign of its own must share its subject with the work."""
    subjects = {word for note in notes if note.weight >= 1 or note.names for word in note.words}
    for note in notes:
        plain = note.weight < 1 and not (note.names or note.listed or note.section == "problem")
        if plain and len(note.words & subjects) < _ON_TOPIC * len(note.words):
            note.section = None


def _give_context(note: Note) -> None:
    """An item says little without the words over its list, and under "Never:" the opposite."""
    if not note.listed or note.lead or w.COURTESY.match(note.heading):
        return
    if not note.by_user and w.BARE_HEADING.match(note.heading):
        return
    stands_alone = len(note.words) > 3 and (note.by_user or w.DONE.search(note.text))
    if w.FORBIDS.search(note.heading) or not stands_alone:
        if 0 < len(note.heading) <= LONGEST_LEAD:
            note.lead = f"{note.heading.rstrip(':.')}:"
        elif not note.by_user:
            note.weight *= 0.6


def _sort_prompt(said: list[Note], reply: list[Note]) -> None:
    for note in said:
        note.section, note.weight = _of_person(note)
        own_words = note in said[:2] or note is said[-1]
        if len(said) > _SPEC and not own_words:
            note.weight *= 0.6 if note.section == "constraint" else 0.4
    for note, following in pairwise(said if len(said) <= _SHORT_REPLY else []):
        # "Stop adding docstrings. Public functions only."
        if note.weight >= 2 and following.section == "decision" and following.weight < 1:
            following.section, following.weight = note.section, 1.5
    if reply:
        _read_as_answer(said, reply)


def _of_person(note: Note) -> _Verdict:
    text = note.text
    asks = w.QUESTION.search(text) and not w.REQUEST.search(text)
    if note.pasted:
        return "problem", 1.0
    if not note.words or w.ROUTINE.match(text) or (w.ASIDE.search(text) and not note.names):
        return None, 0
    if text.endswith(":") and len(note.words) < 5:
        return None, 0
    if (note.listed and w.TASKS_HEADING.search(note.heading)) or text.startswith("[ ]"):
        return "task", 2.0
    if w.TASK.search(text) and not asks:
        return "task", 2.0
    ruled = note.listed and w.RULES_HEADING.search(note.heading)
    if w.FOR_NOW.search(text):
        return "decision", 0.5
    if ruled or (w.RULE.search(_ASIDE.sub("", text)) and not asks and not w.DOUBT.search(text)):
        return "constraint", 2.5
    if w.COMPLAINT.search(text):
        return "problem", 1.2
    if asks or w.DOUBT.search(text):
        return None, 0
    if w.CHOICE.search(text) or w.REJECTS.search(text) or w.GIVEN_UP.search(text):
        return "decision", 2.0
    if w.REQUEST.search(text) or is_imperative(text):
        return "decision", 1.4 if len(note.words) > 1 else 0.5
    # A remark is a fact about the work only if it has something definite in it.
    definite = note.names or note.listed or re.search(r"(?<![\d-])\d+(?![\d-])|`", text)
    return ("decision", 1.4) if definite else ("decision", 0.8 if len(note.words) > 3 else 0)


def _read_as_answer(said: list[Note], reply: list[Note]) -> None:
    """ "Yes", "B)" and "30 days" decide something that only the turn before puts into words."""
    first, chosen = said[0], None
    bare_figure = len(first.words) < 5 and first.weight and re.search(r"\d", first.text)
    if picked := w.PICKS.search(first.text):
        label = re.compile(rf"(?:Option )?\(?{picked[1]}[).:] ")
        chosen = next((note for note in reply[::-1] if label.match(note.text)), None)
    elif w.AGREES.match(first.text) and len(first.words) < 2:
        chosen = next((note for note in reply[::-1] if w.PROPOSAL.search(note.text)), None)
    if chosen and len(chosen.words) > 2:
        chosen.section, chosen.weight, chosen.lead = "decision", 2.0, "(agreed)"
    elif bare_figure and reply[-1].text.endswith("?") and len(reply[-1].text) <= LONGEST_LEAD:
        first.lead, first.weight = f"(asked: {reply[-1].text})", 2.0


def _sort_reply(said: list[Note], closing: bool) -> None:
    """A turn that closes an exchange reports; those before it mostly say what comes next."""
    for note in said:
        note.section, note.weight = _of_agent(note, closing)
    for note, following in pairwise(said):
        goes_on = not (following.listed or w.NARRATION.match(following.text))
        if (
            note.section == "problem"
            and note.weight > 1.2
            and following.section == "work"
            and goes_on
        ):
            following.section, following.weight = "problem", max(following.weight, 1.1)


def _of_agent(note: Note, closing: bool) -> _Verdict:
    text = note.text
    if len(note.words) < 2 or text.endswith("?"):
        return None, 0
    if w.NARRATION.match(text):
        return ("work", 0.4) if note.names and w.EDITS.search(text) else (None, 0)
    if text.endswith(":"):
        if not (note.names and w.DONE.search(text)) or _DANGLES.search(text):
            return None, 0
        note.text = text = text[:-1]
    if w.COURTESY.search(text) and not note.names and len(note.words) < 7:
        return None, 0
    left = (note.listed and w.TASKS_HEADING.search(note.heading)) or w.TASK.search(text)
    if left and closing and not w.DONE.match(text):
        return "task", 1.0
    real = 0.6 if w.UNREAL.search(text) else 1.0
    if note.listed and w.WEIGHING.search(note.heading):
        return "work", 0.25
    if w.CAUSE.search(text):
        return "problem", 1.6
    if w.DONE.search(text):
        return "work", (1.4 if closing else 1.0) * real
    if w.FAILURE.search(text) and real == 1 and not note.listed:
        return "problem", 1.3
    if any(cue.search(text) for cue in (w.CHECKS, *w.SHIPPED.values())):
        return "work", real
    if w.CAUSE_HEADING.search(note.heading) and len(note.heading.split()) < 5:
        return "problem", 0.9 * real
    if closing and w.DONE_HEADING.search(note.heading):
        return "work", 1.1
    if w.PROPOSAL.search(text) or re.match(r"(?:Option )?[A-D][):]", text):
        return None, 0  # unless the person takes it up
    if len(note.words) < 4 and not note.names:
        return None, 0
    return "work", (0.7 if closing and not note.listed else 0.5) * real
