"""Weigh the terms of each lesson: TF-IDF, once for tasks and once for edits.

The weights are round numbers set by hand, by the method in docs/figures.md.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from curator.git.diff import Anchor
from curator.recall.document import Document
from curator.recall.index import Posting, RecallIndex
from curator.text.markup import CODE_SPAN
from curator.text.tokens import Rarity, rarity, searched_rarity
from curator.text.words import EDIT, ROUTINE, edit_terms, words

# For a task: where in a lesson a word stands.
_STATEMENT, _PROSE, _SUBJECT = 0.7, 1.0, 0.7
_COMMON_WORD = 0.3  # the weight of English's commonest words, beside 1 for its rarest
# For an edit: where a term of code stands.
_REMOVED, _ADDED, _QUOTED, _QUOTED_MISTAKE, _WORD = 1.0, 0.15, 1.0, 8.0, 0.5
_SMALL_CHANGE = 400  # characters
# A cosine flatters a lesson of few terms, so each is taken to have this much more.
_TASK_PADDING, _EDIT_PADDING = 4.0, 4.0
_UNSEEN_LESSONS = 20  # keep a shared term from counting for nothing in a short journal
_NEWEST_BONUS = 0.2

Weights = Mapping[str, float]


def postings_of(documents: Sequence[Document]) -> Iterator[tuple[str, Posting]]:
    uncarded = [document for document in documents if not document.lesson.has_card]
    tasks = list(map(_task_weights, uncarded))
    yield from _postings(tasks, _TASK_PADDING, _in_english(uncarded, rarity))
    for term, posting in _postings(list(map(_edit_weights, documents)), _EDIT_PADDING):
        yield EDIT + term, posting


def postings_beside(
    index: RecallIndex, documents: Sequence[Document]
) -> Iterator[tuple[str, Posting]]:
    """For new lessons with no commit, in the rows after the index's, whose weights stand."""
    tasks = [{} if each.lesson.has_card else _task_weights(each) for each in documents]
    known = index.postings(term for weights in tasks for term in weights)
    prior = _in_english(documents, searched_rarity)
    return _postings(tasks, _TASK_PADDING, prior, index.size(), known)


def _in_english(documents: Sequence[Document], rarity: Rarity) -> Callable[[str], float]:
    """A short journal cannot tell that "change" is a common word, and "webhook" is not."""
    spellings: dict[str, str] = {}
    for document in documents:
        spellings |= words(_with_subject(document))

    def prior(stem: str) -> float:
        if stem in ROUTINE:
            return _COMMON_WORD
        return _COMMON_WORD + (1 - _COMMON_WORD) * rarity(spellings.get(stem, stem))

    return prior


def _with_subject(document: Document) -> str:
    subject = document.anchor.subject if document.anchor else ""
    return f"{document.written.prose} {subject}"


def _task_weights(document: Document) -> Weights:
    written, fix = document.written, _fix(document)
    heading = written.text.partition("\n")[0] if written.text.startswith("#") else ""
    weights: dict[str, float] = defaultdict(float)
    _add(weights, words(f"{document.advice} {heading} {' '.join(written.fields.tags)}"), _STATEMENT)
    _add(weights, words(written.prose), _PROSE)
    _add(weights, words(fix.subject if fix else ""), _SUBJECT)
    return weights


def _fix(document: Document) -> Anchor | None:
    """Its commit, if that is small or about the lesson. What a feature replaced was no mistake."""
    anchor = document.anchor
    if not anchor or sum(len(c.added) + len(c.removed) for c in anchor.changes) <= _SMALL_CHANGE:
        return anchor
    own = words(f"{document.advice} {document.written.prose}")
    return anchor if len(words(anchor.subject).keys() - ROUTINE & own.keys()) > 1 else None


def _changed_terms(document: Document) -> tuple[set[str], set[str]]:
    """Those that its fix removed, and those that it brought in."""
    if not (fix := _fix(document)):
        return set(), set()
    removed = edit_terms("\n".join(change.removed for change in fix.changes))
    return removed, edit_terms("\n".join(change.added for change in fix.changes)) - removed


def _edit_weights(document: Document) -> Weights:
    """A check says that the commit mended a mistake, and code like it may escape the check."""
    if document.lesson.has_card and not any(card.wrong for card in document.cards):
        return {}
    removed, added = _changed_terms(document)
    if not removed:
        return {}
    text = f"{document.advice} {document.written.prose}"
    quoted = edit_terms("\n".join(span[2] for span in CODE_SPAN.finditer(text)))
    weights: dict[str, float] = defaultdict(float)
    _add(weights, removed, _REMOVED)
    _add(weights, added, _ADDED)
    # What the lesson quotes and its commit removed is the mistake itself.
    _add(weights, quoted & removed, _QUOTED_MISTAKE)
    _add(weights, quoted - removed - added, _QUOTED)
    _add(weights, (f"~{stem}" for stem in words(text)), _WORD)
    return weights


def _add(weights: dict[str, float], terms: Iterable[str], weight: float) -> None:
    for term in terms:
        weights[term] += weight


def _postings(
    lessons: Sequence[Weights],
    padding: float,
    prior: Callable[[str], float] = lambda _: 1,
    first_row: int = 0,
    known: Mapping[str, Posting] | None = None,
) -> Iterator[tuple[str, Posting]]:
    """A query's cosine with a lesson is the sum of weight times score, over the query's length."""
    size = first_row + len(lessons) + _UNSEEN_LESSONS
    counts = Counter(term for weights in lessons for term in weights)
    postings = {}
    for term, count in counts.items():
        old = known and known.get(term)
        weight = old.weight if old else prior(term) * _rareness(count, size)
        postings[term] = Posting(weight, array("I"), array("f"))
    for row, weights in enumerate(lessons, first_row):
        scores = {term: weight * postings[term].weight for term, weight in weights.items()}
        length = math.sqrt(math.fsum(score * score for score in scores.values()) + padding)
        scale = (1 + _NEWEST_BONUS * row / size) / length
        for term, score in scores.items():
            postings[term].rows.append(row)
            postings[term].scores.append(score * scale)
    return iter(postings.items())


def _rareness(count: int, size: int) -> float:
    """From 1, for a term that no lesson has, down towards 0."""
    return math.pow(math.log(size / (count + 1)) / math.log(size), 0.75)
