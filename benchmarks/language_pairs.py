"""Labelled pairs for the multilingual matcher, split between its adapter and its weights."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from corpora import DATA, UNRELATED, Corpus, load

from curator.matching.models import Embedder
from curator.matching.multilingual import CANDIDATES, NEAR

KEPT_BACK = 3  # one lesson in this many, with its opposite


class Pair(NamedTuple):
    texts: tuple[str, str]
    label: int
    cosine: float


def development(*, kept_back: bool) -> Iterator[Corpus]:
    """Of each dev corpus, the lessons that the adapter learns from, or those kept back from it."""
    for path in sorted(DATA.glob("languages/dev-*.jsonl")):
        corpus, back = load(path), set()
        # A lesson is followed by its opposite and its look-alike, and they stay together.
        firsts, family = {min(two) for two in corpus.opposes}, 0
        for lesson in sorted(set(corpus.lessons.values())):
            family += lesson in firsts
            if family % KEPT_BACK == 0:
                back.add(lesson)
        items = [x for x in corpus.items if (corpus.lessons[x.id] in back) == kept_back]
        yield replace(corpus, items=items)


def pairs(corpus: Corpus, embedder: Embedder) -> Iterator[Pair]:
    """Every related pair, and the unrelated pairs that the matcher would read."""
    texts = [item.statement for item in corpus.items]
    vectors = embedder.vectors(texts)
    cosines = vectors @ vectors.T
    ranks = (-cosines).argsort(axis=1).argsort(axis=1)  # an entry is its own nearest, at rank 0
    for a, b in combinations(range(len(texts)), 2):
        label = corpus.label(corpus.items[a], corpus.items[b])
        is_candidate = min(ranks[a, b], ranks[b, a]) <= CANDIDATES and cosines[a, b] >= NEAR
        if label is not None and (is_candidate or label != UNRELATED):
            yield Pair((texts[a], texts[b]), label, cosines[a, b])
