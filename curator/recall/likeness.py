"""The lessons that a task or an edit resembles."""

from collections import Counter
from collections.abc import Iterator

from curator.recall.index import RecallIndex
from curator.recall.moment import Match, Moment
from curator.recall.terms import words


def match_likeness(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    shared: Counter[int] = Counter()
    terms = set(words(f"{moment.task} {moment.code}"))
    for posting in index.postings(terms).values():
        shared.update(posting.rows)
    for row, count in shared.most_common(20):
        if count >= 3:
            yield Match(row, count / 3, "shares words")
