"""Fit curator/matching/multilingual.json on data/languages/dev-*.jsonl. Needs `scikit-learn`."""

import json
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from corpora import CACHE, DATA, SAME, UNRELATED, Corpus, load
from sklearn.linear_model import LogisticRegression

from curator.matching.multilingual import CANDIDATES, NEAR, WEIGHTS, features
from curator.matching.multilingual_models import MultilingualModels

# Log odds added to "same". Without them, one weak pair keeps many a third wording from its pattern.
LENIENCE = 0.5


def examples(corpus: Corpus, models: MultilingualModels) -> Iterator[tuple[tuple[str, str], int]]:
    """The pairs that the matcher would read, each with its label."""
    texts = [item.statement for item in corpus.items]
    vectors = models.embedder.vectors(texts)
    cosines = vectors @ vectors.T
    ranks = (-cosines).argsort(axis=1).argsort(axis=1)  # an entry is its own nearest, at rank 0
    for a, b in combinations(range(len(texts)), 2):
        label = corpus.label(corpus.items[a], corpus.items[b])
        is_candidate = min(ranks[a, b], ranks[b, a]) <= CANDIDATES
        if cosines[a, b] >= NEAR and (is_candidate or label != UNRELATED):
            yield (texts[a], texts[b]), label


def main() -> None:
    models = MultilingualModels(None, CACHE, lambda *_: None)
    paths = sorted(DATA.glob("languages/dev-*.jsonl"))
    pairs, labels = zip(*(x for path in paths for x in examples(load(path), models)), strict=True)
    rows = features(pairs, models)
    scale = np.sqrt((rows**2).mean(axis=0))  # so that the penalty falls on all features alike
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(rows / scale, labels)
    weights = fitted.coef_.astype(float) / scale
    weights[SAME, (rows == 1).all(axis=0)] += LENIENCE
    WEIGHTS.write_text(json.dumps(weights.round(3).tolist()) + "\n")
    print(f"{len(pairs)} pairs; unrelated, same and opposite: {np.bincount(labels)}")


if __name__ == "__main__":
    main()
