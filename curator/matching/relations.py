"""Conflicts and suggestions between patterns, from the verdicts on their entries."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from curator.model import Pair, Verdict

COPY = Verdict(100, 0)  # given to near copies alone; no model is this sure
LIKELY = 50  # per cent
SUGGEST = 15
SUGGESTIONS_PER_ENTRY = 0.1
# A handful of suggestions is no burden, however small the workspace.
MIN_SUGGESTIONS = 3
_COMPLETING = 3  # how much more a suggestion is worth if it could complete a promotion


@dataclass(frozen=True, slots=True)
class Relations:
    """How strongly two patterns are related, in per cent, by their ids."""

    conflicts: Mapping[Pair, int]
    similar: Mapping[Pair, int]


def is_same(verdict: Verdict) -> bool:
    return verdict.same >= LIKELY and verdict.same > verdict.opposite


def is_opposite(verdict: Verdict) -> bool:
    return verdict.opposite >= LIKELY


def relations(
    groups: Mapping[str, str], verdicts: Mapping[Pair, Verdict], needed: int
) -> Relations:
    """Which patterns conflict, and which may be one.

    `groups` maps each entry to its pattern, and `needed` is how many sessions promote a pattern.
    """
    between: defaultdict[Pair, list[Verdict]] = defaultdict(list)
    for entries, verdict in verdicts.items():
        a, b = groups.get(entries[0]), groups.get(entries[1])
        if a is not None and b is not None and a != b:
            between[(a, b) if a < b else (b, a)].append(verdict)
    conflicts, similar = {}, {}
    for patterns, its in between.items():
        same, opposite = its[0] if len(its) == 1 else map(_strength, zip(*its, strict=True))
        if opposite >= LIKELY and opposite >= same:
            conflicts[patterns] = opposite
        elif same >= SUGGEST:
            similar[patterns] = same
    return Relations(conflicts, _worth_asking(similar, groups, needed))


def _strength(scores: tuple[int, ...]) -> int:
    """Between the mean and the best: one vague wording should not hide what the others show."""
    return (max(scores) + sum(scores) // len(scores)) // 2


def _worth_asking(
    similar: dict[Pair, int], groups: Mapping[str, str], needed: int
) -> dict[Pair, int]:
    """The best suggestions that fit the allowance."""
    sizes = Counter(groups.values())

    def rank(patterns: Pair) -> tuple[int, Pair]:
        a, b = sizes[patterns[0]], sizes[patterns[1]]
        completes = max(a, b) < needed <= a + b
        return -similar[patterns] * (_COMPLETING if completes else 1), patterns

    allowance = max(MIN_SUGGESTIONS, int(SUGGESTIONS_PER_ENTRY * len(groups)))
    return {patterns: similar[patterns] for patterns in sorted(similar, key=rank)[:allowance]}
