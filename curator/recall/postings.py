"""Weigh the terms of each lesson."""

from array import array
from collections.abc import Sequence

from curator.recall.index import Posting
from curator.recall.lessons import Document
from curator.recall.terms import words


def postings_of(documents: Sequence[Document]) -> dict[str, Posting]:
    found: dict[str, Posting] = {}
    for row, document in enumerate(documents):
        for term in set(words(document.written.prose)):
            posting = found.setdefault(term, Posting(1, array("I"), array("f")))
            posting.rows.append(row)
            posting.scores.append(1)
    return found
