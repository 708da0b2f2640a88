"""Choose what to say for a query: at most three lessons in 300 tokens, and mostly nothing."""

from collections.abc import Callable, Iterator

from curator.recall.index import RecallIndex
from curator.recall.query import HEADING_TOKENS, Lesson, Match, Moment, Recalled
from curator.text.words import words

MOST_LESSONS = 3
MOST_TOKENS = 300
_MOST_CONSIDERED = 200
_SAME_WORDS = 0.6  # of the two statements' words together


def match_triggers(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    """One match for each lesson: its best."""
    best: dict[int, Match] = {}
    for match in sorted(_matches(index, moment), key=lambda m: (m.names_command, m.score)):
        best[match.row] = match
    return iter(best.values())


def _matches(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    if moment.command:
        from curator.recall.triggers.match_commands import match_commands

        yield from match_commands(index, moment.command)
    if moment.files:
        from curator.recall.triggers.match_files import match_files

        for path in moment.files:
            yield from match_files(index, path)
    if moment.error:
        from curator.recall.triggers.match_errors import match_errors

        yield from match_errors(index, moment.error, moment.command)


def recall(
    index: RecallIndex,
    moment: Moment,
    is_known: Callable[[Lesson, bool], bool] = lambda lesson, blocks: False,
    least_score: float = 1,
) -> list[Recalled]:
    """Best first. `is_known` says what the agent need not be told, given whether it would block.

    A known lesson keeps its rank, so that weaker ones do not move up on each repeat of a moment.
    """
    chosen: list[Recalled] = []
    best: list[Lesson] = []
    room = MOST_TOKENS - HEADING_TOKENS
    for match, lesson in _ranked(index, moment):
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


def _ranked(index: RecallIndex, moment: Moment) -> Iterator[tuple[Match, Lesson]]:
    matches: list[Match] = []
    # Each kind of moment pays only for the code that it needs.
    if moment.files or moment.command or moment.error:
        pass

        matches += match_triggers(index, moment)
    if moment.task or moment.code:
        from curator.recall.similarity import match_likeness

        matches += match_likeness(index, moment)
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
