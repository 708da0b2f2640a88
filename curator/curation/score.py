"""The health score, out of 100."""

from collections.abc import Collection
from statistics import fmean

from curator.curation import quality
from curator.curation.ageing import Ageing
from curator.curation.freshness import UNUSED, freshness
from curator.matching import LIKELY
from curator.model import Memory, Pattern

POINTS = {
    "reach": 20,
    "freshness": 20,
    "quality": 20,
    "agreement": 20,
    "distinctness": 10,
    "tidiness": 10,
}


def in_force(memory: Memory) -> list[Pattern]:
    return [p for p in memory.patterns.values() if not p.retired]


def score_parts(ageing: Ageing, reaches: bool, leaving: Collection[str] = ()) -> dict[str, int]:
    """`reaches`: some lesson gets to an agent. `leaving`: entries to count as archived."""
    memory = ageing.memory
    patterns = in_force(memory)
    if not patterns and not memory.by_hand:  # nothing is wrong, but nothing has been earned
        return dict.fromkeys(POINTS, 0)
    live = [
        (e, p) for p in patterns for e in p.entries if e.location == "live" and e.id not in leaving
    ]
    doubled = {id_ for ids, (score, _) in memory.likeness.items() if score >= LIKELY for id_ in ids}
    stale = {entry.id for entry in ageing.stale()}
    shares: dict[str, list[float]] = {
        "reach": [reaches],
        "freshness": [min(freshness(p, ageing.today) / UNUSED, 1) for p in patterns if p.promoted],
        "quality": [quality.score(quality.lacks(entry, p)) / 100 for entry, p in live],
        "agreement": [not pattern.conflicts for pattern in patterns],
        "distinctness": [pattern.id not in doubled for pattern in patterns],
        "tidiness": [e.id not in stale for e in ageing.movable() if e.id not in leaving],
    }
    return {name: round(most * fmean(shares[name] or [1])) for name, most in POINTS.items()}
