"""The lessons that a task or an edit resembles. recall/postings.py weighs their terms."""

import heapq
import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping

from curator.recall.index import Posting, RecallIndex
from curator.recall.query import Lesson, Match, Query
from curator.text.words import EDIT, ROUTINE, TOPIC, edit_terms, is_pair, is_test, language, words

# The cosines at which recall speaks. docs/recall.md says how they were set.
TASK_THRESHOLD = 0.18
EDIT_THRESHOLD = 0.09
_UNKNOWN_WORD = 0.6  # the weight of a task's word that no lesson has
_PAIR = 0.5  # every second pair of Chinese characters spans two words
_TOPIC_BONUS = 1.25  # for a task that names a lesson's subject
_MANY_LESSONS = 200
_LEAST_EVIDENCE = 0.85  # the summed weight of the words that a task and a lesson share
_LONGEST_TASK, _LONGEST_EDIT = 4.0, 12.0  # a longer one is not marked down any further
_OTHER_LANGUAGE, _UNKNOWN_LANGUAGE, _NOT_CODE, _TEST = 0.3, 0.8, 0.3, 0.5
_DATA = ("json", "yml", "toml", "lock", "log", "csv", "xml", "svg")
_ADDRESS = re.compile(r"https?://\S+")
_CANDIDATES = 30
_MOST_POSTINGS = 30_000  # bounds the time that a query takes in a very large memory


def match_similarity(index: RecallIndex, query: Query) -> Iterator[Match]:
    if query.task:
        yield from _match_task(index, query.task)
    if query.code:
        yield from _match_edit(index, query.code, query.files)


def _match_task(index: RecallIndex, task: str) -> Iterator[Match]:
    terms = words(_ADDRESS.sub(" ", task))
    postings = index.postings(terms)
    topics = index.postings(TOPIC + term for term in postings)
    # The fewer lessons there are, the less likely two words are to meet one by chance.
    least_evidence = _LEAST_EVIDENCE * min(math.log(index.size() + 1, _MANY_LESSONS), 1)
    strange = terms.keys() - postings.keys() - ROUTINE
    unknown = _UNKNOWN_WORD**2 * sum(_PAIR if is_pair(term) else 1 for term in strange)
    for row, cosine in _best(postings, unknown, _LONGEST_TASK, TASK_THRESHOLD / _TOPIC_BONUS):
        shared = [term for term in _rarest_first(postings) if _has(postings[term], row)]
        distinctive = [term for term in shared if term not in ROUTINE]
        # One word in common is chance, unless it is what the lesson is about. So are two dull ones.
        is_topic = any(_has(topics[TOPIC + t], row) for t in distinctive if TOPIC + t in topics)
        evidence = sum(postings[term].weight for term in shared)
        is_enough = is_topic or (distinctive and len(shared) > 1 and evidence >= least_evidence)
        score = cosine * (_TOPIC_BONUS if is_topic else 1) / TASK_THRESHOLD
        if is_enough and score >= 1:
            yield Match(row, score, _task_reason(index.lesson(row), distinctive))


def _match_edit(index: RecallIndex, code: str, files: Collection[str]) -> Iterator[Match]:
    terms = edit_terms(code)
    postings = index.postings(EDIT + term for term in terms)
    for row, cosine in _best(postings, len(terms) - len(postings), _LONGEST_EDIT, EDIT_THRESHOLD):
        lesson = index.lesson(row)
        score = cosine * max((_fit(lesson, path) for path in files), default=1) / EDIT_THRESHOLD
        if score >= 1:
            yield Match(row, score, _edit_reason(lesson))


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


def _fit(lesson: Lesson, path: str) -> float:
    """How far a similarity counts in this kind of file."""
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


def _edit_reason(lesson: Lesson) -> str:
    if lesson.commit:
        return f"like the code that {lesson.commit[:7]} fixed"
    return "the code has what it names"
