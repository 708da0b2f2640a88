"""A second opinion on a pair, from the entries that both of its sides were compared with.

Two wordings that match the same third one, or oppose it, probably agree. If one matches what the
other opposes, they do not.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from curator.matching.weights import fitted_weights
from curator.model import Pair, Verdict


def is_estimate(verdict: Verdict) -> bool:
    """The models never rule anything out, so a verdict with a zero in it is left as it is."""
    return min(verdict) > 0


class Triangles:
    """The verdicts as a graph, in which a pair and each shared neighbour make a triangle."""

    def __init__(self, verdicts: Mapping[Pair, Verdict]) -> None:
        self._around: defaultdict[str, dict[str, Verdict]] = defaultdict(dict)
        for (a, b), verdict in verdicts.items():
            self._around[a][b] = self._around[b][a] = verdict

    def revised(self, a: str, b: str) -> Verdict:
        verdict = self._around[a][b]
        if not is_estimate(verdict):
            return verdict
        features = self.features(a, b)
        odds = [math.exp(_dot(row, features)) for row in fitted_weights().triangles]
        return Verdict(*(min(round(100 * share / sum(odds)), 99) for share in odds[1:]))

    def features(self, a: str, b: str) -> list[float]:
        left, right = self._around[a], self._around[b]
        signs = [_signs(left[third], right[third]) for third in left.keys() & right.keys()]
        strongest = [max((row[n] for row in signs), default=0) for n in range(5)]
        unrelated = max(_unrelated(left[b]), 1)
        return [1, *(math.log(x / unrelated) for x in left[b]), *(x / 100**2 for x in strongest)]


def _signs(x: Verdict, y: Verdict) -> tuple[int, ...]:
    """How well the two verdicts on a third entry fit each way in which they can combine."""
    return (
        x.same * y.same,
        x.opposite * y.opposite,
        max(x.same * y.opposite, x.opposite * y.same),
        max(x.same * _unrelated(y), y.same * _unrelated(x)),
        max(x.opposite * _unrelated(y), y.opposite * _unrelated(x)),
    )


def _unrelated(verdict: Verdict) -> int:
    return 100 - verdict.same - verdict.opposite


def _dot(row: Sequence[float], features: Sequence[float]) -> float:
    return sum(weight * feature for weight, feature in zip(row, features, strict=True))
