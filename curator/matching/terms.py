"""TF-IDF similarity over word stems, through an inverted index."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from curator.matching.near_copies import UNSPACED
from curator.text import scripts

Floats = NDArray[np.float32]

_LETTER = rf"[^\W_{UNSPACED}]"
_NOT_LATIN = re.compile(r"[^\0-\u024f]+")
_STEM = re.compile(rf"({_LETTER}{{3,4}}(?=s\b)|{_LETTER}{{1,5}}|\w(?<!_)){_LETTER}*")


def stems(text: str) -> list[str]:
    """A text's distinct words, cut to five letters so that inflections meet in any language."""
    text = unicodedata.normalize("NFKC", text).casefold()
    found = _STEM.findall(text)
    if not text.isascii():
        # One character says little, and a kana nothing. Korean and Russian endings come early.
        found = [stem for stem in found if not "\u3040" <= stem <= "\u30ff"] or found
        found = [scripts.stem(stem) if stem[0] <= "\u024f" else stem for stem in found]  # ä as a
        other = scripts.pieces(" ".join(_NOT_LATIN.findall(text)))
        found += (scripts.stem(piece) for piece in other if not piece.isascii())
    return list(dict.fromkeys(found))


class TermIndex:
    """The cosine of any text with each of a list of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._ids: dict[str, int] = {}
        rows = [
            [self._ids.setdefault(stem, len(self._ids)) for stem in stems(text)] for text in texts
        ]
        terms = np.fromiter((term for row in rows for term in row), np.int32)
        owners = np.repeat(np.arange(self._size), [len(row) for row in rows])
        counts = np.bincount(terms, minlength=len(self._ids))
        # The added texts keep a shared word from counting for nothing in a tiny workspace.
        self._rarest = float(np.log(self._size + 30))
        self._idf = self._rarest - np.log(counts + 0.5)
        norms = np.sqrt(np.bincount(owners, self._idf[terms] ** 2, self._size))
        order = np.argsort(terms, kind="stable")
        self._owners = owners[order]
        self._weights = (self._idf[terms] / norms[owners])[order].astype(np.float32)
        self._starts = np.concatenate([[0], np.cumsum(counts)])

    def cosines(self, text: str) -> Floats:
        scores = np.zeros(self._size, np.float32)
        for stem, weight in self.vector(text).items():
            term = self._ids.get(stem)
            if term is not None:
                postings = slice(self._starts[term], self._starts[term + 1])
                scores[self._owners[postings]] += weight * self._weights[postings]
        return scores

    def shares(self, text: str) -> Floats:
        """The share of the text's stems that each of the texts has."""
        counts, wanted = np.zeros(self._size, np.float32), stems(text)
        for term in (self._ids[stem] for stem in wanted if stem in self._ids):
            counts[self._owners[self._starts[term] : self._starts[term + 1]]] += 1
        return counts / np.float32(max(len(wanted), 1))

    def cosine(self, a: str, b: str) -> float:
        right = self.vector(b)
        return sum(weight * right.get(stem, 0) for stem, weight in self.vector(a).items())

    def vector(self, text: str) -> dict[str, float]:
        """A weight for each of the text's stems; their squares sum to one."""
        weights = {
            stem: float(self._idf[self._ids[stem]]) if stem in self._ids else self._rarest
            for stem in stems(text)
        }
        norm = math.hypot(*weights.values())
        return {stem: weight / norm for stem, weight in weights.items()}


def best(scores: Floats, count: int) -> list[int]:
    """The indexes of the highest scores, best first; the earlier index wins a tie."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    indexes = np.flatnonzero(scores >= floor)
    return [int(i) for i in indexes[np.argsort(-scores[indexes], kind="stable")[:count]]]
