"""Fit curator/matching/multilingual.json on data/languages/dev.jsonl. Needs `scikit-learn`."""

import json
from itertools import combinations

import numpy as np
from corpora import CACHE, DATA, UNRELATED, load
from sklearn.linear_model import LogisticRegression

from curator.matching.multilingual import NEAR, WEIGHTS, features
from curator.matching.multilingual_models import MultilingualModels

NEIGHBOURS = 4


def main() -> None:
    corpus = load(DATA / "languages/dev.jsonl")
    models = MultilingualModels(None, CACHE, lambda *_: None)
    texts = [item.statement for item in corpus.items]
    vectors = models.embedder.vectors(texts)
    cosines = vectors @ vectors.T
    ranks = (-cosines).argsort(axis=1).argsort(axis=1)  # an entry is its own nearest, at rank 0
    pairs, labels = [], []
    for a, b in combinations(range(len(texts)), 2):
        label = corpus.label(corpus.items[a], corpus.items[b])
        is_near = cosines[a, b] >= NEAR and min(ranks[a, b], ranks[b, a]) <= NEIGHBOURS
        if is_near or (label != UNRELATED and cosines[a, b] >= NEAR):
            pairs.append((texts[a], texts[b]))
            labels.append(label)
    rows = features(pairs, models)
    scale = np.sqrt((rows**2).mean(axis=0))  # so that the penalty falls on all features alike
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(rows / scale, labels)
    weights = (fitted.coef_.astype(float) / scale).round(3)
    WEIGHTS.write_text(json.dumps(weights.tolist()) + "\n")
    print(f"{len(pairs)} pairs; unrelated, same and opposite: {np.bincount(labels)}")


if __name__ == "__main__":
    main()
