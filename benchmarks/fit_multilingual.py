"""Fit curator/matching/multilingual.json on lessons new to the adapter. Needs `scikit-learn`."""

import json

import numpy as np
from corpora import CACHE, SAME
from language_pairs import development, pairs
from sklearn.linear_model import LogisticRegression

from curator.matching.models import MultilingualModels
from curator.matching.multilingual import WEIGHTS, features

# Log odds added to "same". Without them, one weak pair keeps many a third wording from its pattern.
LENIENCE = 0.5


def main() -> None:
    models = MultilingualModels(None, CACHE, lambda *_: None)
    found = [x for corpus in development(kept_back=True) for x in pairs(corpus, models.embedder)]
    rows, labels = features([x.texts for x in found], models), [x.label for x in found]
    scale = np.sqrt((rows**2).mean(axis=0))  # so that the penalty falls on all features alike
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(rows / scale, labels)
    weights = fitted.coef_.astype(float) / scale
    weights[SAME, (rows == 1).all(axis=0)] += LENIENCE
    WEIGHTS.write_text(json.dumps(weights.round(3).tolist()) + "\n")
    print(f"{len(found)} pairs; unrelated, same and opposite: {np.bincount(labels)}")


if __name__ == "__main__":
    main()
