"""Which candidates most deserve a person's `confirm`."""

from curator.model import Memory, Pattern

HIGH_PRIORITY = 7
THIN = 5  # with fewer patterns than this in MEMORY.md, some are suggested


def waiting(memory: Memory) -> list[Pattern]:
    """Every pattern that could still be promoted."""
    return [
        pattern
        for pattern in memory.patterns.values()
        if not pattern.promoted
        and pattern.status in ("candidate", "contested")
        and not pattern.expired
    ]


def to_review(memory: Memory) -> list[Pattern]:
    """Those that are near promotion, and the shortlist."""
    near = {p.id: p for p in waiting(memory) if p.ready or len(p.sessions) > 1}
    return list(({pattern.id: pattern for pattern, _ in shortlist(memory)} | near).values())


def reported(memory: Memory) -> list[Pattern]:
    """Lessons in force with an agent's pin, correction or caveat that nobody has reviewed."""
    return [p for p in memory.patterns.values() if p.reports and not (p.retired or p.expired)]


def shortlist(memory: Memory, most: int = 5) -> list[tuple[Pattern, str]]:
    """All that agents reported, newest first, then the best candidates; each with its reason."""
    newest = sorted(reported(memory), key=lambda p: p.entries[-1].moment, reverse=True)
    reports = [(p, f"an agent reported {' and '.join(p.reports)}") for p in newest]
    return reports + _promising(memory, most)


def _promising(memory: Memory, most: int) -> list[tuple[Pattern, str]]:
    if sum(bool(pattern.promoted) for pattern in memory.patterns.values()) >= THIN:
        return []
    ranked = []
    for pattern in memory.patterns.values():
        if pattern.status != "candidate" or pattern.held or pattern.ready or pattern.expired:
            continue
        if pattern.reports:
            continue
        sightings = sum(not entry.written.flagged for entry in pattern.entries)
        hand_kept = any(entry.written.rollup for entry in pattern.entries)
        merits = {
            f"{len(pattern.sessions)} sessions": 3 * (len(pattern.sessions) - 1),
            f"written {sightings} times": sightings > len(pattern.sessions) > 0,
            "pinned": 3 if pattern.pinned else 0,
            "high priority": 2 if pattern.importance >= HIGH_PRIORITY else 0,
            "from a hand-kept rules section": 2 if hand_kept else 0,
            "has possible matches": 0.5 if pattern.similar else 0,
        }
        reason = ", ".join(name for name, weight in merits.items() if weight > 0)
        ranked.append((sum(merits.values()), pattern.entries[-1].moment, pattern, reason))
    ranked.sort(key=lambda row: row[:2], reverse=True)
    strong = [row for row in ranked if row[0] >= 1]
    return [(pattern, reason or "recent") for _, _, pattern, reason in (strong or ranked)[:most]]
