"""Tell what the columns of a table hold when their names do not."""

from curator.sources.journal.block import Block
from curator.sources.journal.names import role_of
from curator.text.advice import length

_WORDS_IN_A_SENTENCE = 4


def guessed_roles(names: list[str], rows: list[Block]) -> list[str]:
    """In any language, a table of lessons tells what went wrong and then what to do.

    So the last column of sentences is the lesson. A table with only one such column is a list
    of reference, and gets no roles, unless an earlier column is named as the problem.
    """
    roles = [role_of(name) or "other" for name in names]
    wordy = [
        column
        for column, role in enumerate(roles)
        if role == "problem" or (role == "other" and _holds_sentences(rows, column))
    ]
    if len(wordy) < 2 or roles[wordy[-1]] == "problem":
        return []
    for column in wordy:
        roles[column] = "lesson" if column == wordy[-1] else "problem"
    return roles


def _holds_sentences(rows: list[Block], column: int) -> bool:
    return any(length(row.children[column].text) >= _WORDS_IN_A_SENTENCE for row in rows)
