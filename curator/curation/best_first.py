"""Order lessons for a place that has room for only a few of them."""

import re
from collections.abc import Iterable

from curator.model import Pattern
from curator.text.advice import is_advice, length, opens_with_order
from curator.text.sentences import sentences

_REPEAT_SHARE = 0.6  # a line with more of its words in another would only repeat that one
_LABEL = re.compile(r"[^,;]{1,40}?(?::| [–—-]) ")
_FEWEST_WORDS = 7  # fewer seldom say what the advice applies to


def best_first(patterns: Iterable[Pattern]) -> list[Pattern]:
    def merit(pattern: Pattern) -> tuple[object, ...]:
        hand_kept = any(entry.written.rollup for entry in pattern.entries)
        by_hand = pattern.pinned or pattern.endorsed or hand_kept
        support = len(pattern.sessions), pattern.importance
        return by_hand, _directness(pattern.statement), support, pattern.entries[-1].moment

    return sorted(patterns, key=merit, reverse=True)


def _directness(statement: str) -> int:
    """2 if it leads with what to do, 1 if that follows a label or a story, and otherwise 0."""
    if not is_advice(statement):
        return 0
    first = sentences(statement)[0]
    has_label = _LABEL.match(first) and not opens_with_order(first)
    return 2 if is_advice(first) and not has_label and length(first) >= _FEWEST_WORDS else 1


def repeats(text: str, said: Iterable[str]) -> bool:
    own = _word_starts(text)
    return any(len(own & _word_starts(other)) > _REPEAT_SHARE * len(own) for other in said)


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", text.lower())}
