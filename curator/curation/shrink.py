"""Choose what a journal keeps within a token budget."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from curator.curation.best_first import best_first, repeats
from curator.curation.journal_parts import Part
from curator.model import Entry, Pattern

# Shares of the room that is left at each step, so that no kind starves the next.
_RULES_SHARE = 0.75
_NEWEST_SHARE = 0.4
_LONE_NEWEST_SHARE = 0.7  # the newest entry shows the journal's tool what its format is
_MOST_MISFITS = 10  # after which the room is taken to be full


class Choice(NamedTuple):
    kept: frozenset[Part]
    lines: tuple[Pattern, ...] = ()  # the lessons that get a line in the region


def choose(
    fixed: frozenset[Part],
    entries: Mapping[Part, Entry],
    patterns: Mapping[str, Pattern],
    budget: int,
    size: Callable[[Choice], int | None],
) -> Choice:
    """`patterns` are those that may be shown, by the id of each entry that this journal has had.

    `fixed` stays in any case.
    `size` gives the tokens of a result, or None if a kept entry would read differently in it.
    """
    choice = Choice(fixed)
    least = size(choice) or 0
    if least > budget:  # out of reach, which is no reason to leave the journal without lessons
        budget = least + budget // 2

    def limit(share: float) -> float:
        used = size(choice) or 0
        return used + share * (budget - used)

    def keeping(part: Part) -> Choice:
        return choice._replace(kept=choice.kept | {part})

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
    said = [entry.written.text for p, entry in entries.items() if p in choice.kept]
    misfits = 0
    for pattern in best_first({p.id: p for p in patterns.values() if p.id not in shown}.values()):
        if repeats(pattern.statement, said):
            continue
        trial = choice._replace(lines=(*choice.lines, pattern))
        if fits(trial, budget):
            choice = trial
            said.append(pattern.statement)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break
    return choice


def _is_rule(entry: Entry) -> bool:
    return entry.written.rollup or entry.written.fields.pinned


def _newest_first(entries: Mapping[Part, Entry]) -> list[Part]:
    """Within a day, by position: some journals grow at the top, and most at the bottom."""
    days = [entry.day.toordinal() for entry in entries.values()]
    half = len(days) // 2
    direction = -1 if sum(days[:half]) > sum(days[len(days) - half :]) else 1
    return sorted(entries, key=lambda p: (entries[p].day, direction * p.start), reverse=True)
