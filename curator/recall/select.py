"""Choose what to say for a query: at most three lessons in 300 tokens, and mostly nothing."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from curator.recall.index import RecallIndex
from curator.recall.query import HEADING_TOKENS, Lesson, Match, Query, Recalled

MOST_LESSONS = 3
MOST_TOKENS = 300
# What a match on a card scores. Each further expression or topic that matches adds 1.
_ERROR, _CODE, _TOPIC, _FILE = 4.0, 4.0, 3.0, 3.0
_VIOLATION = "the new code seems to repeat this mistake"
_LONG_EDIT = 10  # lines. In so many, a lone expression often matches by chance
_MOST_QUOTED = 48  # characters
_SAME_WORDS = 0.6  # of the two statements' words together


def recall(
    index: RecallIndex,
    *queries: Query,
    is_known: Callable[[Recalled], bool] = lambda each: False,
    is_loaded: Callable[[Recalled], bool] = lambda each: False,
    exists: Callable[[Lesson], bool] = lambda lesson: True,
) -> list[Recalled]:
    """Best first. `is_known` says what the agent need not be told.

    A known lesson keeps its rank, so that weaker ones do not move up on each repeat of a query.
    One that `is_loaded` from an instruction file takes no rank. A violation is told every time.
    """
    chosen: list[Recalled] = []
    best: list[Lesson] = []
    room = MOST_TOKENS - HEADING_TOKENS
    for each in _ranked(index, queries, exists):
        if not each.violation and is_loaded(each):
            continue
        if any(_says_the_same(each.lesson, other) for other in best):
            continue
        if not each.violation and is_known(each):
            best.append(each.lesson)
        elif each.tokens <= room:
            best.append(each.lesson)
            chosen.append(each)
            room -= each.tokens
        if len(best) == MOST_LESSONS:
            break
    return chosen


def _ranked(
    index: RecallIndex, queries: tuple[Query, ...], exists: Callable[[Lesson], bool]
) -> Iterator[Recalled]:
    found = [
        (match, path)
        for query in queries
        for path in query.files or [""]
        for match in matches(index, query, path)
    ]

    def blocks(match: Match) -> bool:
        return match.names_command and index.lesson(match.row).may_block

    def rank(match: Match) -> tuple[bool, bool, float, int]:
        """What a person has forbidden must not be crowded out. Of equals, the newer is first."""
        return match.violation, blocks(match), match.score, match.row

    best: dict[str, Match] = {}  # by file
    for match, path in sorted(found, key=lambda pair: rank(pair[0]), reverse=True):
        lesson = index.lesson(match.row)
        if lesson.is_muted_in(path) or not exists(lesson):
            continue
        first = best.setdefault(path, match)
        if not (match.may_be_chance and (first.violation or first.score >= _CODE + 1)):
            # Hooks cannot wait for the tokenizer. This errs on the high side for paths and code.
            tokens = lesson.tokens + len(match.reason.encode()) // 3 + 1
            where = path, match.line, match.violation
            yield Recalled(lesson, match.reason, blocks(match), tokens, *where)


def matches(index: RecallIndex, query: Query, path: str) -> Iterator[Match]:
    """For one of the query's files, or for none. Each kind pays only for the code that it needs."""
    if query.command:
        from curator.recall.triggers.match_commands import match_commands

        yield from match_commands(index, query.command)
    if query.error:
        yield from _match_error(index, query.error)
    if query.task:
        yield from _match_task(index, query.task)
    if query.code:
        yield from _match_code(index, query.code, path)
    if query.violations is not None:
        yield from (match._replace(score=_CODE) for match in query.violations)
    elif query.code and index.has_checks():
        from curator.recall.checks import findings, is_vendored

        fired = findings(index, path, query.code)
        for found in () if fired and is_vendored(path) else fired:
            yield Match(found.row, _CODE, _VIOLATION, line=found.line - 1, violation=True)
    if path:
        yield from _match_path(index, path)
    if index.lacks_cards() or (query.code and index.has_checks()):
        yield from _guesses(index, query._replace(files=(path,) if path else ()))


def _guesses(index: RecallIndex, query: Query) -> Iterator[Match]:
    if query.error:
        from curator.recall.triggers.match_errors import match_errors

        yield from match_errors(index, query.error, query.command)
    if query.task or query.code:
        from curator.recall.similarity import match_similarity

        yield from match_similarity(index, query._replace(code=query.code[:12_000]))


