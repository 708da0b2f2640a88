"""The lessons about an error: those that quote it, and those that describe it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from curator.recall.index import RecallIndex
from curator.recall.query import Match
from curator.recall.triggers.error_words import FAILURE, GENERIC, plain, tokens
from curator.text.words import STOP_WORDS, stem, stems

_MOST_HINTS = 2  # if more lessons mention a code in passing, it is an everyday one
_MOST_SKIPPED = 4  # words of the log between two words of a quotation
_MOST_LINES = 12
_ENOUGH = 3  # points of evidence; with fewer, unrelated lessons answered real errors
_MOST_CANDIDATES = 12
_MOST_LESSONS_WITH_A_WORD = 300
_BEFORE_A_CAUSE = ("because", "when", "if", "means", "unless", "after", "since", "until")
_NOT_MESSAGES = ("at ", "File ", "from ", "#", "ok ", "PASS", "✓", "--- PASS", "=== RUN", "FAILED ")


class ErrorTrigger(NamedTuple):
    words: list[str]
    is_generic: bool  # then another of the lesson's words must be in the error or the command
    score: float
    reason: str


def error_key(word: str) -> str:
    return f"error {word}"


def match_errors(index: RecallIndex, error: str, command: str) -> Iterator[Match]:
    lines = list(dict.fromkeys(line.strip() for line in plain(error).splitlines()))
    log = [word.lower() for line in lines for word in tokens(line)]
    messages = [_words(line[:400]) for line in _messages(lines)]
    in_command = _distinctive(tokens(command[:400]))
    around = in_command.union(*map(_distinctive, messages))
    found, quoting = [], set()
    for _, row, detail in index.triggers(map(error_key, log)):
        trigger = ErrorTrigger(*detail)
        if not is_quoted(trigger.words, log):
            if len(trigger.words) > 2 and not GENERIC.issuperset(set(trigger.words) - set(log)):
                quoting.add(row)
        elif not trigger.is_generic or _is_supported(trigger, _statement(index, row), around):
            found.append(Match(row, trigger.score, trigger.reason))
    is_everyday = len({match.row for match in found if match.score < 2}) > _MOST_HINTS
    yield from (match for match in found if match.score >= 2 or not is_everyday)
    if not any(match.score >= 2 for match in found):
        # A lesson that quotes a slightly different message is about another fault.
        yield from (m for m in _described(index, messages, in_command) if m.row not in quoting)


def _is_supported(trigger: ErrorTrigger, statement: list[str], around: set[str]) -> bool:
    return bool((around & _distinctive(statement)) - _distinctive(trigger.words))


def _messages(lines: list[str]) -> list[str]:
    """The lines that say what went wrong, as against progress and stack frames."""
    said = [line for line in lines if line and not line.startswith(_NOT_MESSAGES)]
    failures = said if len(said) < 4 else [line for line in said if FAILURE.search(line[:400])]
    half = _MOST_LINES // 2
    return failures[:half] + failures[half:][-half:] or said[-2:]


def is_quoted(words: list[str], log: list[str]) -> bool:
    """All in order and close together. A long quotation may lack a generic word or two."""
    spare = len(words) // 5
    for first in range(spare + 1):
        starts = [n for n, word in enumerate(log) if word == words[first]]
        if any(_goes_on(words[first:], log, start, spare - first) for start in starts[:50]):
            return True
        if words[first] not in GENERIC:
            break
    return False


def _goes_on(words: list[str], log: list[str], position: int, spare: int) -> bool:
    for word in words:
        window = log[position : position + _MOST_SKIPPED + 1]
        if word in window:
            position += window.index(word) + 1
        elif word in GENERIC and spare:
            spare -= 1
        else:
            return False
    return True


def _described(
    index: RecallIndex, messages: list[list[str]], in_command: set[str]
) -> Iterator[Match]:
    distinctive = [word for message in messages for word in message if word.lower() not in GENERIC]
    votes: dict[int, float] = defaultdict(float)
    for posting in index.postings(stems(" ".join(distinctive))).values():
        if len(posting.rows) <= _MOST_LESSONS_WITH_A_WORD:
            for row in posting.rows:
                votes[row] += len(posting.rows) ** -0.5
    for row in sorted(votes, key=lambda row: -votes[row])[:_MOST_CANDIDATES]:
        statement = _statement(index, row)
        evidence = max(_evidence(message, statement, in_command) for message in messages)
        if evidence >= _ENOUGH:
            yield Match(row, min(evidence / _ENOUGH, 2.5), "describes such an error")


def _evidence(message: list[str], statement: list[str], in_command: set[str]) -> float:
    """A point for each distinctive word that both have, and more for words in the same order."""
    own = _distinctive(statement)
    shared = _distinctive(message) & own
    pairs = _pairs(message) & _pairs(statement)
    is_symptom = bool(FAILURE.search(" ".join(statement)))
    names = {word for word in {*message} & {*statement} if _is_name(word)}
    if all(map(str.isdigit, shared)) or not (is_symptom or pairs or names):
        return 0
    points = len(shared) + min(len(pairs), 3) * 0.75 + len(names) * 2 + (0.5 if is_symptom else 0)
    points += 0.5 if any(map(str.isdigit, shared)) else 0
    points += 1 if _runs(message) & _runs(statement) else 0
    points += 1 if _has_whole_symptom(statement, shared | in_command) else 0
    return points + (0.5 if (in_command & own) - shared else 0)


def _has_whole_symptom(statement: list[str], seen: set[str]) -> bool:
    """A lesson tells what is seen, then why. Only the first part can be in the error."""
    symptom = statement[:1] + list(takewhile(lambda w: w not in _BEFORE_A_CAUSE, statement[1:]))
    subject = _distinctive([word for word in symptom if not FAILURE.search(word)])
    return bool(subject) and subject <= seen and bool(FAILURE.search(" ".join(symptom)))


def _is_name(word: str) -> bool:
    """Such as CrashLoopBackOff or API_TOKEN, which no two texts share by chance."""
    humps = sum(a.islower() and b.isupper() for a, b in pairwise(word))
    return len(word) > 9 and word.lower() not in GENERIC and (humps > 0 or "_" in word)


def _statement(index: RecallIndex, row: int) -> list[str]:
    return _words(plain(index.lesson(row).statement))


def _words(text: str) -> list[str]:
    """With the numbers that may be a port or an HTTP status."""
    return tokens(text) + re.findall(r"(?<![\w.])(?:[45]\d\d|\d{3}[1-9])(?![\w]|[.:]\d)", text)


def _distinctive(words: list[str]) -> set[str]:
    long_enough = (word for word in words if len(word) > 2 or not word.isascii())
    return {stem(word) for word in long_enough if word.lower() not in GENERIC}


def _pairs(words: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(stem(word) for word in words if word.lower() not in STOP_WORDS))


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    """Each three words in a row that say something: a message quoted without quotation marks."""
    runs = (tuple(word.lower() for word in words[n : n + 3]) for n in range(len(words) - 2))
    return {run for run in runs if not GENERIC.issuperset(run) and len(STOP_WORDS & set(run)) < 2}
