"""Find what a session set out to do."""

import re

from curator.compress.handoff import wording as w
from curator.compress.handoff.note import Note

_FIRST_PROMPTS = 8
_ENOUGH_WORDS = 4
_MOST_WORDS = 14
_SHORTEST_PLAN = 8  # sentences
_RETYPED = 0.6  # of the words


def mark_goal(turns: list[list[Note]]) -> None:
    """The first prompts that say what is wanted. An opening question is often only a way in."""
    prompts = [[n for n in said if not n.pasted] for said in turns if said[0].by_user]
    goal = _approved_plan(turns)
    for said in [] if goal else prompts[:_FIRST_PROMPTS]:
        for note in said[:4]:
            if _states_a_wish(note, opening=said is prompts[0]) and _size(goal) < _MOST_WORDS:
                for old in [old for old in goal if _is_retyped(old, note)]:
                    goal.remove(old)
                    old.section = None
                goal.append(note)
        ticket = _ticket_as_read_out(goal, turns)
        if ticket or (_size(goal) >= _ENOUGH_WORDS and not _tickets(goal)):
            goal += ticket
            break
        if _size(goal) >= _MOST_WORDS:
            break
    for note in goal or [n for said in prompts for n in said if len(n.words) > 1][:1]:
        note.section, note.weight = "goal", 3.0


def _approved_plan(turns: list[list[Note]]) -> list[Note]:
    """A session may open with a plan that the agent wrote earlier. Its steps are decided."""
    if not turns or turns[0][0].by_user or len(turns[0]) < _SHORTEST_PLAN:
        return []
    for note in turns[0]:
        if note.section:
            note.section, note.weight = "decision", min(note.weight, 0.8)
    return [note for note in turns[0] if len(note.words) > 2 and not note.listed][:3]


def _states_a_wish(note: Note, opening: bool) -> bool:
    if not note.words or (note.text.endswith(":") and len(note.words) < 3):
        return False
    if opening and note.section == "constraint":  # "We need to support SSO"
        return note.place == 0 and not w.FORBIDS.search(note.text)
    wished = note.section in ("decision", "problem") and not w.FOR_NOW.search(note.text)
    return wished and (note.weight > 1 or opening or bool(_tickets([note])))


def _is_retyped(old: Note, new: Note) -> bool:
    return old.turn is not new.turn and len(old.words & new.words) >= _RETYPED * len(old.words)


def _tickets(goal: list[Note]) -> set[str]:
    return {name for note in goal for name in note.names if re.search(r"[#-]\d+$", name)}


def _ticket_as_read_out(goal: list[Note], turns: list[list[Note]]) -> list[Note]:
    """A ticket's number says little until the agent has read the ticket."""
    replies = (note for said in turns[:12] for note in said if not note.by_user)
    return [note for note in replies if note.names & _tickets(goal) and len(note.words) > 4][:1]


def _size(notes: list[Note]) -> int:
    return sum(len(note.words) for note in notes)
