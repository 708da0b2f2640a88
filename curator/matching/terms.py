"""TF-IDF similarity over word stems, through an inverted index."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from curator.text.words import split_words, stem

Floats = NDArray[np.float32]

# A number can tell two lessons apart, and one Thai or Chinese character can be a whole query.
_NUMBER_OR_CHARACTER = re.compile(r"(?<![a-z\d])\d+|[\u0e00-\u0eff\u3400-\u9fff]")


def terms_of(text: str) -> list[str]:
    """A text's distinct stems and numbers. Stop words stay: being common, they weigh little."""
    text = unicodedata.normalize("NFKC", text).casefold()  # so "GitHub" stays whole, as "github" is
    return list(dict.fromkeys([*map(stem, split_words(text)), *_NUMBER_OR_CHARACTER.findall(text)]))


class TermIndex:
    """The cosine of any text with each of a list of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._ids: dict[str, int] = {}
        self._vectors: dict[str, dict[str, float]] = {}
        rows = [
            [self._ids.setdefault(term, len(self._ids)) for term in terms_of(text)]
            for text in texts
        ]
        ids = np.fromiter((id_ for row in rows for id_ in row), np.int32)
        owners = np.repeat(np.arange(self._size), [len(row) for row in rows])
        counts = np.bincount(ids, minlength=len(self._ids))
        # The added texts keep a shared word from counting for nothing in a tiny workspace.
        self._rarest = float(np.log(self._size + 30))
        self._idf = self._rarest - np.log(counts + 0.5)
        norms = np.sqrt(np.bincount(owners, self._idf[ids] ** 2, self._size))
        order = np.argsort(ids, kind="stable")
        self._owners = owners[order]
        self._weights = (self._idf[ids] / norms[owners])[order].astype(np.float32)
        self._starts = np.concatenate([[0], np.cumsum(counts)])

    def cosines(self, text: str) -> Floats:
        scores = np.zeros(self._size, np.float32)
        for term, weight in self.vector(text).items():
            id_ = self._ids.get(term)
            if id_ is not None:
                postings = slice(self._starts[id_], self._starts[id_ + 1])
                scores[self._owners[postings]] += weight * self._weights[postings]
        return scores

    def shares(self, text: str) -> Floats:
        """The share of the text's terms that each of the texts has."""
        counts, wanted = np.zeros(self._size, np.float32), terms_of(text)
        for id_ in (self._ids[term] for term in wanted if term in self._ids):
            counts[self._owners[self._starts[id_] : self._starts[id_ + 1]]] += 1
        return counts / np.float32(max(len(wanted), 1))

    def cosine(self, a: str, b: str) -> float:
        for text in (a, b):  # each is compared with many others
            if text not in self._vectors:
                self._vectors[text] = self.vector(text)
        right = self._vectors[b]
        return sum(weight * right.get(term, 0) for term, weight in self._vectors[a].items())

    def vector(self, text: str) -> dict[str, float]:
        """A weight for each of the text's terms; their squares sum to one."""
        weights = {
            term: float(self._idf[self._ids[term]]) if term in self._ids else self._rarest
            for term in terms_of(text)
        }
        norm = math.hypot(*weights.values())
        return {term: weight / norm for term, weight in weights.items()}


def best(scores: Floats, count: int) -> list[int]:
    """The indexes of the highest scores, best first; the earlier index wins a tie."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    indexes = np.flatnonzero(scores >= floor)
    return [int(i) for i in indexes[np.argsort(-scores[indexes], kind="stable")[:count]]]
