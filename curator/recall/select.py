"""Choose what to say for a query: at most three lessons in 300 tokens, and mostly nothing."""

from collections.abc import Callable, Iterator

from curator.recall.index import RecallIndex
from curator.recall.query import HEADING_TOKENS, Lesson, Match, Query, Recalled
from curator.text.words import words

MOST_LESSONS = 3
MOST_TOKENS = 300
_MOST_CONSIDERED = 200
_SAME_WORDS = 0.6  # of the two statements' words together


def match_triggers(index: RecallIndex, query: Query) -> Iterator[Match]:
    """One match for each lesson: its best."""
    best: dict[int, Match] = {}
    for match in sorted(_matches(index, query), key=lambda m: (m.names_command, m.score)):
        best[match.row] = match
    return iter(best.values())


def _matches(index: RecallIndex, query: Query) -> Iterator[Match]:
    if query.command:
        from curator.recall.triggers.match_commands import match_commands

        yield from match_commands(index, query.command)
    if query.files:
        from curator.recall.triggers.match_files import match_files

        for path in query.files:
            yield from match_files(index, path)
    if query.error:
        from curator.recall.triggers.match_errors import match_errors

        yield from match_errors(index, query.error, query.command)


def recall(
    index: RecallIndex,
    query: Query,
    is_known: Callable[[Lesson, bool], bool] = lambda lesson, blocks: False,
    least_score: float = 1,
) -> list[Recalled]:
    """Best first. `is_known` says what the agent need not be told, given whether it would block.

    A known lesson keeps its rank, so that weaker ones do not move up on each repeat of a query.
    """
    chosen: list[Recalled] = []
    best: list[Lesson] = []
    room = MOST_TOKENS - HEADING_TOKENS
    for match, lesson in _ranked(index, query):
        if match.score < least_score or any(_says_the_same(lesson, other) for other in best):
            continue
        blocks = match.names_command and lesson.may_block
        # Hooks cannot wait for the tokenizer. This errs on the high side for paths and code.
        tokens = lesson.tokens + len(match.reason.encode()) // 3 + 1
        if is_known(lesson, blocks):
            best.append(lesson)
        elif tokens <= room:
            best.append(lesson)
            chosen.append(Recalled(lesson, match.reason, blocks, tokens))
            room -= tokens
        if len(best) == MOST_LESSONS:
            break
    return chosen


def _ranked(index: RecallIndex, query: Query) -> Iterator[tuple[Match, Lesson]]:
    matches: list[Match] = []
    # Each kind of query pays only for the code that it needs.
    if query.files or query.command or query.error:
        matches += match_triggers(index, query)
    if query.task or query.code:
        from curator.recall.similarity import match_similarity

        matches += match_similarity(index, query)
    matches.sort(key=lambda match: (-match.score, -match.row))  # of equals, the newer
    found = [(match, index.lesson(match.row)) for match in matches[:_MOST_CONSIDERED]]
    # What a person has forbidden must not be crowded out.
    found.sort(key=lambda pair: not (pair[0].names_command and pair[1].may_block))
    return iter(found)


def _says_the_same(a: Lesson, b: Lesson) -> bool:
    """Before a run has matched them, two wordings of a lesson have different ids."""
    if a.id == b.id:
        return True
    first, second = set(words(a.statement)), set(words(b.statement))
    return len(first & second) > _SAME_WORDS * len(first | second)
