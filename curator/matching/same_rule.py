"""Whether two things that people typed state one rule. By words alone, so it errs towards no."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from curator.matching.near_copies import differ_in_a_name, plain_opposites, tokenize
from curator.text.negations import NEGATIONS

_ENOUGH = 0.45  # lower joined more different rules than equal ones on public sessions
_CLAUSE_END = re.compile(r"(?i)[,;:.!?](?:\s|$)|\s[-–—]+\s|\b(?:but|because|since|so|just)\b")
_NEGATION = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(NEGATIONS))}|cannot|dont|instead of|rather than)\b|n['’]t\b"
)
Weigh = Callable[[str], dict[str, float]]  # a text's stems, each with how much it tells


class _Rule(NamedTuple):
    text: str
    weights: dict[str, float]
    forbidden: set[str]  # the stems that it has only after a negation
    wanted: set[str]


class RuleIndex:
    def __init__(self, texts: Iterable[str], weigh: Weigh) -> None:
        self._weigh = weigh
        self._rules: list[_Rule] = []
        self._having: dict[str, list[int]] = defaultdict(list)
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        rule = self._read(text)
        for stem in rule.weights or [""]:
            self._having[stem].append(len(self._rules))
        self._rules.append(rule)

    def same_as(self, text: str) -> Sequence[int]:
        """The positions of the texts that state this rule, closest first."""
        rule = self._read(text)
        near = {n for stem in rule.weights or [""] for n in self._having.get(stem, ())}
        scores = {n: _likeness(rule, self._rules[n]) for n in sorted(near)}
        return sorted((n for n in scores if scores[n] >= _ENOUGH), key=lambda n: -scores[n])

    def _read(self, text: str) -> _Rule:
        forbidden: set[str] = set()
        wanted: set[str] = set()
        for clause in _CLAUSE_END.split(text):
            before, *negated = _NEGATION.split(clause)
            wanted.update(self._weigh(before))
            if len(negated) == 1:  # "never commit without tests" forbids neither
                forbidden.update(self._weigh(negated[0]))
        weights = self._weigh(text)
        length = math.hypot(*weights.values())
        unit = {stem: weight / length for stem, weight in weights.items()}
        return _Rule(text, unit, forbidden - wanted, wanted - forbidden)


def _likeness(a: _Rule, b: _Rule) -> float:
    shared = a.weights.keys() & b.weights.keys()
    if len(shared) < 2:
        is_alike = a.weights.keys() == b.weights.keys() and tokenize(a.text) == tokenize(b.text)
        return float(is_alike)
    cosine = sum(a.weights[stem] * b.weights[stem] for stem in shared)
    return 0 if cosine < _ENOUGH or _are_opposed(a, b) else cosine


def _are_opposed(a: _Rule, b: _Rule) -> bool:
    turned = (a.forbidden & b.wanted) | (b.forbidden & a.wanted)
    # If both forbid something, a word that they merely place differently is no dispute.
    if len(turned) > len(a.forbidden & b.forbidden):
        return True
    return plain_opposites(a.text, b.text) or differ_in_a_name(a.text, b.text)
