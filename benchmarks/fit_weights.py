"""Refit curator/matching/weights.json: the three regressions. Needs `scikit-learn`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora import CACHE, FOR_ADAPTER, FOR_SECOND_PASS, FOR_WEIGHTS, UNRELATED, Corpus, load
from sklearn.linear_model import LogisticRegression

from curator.matching.classifier import CANDIDATES, ModelClassifier
from curator.matching.clustering import Triangles, is_estimate
from curator.matching.models import EMBEDDER, Comparer, Embedder
from curator.matching.pair_selection import PairSelector
from curator.matching.weights import WEIGHTS, Weights
from curator.model import MatchText

EMBED = Embedder(EMBEDDER, None, CACHE, lambda *_: None)
COMPARE = Comparer(None, CACHE)

Example = tuple[Sequence[float], int | None]  # features, and the label unless it is in doubt


def stages(corpus: Corpus) -> Iterator[Sequence[MatchText]]:
    """A corpus as it grows. Neighbours mean less in a young workspace; the fit must see that."""
    for share in (0.05, 0.3, 1):
        yield corpus.items[: round(share * len(corpus.items))]


def fit(examples: Iterator[Example]) -> list[list[float]]:
    rows, labels = zip(*((row, label) for row, label in examples if label is not None), strict=True)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=5000).fit(rows, labels)
    return model.coef_.astype(float).round(3).tolist()


def classifiers(paths: list[Path], weights: Weights) -> Iterator[tuple[Corpus, ModelClassifier]]:
    for corpus in map(load, paths):
        for items in stages(corpus):
            yield corpus, ModelClassifier(items, len(items), EMBED, COMPARE, weights)


def nearest(classifier: ModelClassifier, count: int) -> list[tuple[int, int]]:
    around = classifier.pairs.near.around
    indexes = range(len(classifier.items))
    return sorted({(min(a, b), max(a, b)) for a in indexes for b in around(a).indexes[:count]})


def gate_examples() -> Iterator[Example]:
    for corpus, classifier in classifiers(FOR_ADAPTER + FOR_SECOND_PASS + FOR_WEIGHTS, Weights()):
        for a, b in nearest(classifier, CANDIDATES):
            label = corpus.label(corpus.items[a], corpus.items[b])
            yield classifier.pairs.similarity(a, b), int(label != UNRELATED)


def verdict_examples(weights: Weights) -> Iterator[Example]:
    for corpus, classifier in classifiers(FOR_WEIGHTS, weights):
        passed = [(a, b) for a in range(len(classifier.items)) for b in classifier.candidates(a)]
        # The gate lets few long pairs through, and the fit needs to see those that it stops.
        pairs = sorted({*nearest(classifier, 1), *((min(two), max(two)) for two in passed)})
        for (a, b), row in zip(pairs, classifier.features(pairs) if pairs else (), strict=True):
            yield row, corpus.label(corpus.items[a], corpus.items[b])


def triangle_examples(weights: Weights) -> Iterator[Example]:
    for corpus, classifier in classifiers(FOR_WEIGHTS, weights):
        selector = PairSelector(classifier, classifier.items, {})
        items = {item.id: item for item in classifier.items}
        selector.neighbours(range(len(items)))
        selector.follow_up(range(len(items)))
        triangles = Triangles(selector.verdicts)
        for (a, b), verdict in selector.verdicts.items():
            if is_estimate(verdict):
                yield triangles.features(a, b), corpus.label(items[a], items[b])


def main() -> None:
    weights = Weights(gate=fit(gate_examples())[0])
    weights = weights._replace(verdict=fit(verdict_examples(weights)))
    weights = weights._replace(triangles=fit(triangle_examples(weights)))
    lines = (f' "{name}": {json.dumps(rows)}' for name, rows in weights._asdict().items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
