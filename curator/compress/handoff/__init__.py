"""The layout of a coding session: whole sentences under the headings of a hand-off."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from curator.agents.conversation import Turn
from curator.compress.handoff.progress import changed_files, command_sentences, mark_state
from curator.compress.handoff.weighing import weigh
from curator.compress.model import Section, Sentence, words_in
from curator.compress.page import Heading, Item, Layout, Page, Part
from curator.compress.reversals import without_repeats
from curator.compress.verification import Attribute, Entity, Expected
from curator.text.tokens import count_tokens, rarity
from curator.text.words import words

# The most of the budget that a section gets before the others have had their turn.
_SHARES: dict[Section, float] = {
    "goal": 0.12,
    "constraint": 0.25,
    "state": 0.14,
    "task": 0.12,
    "decision": 0.15,
}
_FILES_SHARE = 0.12
_NAME_WORTH = 1.5
_SAID_AGAIN = 0.15  # what a term is still worth once the hand-off has it
_REPEATED = 0.8  # of a sentence's words
_OVERHEAD = 12  # tokens added to each cost, or scraps would beat sentences
_ENTITY_TYPES = {"goal": "task", "task": "task", "constraint": "constraint", "decision": "decision"}
_LONG_LINE = 300  # characters
_ESSENTIAL_WEIGHT = 2.0


class Handoff(Layout):
    kind = "hand-off"
    allocations = "hand-off", "your facts first"
    checked = (
        "the sentences that curator took for the goal, constraints, reversals, state and open tasks"
    )
    headings: ClassVar[dict[Heading, str]] = {
        "goal": "Goal",
        "constraint": "Constraints",
        "decision": "Decisions, oldest first",
        "files": "Files changed",
        "summary": "Work done and findings, oldest first",
        "problem": "Tried and failed, with causes and fixes",
        "state": "Present state",
        "task": "What is left",
    }

    def __init__(self, thread: str, turns: Sequence[Turn], sentences: list[Sentence]) -> None:
        super().__init__(thread, turns, sentences)
        weigh(sentences)

    def settle(self) -> None:
        mark_state(self.sentences)
        self.sentences += list(command_sentences(self.turns, self.sentences))
        self.files = changed_files(self.turns, self.sentences)
        needed = [sentence for sentence in self.sentences if _is_essential(sentence)]
        self.essential = without_repeats(needed)
        for sentence in self.essential:
            sentence.essential = True
        for repeated in set(needed) - set(self.essential):
            repeated.essential, repeated.weight = False, 0
        self.expected = [Expected((s.text,), s.turn.index, s.section or "") for s in self.essential]
        self._wanted = [s for s in self.sentences if s.section and s.weight and not s.retired]
        self._cost = {sentence: count_tokens(sentence.shown) + 2 for sentence in self._wanted}
        self._worth = _worth_of_terms(self.sentences)

    def everything(self) -> list[Item]:
        return [*self._wanted]

    def choose(self, page: Page, allocation: str) -> Page:
        """First what no hand-off can lack, then what adds most for its length."""
        for section, share in _SHARES.items():
            some = [sentence for sentence in self.essential if sentence.section == section]
            page = page.filled(self._best_first(some, page, share), share)
        page = page.filled(self.files, _FILES_SHARE, rounds=1)
        # Costs are estimates, so the second pass finds room that the first did not count on.
        for wanted in (self.essential, self._wanted, self._wanted):
            page = page.filled(self._best_first(wanted, page))
        return page

    def lines(self, said: list[Sentence]) -> list[str]:
        return [part.text for part in _parts(said)]

    def summary(self, page: Page) -> list[Part]:
        return _parts(sentence for sentence in page.sentences if sentence.section == "work")

    def entities(self, page: Page) -> list[Entity]:
        return [_entity(s) for s in page.sentences if s.section in _ENTITY_TYPES]

    def _best_first(
        self, wanted: list[Sentence], page: Page, share: float = 1
    ) -> Iterator[Sentence]:
        """Greedy cover. A gain only falls, so it is worked out again only when it leads."""
        room = min(page.budget - page.tokens, share * page.budget) + 2
        kept = list(page.sentences)
        covered = {term for sentence in kept for term in _terms(sentence)}
        queue = [
            (-self._gain(s, covered), s.place, s)
            for s in wanted
            if s in self._cost and s not in kept
        ]
        heapq.heapify(queue)
        while queue:
            _, place, sentence = heapq.heappop(queue)
            if self._cost[sentence] > room:
                continue
            gain = self._gain(sentence, covered)
            if queue and gain < -queue[0][0]:
                heapq.heappush(queue, (-gain, place, sentence))
            elif sentence.essential or not any(_repeats(sentence, other) for other in kept):
                yield sentence
                kept.append(sentence)
                covered |= _terms(sentence)
                room -= self._cost[sentence]

    def _gain(self, sentence: Sentence, covered: set[str]) -> float:
        terms = sorted(_terms(sentence))  # a sum of floats depends on their order
        new = sum(self._worth[t] * (_SAID_AGAIN if t in covered else 1) for t in terms)
        lateness = 0.8 + 0.4 * sentence.exchange / (self.sentences[-1].exchange or 1)
        overhead = _OVERHEAD / 4 if sentence.by_user else _OVERHEAD  # people are terse
        return sentence.weight * lateness * new / (self._cost[sentence] + overhead)


def _is_essential(sentence: Sentence) -> bool:
    """The goal, the rules, the reversals, the state and the open tasks."""
    framing = sentence.section in ("goal", "constraint", "state", "task")
    needed = sentence.essential or (framing and sentence.weight >= _ESSENTIAL_WEIGHT)
    return bool(needed and sentence.section and not sentence.retired)


def _repeats(sentence: Sentence, kept: Sentence) -> bool:
    confirms = kept.by_user != sentence.by_user and kept.exchange == sentence.exchange
    alike = len(sentence.words & kept.words) >= _REPEATED * len(sentence.words)
    return alike and sentence.names <= kept.names and not confirms


def _terms(sentence: Sentence) -> set[str]:
    return {*sentence.words, *words_in(sentence.lead), *(f"`{name}" for name in sentence.names)}


def _worth_of_terms(sentences: Sequence[Sentence]) -> dict[str, float]:
    """Rare in English, come back to in this session, and best of all used by the person."""
    in_turns = {(term, sentence.turn.index) for sentence in sentences for term in _terms(sentence)}
    turns = Counter(term for term, _ in in_turns)
    asked = {term for sentence in sentences if sentence.by_user for term in _terms(sentence)}
    spelt = words(" ".join(sentence.text for sentence in sentences))
    return {
        term: (_NAME_WORTH if term[0] == "`" else 0.25 + 0.5 * rarity(spelt.get(term, term)))
        * (1 + math.log(min(count, 6)))
        * (1.3 if term in asked else 1)
        for term, count in turns.items()
    }


def _parts(sentences: Iterable[Sentence]) -> list[Part]:
    """A line for each exchange. The speaker is named where the heading would mislead."""
    parts = []
    for said in _lines(sentences):
        text, lead = "", ""
        by_user = said[0].section in ("goal", "constraint", "decision")
        for sentence in said:
            if sentence.lead and text.endswith(sentence.lead[:-1]):  # its list's own first line
                text, lead = f"{text}:", sentence.lead
            if text:
                text += " " if text[-1] in ".!?:" else "; "
            if sentence.by_user != by_user:
                text += "User: " if sentence.by_user else "Agent: "
            text += sentence.text if sentence.lead == lead else sentence.shown
            by_user, lead = sentence.by_user, sentence.lead
        parts.append(Part(said[0].turn.index, said[-1].turn.index, text))
    return parts


def _lines(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    lines: list[list[Sentence]] = []
    for sentence in sentences:
        line = lines[-1] if lines else []
        alone = sentence.essential and sentence.section in ("constraint", "task", "state")
        full = sum(len(each.text) for each in line) > _LONG_LINE
        new_list = line and line[-1].listed and line[-1].lead not in ("", sentence.lead)
        if line and line[0].exchange == sentence.exchange and not (alone or full or new_list):
            line.append(sentence)
        else:
            lines.append([sentence])
    return lines


def _entity(sentence: Sentence) -> Entity:
    section = sentence.section or "task"
    status = "open" if section == "task" else "active"
    said = Attribute(section, sentence.text, sentence.turn.index, None, False)
    return Entity.of(sentence, _ENTITY_TYPES[section], sentence.shown, status, [said])
