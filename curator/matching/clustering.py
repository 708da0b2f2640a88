"""Average-linkage grouping, in which a likely opposite pair forbids a merge."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from curator.matching.relations import COPY, is_opposite
from curator.matching.weights import fitted_weights
from curator.model import Pair, Verdict, pair

JOIN = 0.77
# A pair that was never compared was not even a neighbour, which counts a little against a merge.
_UNCOMPARED_WEIGHT = 0.25
_MAX_UNCOMPARED = 3


class _Evidence(NamedTuple):
    """The verdicts between two groups, summed."""

    same: int = 0
    compared: int = 0
    copies: bool = False
    opposed: bool = False
    apart: bool = False
    fresh: bool = False

    def plus(self, other: "_Evidence") -> "_Evidence":
        return _Evidence(
            self.same + other.same,
            self.compared + other.compared,
            self.copies or other.copies,
            self.opposed or other.opposed,
            self.apart or other.apart,
            self.fresh or other.fresh,
        )

    def linkage(self, possible: int) -> float:
        if self.apart or not self.fresh:
            return 0.0
        if self.copies:
            return 1.0
        if self.opposed:
            return 0.0
        uncompared = min(max(possible - self.compared, 0), _MAX_UNCOMPARED)
        return self.same / 100 / (self.compared + _UNCOMPARED_WEIGHT * uncompared)


def joins(
    groups: Mapping[str, str],
    verdicts: Mapping[Pair, Verdict],
    fresh: Collection[str],
    apart: Collection[Pair],
    sizes: Mapping[str, int],
) -> list[tuple[str, ...]]:
    """The sets of patterns that become one.

    Only a verdict on a `fresh` entry can start a merge, so a quiet night moves nothing. `sizes`
    counts each pattern's distinct wordings.
    """
    between = _evidence(groups, verdicts, fresh, apart)
    size = {group: sizes.get(group, 0) for group in between}
    members = {group: [group] for group in between}

    def linkage(a: str, b: str) -> float:
        return between[a][b].linkage(size[a] * size[b])

    queue = [(-linkage(a, b), a, b) for a in between for b in between[a] if a < b]
    queue = [merge for merge in queue if -merge[0] >= JOIN]
    heapq.heapify(queue)
    while queue:
        score, a, b = heapq.heappop(queue)
        # An earlier merge may have outdated this item of the queue.
        if a not in members or b not in members or linkage(a, b) != -score:
            continue
        if len(between[a]) < len(between[b]):
            a, b = b, a
        members[a] += members.pop(b)
        size[a] += size[b]
        del between[a][b], between[b][a]
        moved = between.pop(b)
        for other, evidence in moved.items():
            del between[other][b]
            between[a][other] = between[other][a] = evidence.plus(
                between[a].get(other, _Evidence())
            )
        for other in between[a] if size[b] else moved:
            score = linkage(a, other)
            if score >= JOIN:
                heapq.heappush(queue, (-score, *pair(a, other)))
    return sorted(tuple(sorted(joined)) for joined in members.values() if len(joined) > 1)


def _evidence(
    groups: Mapping[str, str],
    verdicts: Mapping[Pair, Verdict],
    fresh: Collection[str],
    apart: Collection[Pair],
) -> dict[str, dict[str, _Evidence]]:
    """The evidence between each two groups that the fresh entries could bring together."""
    touched = {
        groups[entry]
        for entries in verdicts
        if entries[0] in fresh or entries[1] in fresh
        for entry in entries
        if entry in groups
    }
    between: defaultdict[str, dict[str, _Evidence]] = defaultdict(dict)

    def add(a: str, b: str, evidence: _Evidence) -> None:
        between[a][b] = between[b][a] = evidence.plus(between[a].get(b, _Evidence()))

    triangles = Triangles(verdicts)
    for x, y in verdicts:
        a, b = groups.get(x, ""), groups.get(y, "")
        if a != b and a in touched and b in touched:
            verdict = triangles.revised(x, y)
            is_fresh = x in fresh or y in fresh
            copies = verdict == COPY
            add(a, b, _Evidence(verdict.same, 1, copies, is_opposite(verdict), fresh=is_fresh))
    for x, y in apart:
        a, b = groups.get(x, ""), groups.get(y, "")
        if a != b and a in touched and b in touched:
            add(a, b, _Evidence(apart=True))
    return dict(between)


def is_estimate(verdict: Verdict) -> bool:
    """The models never rule anything out, so a verdict with a zero in it is left as it is."""
    return min(verdict) > 0


class Triangles:
    """A second opinion on a pair, from the entries that both of its sides were compared with.

    Two wordings that match the same third one, or oppose it, probably agree. If one matches what
    the other opposes, they do not.
    """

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
