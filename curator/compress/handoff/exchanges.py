"""Read a prompt and its reply together: each may say what the other means."""

from curator.compress.handoff import wording as w
from curator.compress.handoff.note import LONGEST_LEAD, Note

_SHORT_REPLY = 5  # sentences


def read_exchange(notes: list[Note]) -> None:
    prompt = [note for note in notes if note.by_user]
    replies = [note for note in notes if not note.by_user]
    if not (prompt and replies):
        return
    closing = [note for note in replies if note.turn is replies[-1].turn]
    tries = [note for note in prompt if w.TRIES.search(note.text) or w.DOUBT.search(note.text)]
    first = [note for note in replies if note.turn is replies[0].turn][:_SHORT_REPLY]
    if tries and any(w.IN_VAIN.search(note.text) for note in first):
        for note in (*tries, *first):  # what was tried in vain is no decision
            if note.section in ("decision", "work"):
                note.section, note.weight = "problem", 0.8 if note.by_user else 1.6
    elif any(n.section == "decision" and n.weight > 1 for n in prompt) or _agrees(prompt):
        if len(closing) <= _SHORT_REPLY:
            _confirm(closing)
    elif _acted_on(prompt, closing):
        for note in prompt:
            note.weight = 1.0 if note.section and len(note.words) > 1 else note.weight
    elif prompt[-1].section is None and w.QUESTION.search(prompt[-1].text):
        _answer(prompt[-1], closing)


def _agrees(prompt: list[Note]) -> bool:
    return len(prompt) == 1 and len(prompt[0].words) < 2 and bool(w.AGREES.match(prompt[0].text))


def _acted_on(prompt: list[Note], closing: list[Note]) -> bool:
    """However it was put, a remark that the agent answered with a change was a request."""
    remarks = [note for note in prompt if note.section]
    plain = 0 < len(remarks) <= _SHORT_REPLY and all(note.weight < 1 for note in remarks)
    return plain and bool(w.DONE.search(closing[0].text))


def _confirm(closing: list[Note]) -> None:
    """ "pool_size is now 20" spells out what "make it 20" meant."""
    for note in closing:
        if note.section == "work" and w.DONE.search(note.text):
            note.section = "decision"


def _answer(question: Note, closing: list[Note]) -> None:
    answer = next((note for note in closing[:3] if note.section), None)
    quotable = len(question.words) > 1 and len(question.text) <= LONGEST_LEAD
    if answer and quotable and not (answer.listed or answer.lead):
        answer.lead, answer.weight = f"(asked: {question.text})", max(answer.weight, 0.9)
