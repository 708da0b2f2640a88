"""Choose what a journal keeps within a token budget."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from curator.curation.journal_parts import Part, frame, with_surroundings
from curator.model import Entry, Pattern
from curator.text.advice import is_advice

# Shares of the room that is left at each step, so that no kind starves the next.
_RULES_SHARE = 0.75
_NEWEST_SHARE = 0.4
_LONE_NEWEST_SHARE = 0.7  # the newest entry shows the journal's tool what its format is
_REPEAT_SHARE = 0.6  # a line with more of its words in one that stays would only repeat it
_MOST_MISFITS = 10  # after which the room is taken to be full


class Choice(NamedTuple):
    kept: frozenset[Part]
    lines: tuple[Pattern, ...] = ()  # the lessons that get a line in the region


def choose(
    parts: Sequence[Part],
    entries: Mapping[Part, Entry],
    patterns: Mapping[str, Pattern],
    budget: int,
    size: Callable[[Choice], int | None],
) -> Choice:
    """`patterns` are those that may be shown, by the id of each entry that this journal has had.

    `size` gives the tokens of a result, or None if a kept entry would read differently in it.
    """
    choice = Choice(frozenset(frame(parts)))

    def limit(share: float) -> float:
        used = size(choice) or 0
        return used + share * (budget - used)

    def keeping(part: Part) -> Choice:
        return choice._replace(kept=choice.kept | with_surroundings([part]))

    def fits(trial: Choice, most: float) -> bool:
        tokens = size(trial)
        return tokens is not None and tokens <= most

    rules = [part for part, entry in entries.items() if _is_rule(entry)]
    most, misfits = limit(_RULES_SHARE), 0
    for part in sorted(rules, key=lambda part: not entries[part].written.fields.pinned):
        if fits(keeping(part), most):
            choice = keeping(part)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break

    most, first = limit(_NEWEST_SHARE), limit(_LONE_NEWEST_SHARE)
    others = {
        p: entry for p, entry in entries.items() if not _is_rule(entry) and p not in choice.kept
    }
    for number, part in enumerate(_newest_first(others)):
        if not fits(keeping(part), most if number else first):
            break
        choice = keeping(part)

    shown = {patterns[e.id].id for p, e in entries.items() if p in choice.kept and e.id in patterns}
    said = [_words(entry.written.text) for p, entry in entries.items() if p in choice.kept]
    misfits = 0
    for pattern in _best_first({p.id: p for p in patterns.values() if p.id not in shown}.values()):
        own = _words(pattern.statement)
        if any(len(own & other) > _REPEAT_SHARE * len(own) for other in said):
            continue
        trial = choice._replace(lines=(*choice.lines, pattern))
        if fits(trial, budget):
            choice = trial
            said.append(own)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break
    return choice


def _words(text: str) -> set[str]:
    """Roughly: the starts of the longer words."""
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", text.lower())}


def _is_rule(entry: Entry) -> bool:
    return entry.written.rollup or entry.written.fields.pinned


def _newest_first(entries: Mapping[Part, Entry]) -> list[Part]:
    """Within a day, by position: some journals grow at the top, and most at the bottom."""
    days = [entry.day.toordinal() for entry in entries.values()]
    half = len(days) // 2
    direction = -1 if sum(days[:half]) > sum(days[len(days) - half :]) else 1
    return sorted(entries, key=lambda p: (entries[p].day, direction * p.start), reverse=True)


def _best_first(patterns: Iterable[Pattern]) -> list[Pattern]:
    def merit(pattern: Pattern) -> tuple[object, ...]:
        by_hand = pattern.pinned or pattern.endorsed or any(map(_is_rule, pattern.entries))
        support = len(pattern.sessions), pattern.importance
        return by_hand, is_advice(pattern.statement), support, pattern.entries[-1].moment

    return sorted(patterns, key=merit, reverse=True)
