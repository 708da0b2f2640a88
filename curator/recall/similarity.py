"""The lessons that a task or an edit resembles. recall/postings.py weighs their terms."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping

from curator.recall.index import Posting, RecallIndex
from curator.recall.query import Lesson, Match, Query
from curator.text.lazy import regex
from curator.text.words import (
    EDIT,
    ROUTINE,
    SUFFIXES,
    code_names,
    edit_terms,
    is_pair,
    is_test,
    language,
    words,
)

# The cosines at which recall speaks. docs/figures.md says how they were set.
TASK_THRESHOLD = 0.2
EDIT_THRESHOLD = 0.10
_UNKNOWN_WORD = 0.6  # the weight of a task's word that no lesson has
_PAIR = 0.5  # every second pair of Chinese characters spans two words
_LONGEST_TASK, _LONGEST_EDIT = 4.0, 12.0  # a longer one is not marked down any further
_OTHER_LANGUAGE, _UNKNOWN_LANGUAGE, _NOT_CODE, _TEST = 0.3, 0.8, 0.3, 0.5
_DATA = ("json", "yml", "toml", "lock", "log", "csv", "xml", "svg")
_NO_WORD = regex(
    rf"(?i)https?://\S+|(?<=\w)\.(?:{'|'.join(sorted(SUFFIXES))})\b|\b(?:true|false)\b"
)
_CANDIDATES = 30
_MOST_POSTINGS = 30_000  # bounds the time that a query takes in a very large memory


def match_similarity(index: RecallIndex, query: Query) -> Iterator[Match]:
    if query.task:
        yield from _match_task(index, query.task)
    if query.code:
        yield from _match_names(index, query.code, query.files)
        yield from _match_edit(index, query.code, query.files)


def _match_task(index: RecallIndex, task: str) -> Iterator[Match]:
    terms = words(_NO_WORD.sub(" ", task))
    postings = index.postings(terms)
    strange = terms.keys() - postings.keys() - ROUTINE
    unknown = _UNKNOWN_WORD**2 * sum(_PAIR if is_pair(term) else 1 for term in strange)
    # One word in common is chance, unless that word is all that was asked about.
    least = 1 if len(terms) == len(task.split()) == 1 else 2
    for row, cosine in _best(postings, unknown, _LONGEST_TASK, TASK_THRESHOLD):
        shared = [t for t in _rarest_first(postings) if t not in ROUTINE and _has(postings[t], row)]
        if len(shared) >= least:
            yield Match(row, cosine / TASK_THRESHOLD, _task_reason(index.lesson(row), shared))


def _match_names(index: RecallIndex, code: str, files: Collection[str]) -> Iterator[Match]:
    """triggers/guess.py files the names that a lesson is about."""
    names = code_names(code)
    for _, row, needed in index.triggers(f"name {name}" for name in sorted(names)):
        if names.issuperset(needed) and _fit(index.lesson(row), files) >= _UNKNOWN_LANGUAGE:
            line = code.count("\n", 0, code.find(needed[0]))
            yield Match(row, 2 + len(needed) / 10, "the code has what it names", line=line)


def _match_edit(index: RecallIndex, code: str, files: Collection[str]) -> Iterator[Match]:
    terms = edit_terms(code)
    postings = index.postings(EDIT + term for term in terms)
    for row, cosine in _best(postings, len(terms) - len(postings), _LONGEST_EDIT, EDIT_THRESHOLD):
        lesson = index.lesson(row)
        score = cosine * _fit(lesson, files) / EDIT_THRESHOLD
        if score >= 1:
            yield Match(row, score, f"like the code that {(lesson.commit or '')[:7]} fixed")


def _best(
    postings: Mapping[str, Posting], unknown: float, longest: float, least: float
) -> list[tuple[int, float]]:
    """The rows with the highest cosines. `unknown` is the squared weight of the other terms."""
    sums: dict[int, float] = {}
    room = _MOST_POSTINGS
    for weight, rows, scores in map(postings.__getitem__, _rarest_first(postings)):
        if room < 0:
            break
        room -= len(rows)
        for row, score in zip(rows, scores, strict=True):
            sums[row] = sums.get(row, 0) + weight * score
    length = min(math.sqrt(unknown + sum(p.weight**2 for p in postings.values())), longest)
    enough = ((total / length, row) for row, total in sums.items() if total >= least * length)
    return [(row, cosine) for cosine, row in heapq.nlargest(_CANDIDATES, enough)]


def _rarest_first(postings: Mapping[str, Posting]) -> list[str]:
    return sorted(postings, key=lambda term: (-postings[term].weight, term))


def _has(posting: Posting, row: int) -> bool:
    at = bisect_left(posting.rows, row)
    return at < len(posting.rows) and posting.rows[at] == row


def _fit(lesson: Lesson, files: Collection[str]) -> float:
    """How far a similarity counts in this kind of file."""
    return max((_fit_of_file(lesson, path) for path in files), default=1)


def _fit_of_file(lesson: Lesson, path: str) -> float:
    kind = language(path)
    fit = 1.0
    if kind not in lesson.languages:
        fit = _OTHER_LANGUAGE if lesson.languages else _UNKNOWN_LANGUAGE
    # Data counts in full only for a lesson learnt in such files alone, such as workflows.
    if kind == "md" or (kind in _DATA and list(lesson.languages) != [kind]):
        fit *= _NOT_CODE
    return fit * _TEST if is_test(path) else fit


def _task_reason(lesson: Lesson, shared: list[str]) -> str:
    own = words(
        " ".join([*lesson.topics, lesson.statement])
    )  # the task's own spelling is unscreened
    named = [own[term] for term in shared if term in own]
    if pairs := set(filter(is_pair, named)):
        from curator.text.scripts import phrases

        named = phrases(pairs, lesson.statement) + [word for word in named if word not in pairs]
    return f"the task is about {', '.join(named[:3])}" if named else "like the task that taught it"
