"""Choose what goes into the budget."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from curator.agents.conversation import Turn
from curator.compress import phrasing
from curator.compress.analysis import Analysis, cues
from curator.compress.analysis.model import KEY_WEIGHT, Phrase, Sentence
from curator.compress.analysis.words import stems
from curator.compress.memory import Fuller, Item, Memory
from curator.text.tokens import count_tokens

Allocation = Literal["balanced", "facts first", "shortest facts first"]
ALLOCATIONS: tuple[Allocation, ...] = ("balanced", "facts first", "shortest facts first")

COARSE_AFTER = 100  # turns
RECENT_TURNS = 6
_RESERVED_TURNS = 2
_RESERVED_SHARE = 0.2
_WORTH_A_PLACE = 0.3
_TELLING = 0.45
_OLD_DETAIL = 0.85
_LETTERS_A_TOKEN = 4
_MOST_FILES = 20
_ROUNDS = 12


class Selector:
    def __init__(self, thread: str, analysis: Analysis, budget: int) -> None:
        self._analysis, self._budget = analysis, budget
        live = [sentence for sentence in analysis.sentences if not sentence.retired]
        self.statements = [sentence for sentence in live if sentence.kind != "detail"]
        self._details = [sentence for sentence in live if sentence.kind == "detail"]
        # The statements give these values as they stand now, so the summary need not.
        self._stated = {p.latest for sentence in self.statements for p in sentence.phrases}
        self._stated |= {phrase.label for phrase in self._stated if phrase.label}
        tasks = sum(sentence.kind == "task" for sentence in self.statements)
        self._empty = Memory(thread, analysis, (), tasks)
        self._spoken = [turn for topic in analysis.topics for turn in topic.turns if turn.text]

    @cached_property
    def phrases(self) -> list[Phrase]:
        """The values worth a place, best for their length first."""
        titles = [set(stems(topic.request_title)) for topic in self._analysis.topics]
        found = [
            phrase
            for sentence in self._details
            for phrase in sentence.phrases
            if phrase.live
            and phrase not in self._stated
            and not phrasing.only_names_the_past(phrase)
            if phrase.weight >= _WORTH_A_PLACE * (1 if phrase.sort == "term" else 0.8)
            if phrase.negated
            or phrase.sort != "term"
            or not titles[sentence.topic].issuperset(phrase.key.split())
        ]
        return sorted(found, key=lambda phrase: (-self._worth(phrase), -phrase.sentence.turn.index))

    @cached_property
    def key_phrases(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.weight >= KEY_WEIGHT]

    def choose(self, allocation: Allocation, pinned: Sequence[Item]) -> Memory:
        newest_first = self.statements[::-1]
        constraints = [sentence for sentence in newest_first if sentence.kind == "constraint"]
        facts: list[Sentence | Phrase] = [s for s in newest_first if s.kind != "constraint"]
        facts += self.key_phrases
        if allocation == "shortest facts first":
            constraints.sort(key=_cost)
            facts.sort(key=_cost)
        latest = self._latest(_RESERVED_TURNS, _RESERVED_SHARE * self._budget)
        order: list[Item] = [*constraints, *pinned]
        order += [*latest, *facts] if allocation == "balanced" else [*facts, *latest]
        order += [*self._files(), *(p for p in self.phrases if p.weight >= _TELLING)]
        order += (
            topic for topic in self._analysis.topics[::-1] if topic.title and len(topic.turns) > 3
        )
        empty = replace(self._empty, terse=allocation == "shortest facts first")
        memory = _filled(empty, list(dict.fromkeys(order)), self._budget)
        memory = _filled(memory, [*self._fuller("clauses"), *self.phrases], self._budget)
        memory = _filled(memory, self._latest(RECENT_TURNS, self._budget), self._budget, rounds=1)
        rest: list[Item] = [*self._fuller("sentences"), *self._other_sentences()]
        return _filled(memory, rest, self._budget, rounds=1)

    def everything_since(self, first_recent: int) -> Memory:
        """Every fact, and each turn from this one on: a resumed memory that is not compacted."""
        recent = [turn for turn in self._spoken if turn.index >= first_recent]
        return replace(
            self._empty, items=(*self.statements, *self.phrases, *self._files(), *recent)
        )

    def _worth(self, phrase: Phrase) -> float:
        age = _OLD_DETAIL if self._is_old(phrase.sentence) else 1
        request = self._analysis.topics[phrase.sentence.topic].is_request
        cost = _cost(phrase) if request else phrasing.length_of_passage(phrase) / _LETTERS_A_TOKEN
        return float(age * phrase.weight * phrase.sentence.trust / (cost + 2) ** 0.2)

    def _is_old(self, sentence: Sentence) -> bool:
        return sentence.turn.index < len(self._analysis.turns) - COARSE_AFTER

    def _latest(self, most: int, tokens: float) -> list[Turn]:
        """Newest first. A turn is never cut, so one that is too long is passed over."""
        found = []
        for turn in self._spoken[: -most - 1 : -1]:
            # A turn this long cannot fit, so counting the rest of it would only waste time.
            cost = count_tokens(turn.text[: 20 * self._budget])
            if cost <= tokens:
                found.append(turn)
                tokens -= cost
        return found

    def _files(self) -> list[str]:
        written = (file for turn in self._analysis.turns[::-1] for file in turn.files)
        return list(dict.fromkeys(written))[:_MOST_FILES]

    def _other_sentences(self) -> Iterator[Sentence]:
        """All else that still holds and says something, for when there is room to spare."""
        for sentence in sorted(self._details, key=lambda s: (s.by_user, s.order), reverse=True):
            says = any(p.live and p.weight > 0 and p not in self._stated for p in sentence.phrases)
            polite = cues.THANKS.search(sentence.text) or cues.CLOSES.search(sentence.text)
            if says and phrasing.is_current(sentence) and not (polite or self._is_old(sentence)):
                yield sentence

    def _fuller(self, style: Literal["clauses", "sentences"]) -> Iterator[Fuller]:
        """Newest first, so that the summary is coarser with age."""
        for number, topic in reversed(list(enumerate(self._analysis.topics))):
            old = not topic.sentences or self._is_old(topic.sentences[-1])
            if topic.is_request if style == "clauses" else not old:
                yield Fuller(number, style)


def _cost(fact: Sentence | Phrase) -> int:
    if isinstance(fact, Sentence):
        return count_tokens(fact.text)
    return count_tokens(f" {phrasing.name_of(fact)} {phrasing.value(fact)}".replace("  ", " "))


def _filled(memory: Memory, wanted: Sequence[Item], budget: int, rounds: int = _ROUNDS) -> Memory:
    """Add the longest run of the wanted items that fits; then skip one, and go on."""
    present = set(memory.items)
    rest = [item for item in wanted if item not in present][:budget]
    for _ in range(rounds):
        low, high, best = 0, len(rest), memory
        while low < high:
            middle = (low + high + 1) // 2
            tried = replace(memory, items=(*memory.items, *rest[:middle]))
            if count_tokens(tried.text) <= budget:
                low, best = middle, tried
            else:
                high = middle - 1
        memory, rest = best, rest[low + 1 :]
        del rest[max(budget - count_tokens(memory.text), 0) + _ROUNDS :]
    return memory