def _candidates(index: RecallIndex, kind: str, text: str) -> list[tuple[str, int, Any]]:
    from curator.cards.match import keys_in

    folded = text.casefold()
    return index.triggers(keys_in(folded, kind), folded)


def _match_error(index: RecallIndex, error: str) -> Iterator[Match]:
    from curator.cards import match as cards

    log = cards.log_of(error)
    for _, row, (parts, reason) in _candidates(index, "error", log.text):
        message = cards.Message(*parts)
        if cards.has_error(message, log):
            yield Match(row, _ERROR + len(message.words) / 50, reason)


def _match_task(index: RecallIndex, task: str) -> Iterator[Match]:
    from curator.cards import match as cards

    text = cards.task_text(task)
    scores: dict[int, float] = {}
    for _, row, (topic, reason) in _candidates(index, "task", text):
        if cards.has_topic(topic, text):
            scores[row] = scores.get(row, _TOPIC - 1) + 1 + len(topic) / 10
            yield Match(row, scores[row], reason)


def _match_code(index: RecallIndex, code: str, path: str) -> Iterator[Match]:
    """With no path, nothing says that the code is outside a card's files."""
    candidates = _candidates(index, "code", code)
    if not candidates:
        return
    from curator.cards.expressions import compiled, covers, encoded

    data = encoded(code)
    hits: dict[int, dict[str, Any]] = {}
    for _, row, (expression, patterns, *_) in candidates:
        if (not path or covers(patterns, path)) and (hit := compiled(expression).search(data)):
            hits.setdefault(row, {})[expression] = hit
    is_long = data.count(b"\n") >= _LONG_EDIT
    for row, its in hits.items():
        quotes = ((_quote(expression, hit.group()), hit.start()) for expression, hit in its.items())
        quote, start = max(quotes, key=lambda pair: len(pair[0]))
        reason, line = f"the code has `{quote}`", data.count(b"\n", 0, start)
        is_lone = is_long and len(its) == 1
        yield Match(row, _CODE + len(its) - 1, reason, line=line, may_be_chance=is_lone)


def _quote(expression: str, matched: bytes) -> str:
    """The match, with `…` for the words that the card does not spell, which could be secrets."""
    plain = re.sub(r"\\.|\[(?:\\.|[^\]])*\]|\{[\d,]*\}|\(\?\w*:?", " ", expression).lower()
    spelt = {*re.findall(r"\w+", plain), *re.findall(r"(\w+)\w[?*]", plain)}
    text = " ".join(matched[:400].decode(errors="replace").replace("`", "'").split())
    quote, at = "", 0
    while at < len(text):
        # A short word of the card's turns up by chance inside other words.
        least = 3 if quote.endswith("…") else 1
        known = (len(word) for word in spelt if text[at : at + len(word)].lower() == word)
        size = max((n for n in known if n >= least), default=0)
        if size or (" " <= text[at] <= "~" and not text[at].isalnum()):
            quote += text[at : at + (size or 1)]
        elif not quote.endswith("…"):
            quote += "…"
        at += size or 1
    pieces = re.split(r"…(?:[ _./-]*…)*", quote)
    if len(pieces) > 2:  # so many gaps would be unreadable
        pieces = [max(pieces, key=lambda piece: len(re.findall(r"\w", piece))).strip()]
    quote = "…".join(pieces)
    return quote if len(quote) <= _MOST_QUOTED else f"{quote[: _MOST_QUOTED - 1]}…"


def _match_path(index: RecallIndex, path: str) -> Iterator[Match]:
    for _, row, (patterns, reason) in _candidates(index, "path", path):
        from curator.cards.expressions import covers  # only once there is something to match

        if covers(patterns, path):
            yield Match(row, _FILE, reason)


def _says_the_same(a: Lesson, b: Lesson) -> bool:
    """Before a run has matched them, two wordings of a lesson have different ids."""
    if a.key == b.key or a.statement == b.statement:
        return True
    if a.has_card and b.has_card:  # rules that differ in a word may be for different things
        return False
    from curator.text.words import words

    first, second = set(words(a.statement)), set(words(b.statement))
    return len(first & second) > _SAME_WORDS * len(first | second)
