"""Refit curator/matching/weights.json: the gate and the final verdict. Needs `scikit-learn`."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from corpora import CACHE, FOR_ADAPTER, FOR_WEIGHTS, UNRELATED, Corpus, load
from sklearn.linear_model import LogisticRegression

from curator.matching.inquiry import Inquiry
from curator.matching.judge import WEIGHTS, ModelJudge, Weights
from curator.matching.networks import EMBEDDER, Comparer, Embedder
from curator.model import Item

EMBED = Embedder(EMBEDDER, None, CACHE, lambda *_: None)
COMPARE = Comparer(None, CACHE)
BIAS = 2  # the place of the constant among a verdict's features


def stages(corpus: Corpus) -> Iterator[Sequence[Item]]:
    """A corpus as it grows. Neighbours mean less in a young workspace, and the fit must see that."""
    for share in (0.1, 0.3, 1):
        yield corpus.items[: round(share * len(corpus.items))]


def fit_gate(corpora: list[Corpus]) -> np.ndarray:
    rows, related = [], []
    for corpus in corpora:
        for items in stages(corpus):
            judge = ModelJudge(items, len(items), EMBED, COMPARE, Weights(np.empty(0), np.empty(0)))
            for place, item in enumerate(items):
                others = judge.near.around(place).places
                for row, other in zip(judge.gate_features(place), others, strict=False):
                    rows.append(row)
                    related.append(corpus.label(item, items[other]) != UNRELATED)
    return LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(rows, related).coef_[0]


def labelled_pairs(corpus: Corpus, gate: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The pairs that a run asks about, were it to take the NLI model at its word."""
    for items in stages(corpus):
        judge = ModelJudge(items, len(items), EMBED, COMPARE, Weights(gate, np.empty(0)))
        trusting = np.eye(judge.features([(0, 1)]).shape[1], 3, 1)
        trusting[BIAS:] = 0
        judge = ModelJudge(items, len(items), EMBED, COMPARE, Weights(gate, trusting))
        inquiry = Inquiry(judge, items, {})
        inquiry.neighbours(range(len(items)))
        inquiry.follow_up(range(len(items)))
        places = {item.id: place for place, item in enumerate(items)}
        pairs = [(places[a], places[b]) for a, b in inquiry.verdicts]
        for (a, b), row in zip(pairs, judge.features(pairs), strict=True):
            if (label := corpus.label(items[a], items[b])) is not None:
                yield row, label


def main() -> None:
    gate = fit_gate([load(path) for path in FOR_ADAPTER + FOR_WEIGHTS])
    found = [row for path in FOR_WEIGHTS for row in labelled_pairs(load(path), gate)]
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=5000)
    verdict = model.fit(*zip(*found, strict=True)).coef_.T
    fitted = {"gate": gate, "verdict": verdict}
    rounded = {name: array.astype(float).round(3).tolist() for name, array in fitted.items()}
    WEIGHTS.write_text(json.dumps(rounded, indent=1) + "\n")
    print(f"fitted on {len(found)} pairs")


if __name__ == "__main__":
    main()
