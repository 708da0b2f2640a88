"""Average-linkage grouping, in which a likely opposite pair forbids a merge."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from curator.matching.relations import COPY, is_opposite
from curator.matching.transitivity import Triangles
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
        # An earlier merge may have made this item of the queue stale.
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
