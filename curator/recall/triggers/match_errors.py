"""The lessons with no card that describe an error without quoting it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from curator.cards.match import log_of, message_of
from curator.recall.index import RecallIndex
from curator.recall.query import Match
from curator.recall.triggers.error_words import GENERIC, tells_of_failure
from curator.text.words import content_words, stem, stems

_MOST_LINES, _LONGEST_LINE = 12, 400
_MOST_CANDIDATES, _MOST_LESSONS_WITH_A_WORD = 12, 300
_ENOUGH = 3  # points; with fewer, unrelated lessons answered real errors


def match_errors(index: RecallIndex, error: str, command: str) -> Iterator[Match]:
    """A point for each telling word of one line, and for two of them in the same order."""
    lines = [line[:_LONGEST_LINE] for line in dict.fromkeys(error.splitlines()) if line.strip()]
    lines = lines if len(lines) < 4 else list(filter(tells_of_failure, lines))[-_MOST_LINES:]
    in_command = _telling(command[:_LONGEST_LINE])
    numbers = log_of(error).numbers
    for line in (" ".join(log_of(line).words) for line in lines):
        telling = _telling(line)
        postings = index.postings(telling).values()
        rare = (p.rows for p in postings if len(p.rows) <= _MOST_LESSONS_WITH_A_WORD)
        counts = Counter(row for rows in rare for row in rows)
        for row, count in counts.most_common(_MOST_CANDIDATES):
            symptoms = index.triggers([f"symptom {index.lesson(row).origin}"])
            statement = " ".join([index.lesson(row).statement, *(text for *_, text in symptoms)])
            pairs = set(pairwise(stems(line))) & set(pairwise(stems(statement)))
            # "Foreign key" tells as much as two words, if the lesson speaks of a failure.
            is_symptom = tells_of_failure(statement)
            is_phrase = any(len(telling & set(pair)) + is_symptom > 1 for pair in pairs)
            points = max(count, 2) + 1 if is_phrase else count
            points += bool(in_command & _telling(statement) - telling)
            # A lesson that gives another port or status is about another fault.
            if points >= _ENOUGH and numbers >= set(message_of(statement).numbers):
                yield Match(row, min(points / _ENOUGH, 2.5), "describes such an error")


def _telling(text: str) -> set[str]:
    return {stem(word) for word in content_words(text) if word not in GENERIC}
