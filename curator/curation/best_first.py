"""Order lessons for a place that has room for only a few of them."""

import re
from collections.abc import Iterable

from curator.model import Pattern
from curator.text.advice import is_advice

_REPEAT_SHARE = 0.6  # a line with more of its words in another would only repeat that one


def best_first(patterns: Iterable[Pattern]) -> list[Pattern]:
    def merit(pattern: Pattern) -> tuple[object, ...]:
        hand_kept = any(entry.written.rollup for entry in pattern.entries)
        by_hand = pattern.pinned or pattern.endorsed or hand_kept
        support = len(pattern.sessions), pattern.importance
        return by_hand, is_advice(pattern.statement), support, pattern.entries[-1].moment

    return sorted(patterns, key=merit, reverse=True)


def repeats(text: str, said: Iterable[str]) -> bool:
    own = _word_starts(text)
    return any(len(own & _word_starts(other)) > _REPEAT_SHARE * len(own) for other in said)


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", text.lower())}
