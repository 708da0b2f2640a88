"""The layout of everyday talk: statements, a line for each topic, and the latest turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from curator.agents.conversation import Turn
from curator.compress.model import KEY_WEIGHT, Phrase, Sentence, Topic, stems
from curator.compress.page import Heading, Item, Layout, Page, Part, Style
from curator.compress.reversals import without_repeats
from curator.compress.tiers import cues, phrasing
from curator.compress.tiers.drift import Drift, settle
from curator.compress.tiers.entities import entities_of
from curator.compress.tiers.weighing import weigh
from curator.compress.verification import Entity, Expected
from curator.text.tokens import count_tokens

_COARSE_AFTER = 100  # turns
_RECENT_TURNS = 6
_RESERVED_TURNS = 2
_RESERVED_SHARE = 0.2
_WORTH_A_PLACE = 0.3
_DISTINCTIVE = 0.45
_OLD_DETAIL = 0.85
_LETTERS_A_TOKEN = 4


class Tiers(Layout):
    kind = "memory"
    allocations = "balanced", "facts first", "shortest facts first"
    checked = "the statements, names, dates and figures that curator picked"
    headings: ClassVar[dict[Heading, str]] = {
        "constraint": "Constraints",
        "decision": "Decisions",
        "preference": "Preferences",
        "person": "People",
        "task": "Open tasks",
        "summary": "Summary, oldest first",
    }

    def __init__(self, thread: str, turns: Sequence[Turn], sentences: list[Sentence]) -> None:
        super().__init__(thread, turns, sentences)
        self._topics = weigh(turns, sentences)
        drift = Drift()
        for topic in self._topics:
            drift.follow(topic)
        self.events += drift.events

    def settle(self) -> None:
        end = max((turn.time for turn in self.turns if turn.time), default=None)
        self.events += settle(self.sentences, end)
        live = [sentence for sentence in self.sentences if not sentence.retired]
        self.essential = without_repeats(s for s in live if s.section != "detail")
        self._details = [sentence for sentence in live if sentence.section == "detail"]
        # The statements give these values as they stand now, so the summary need not.
        self._stated = {p.latest for sentence in self.essential for p in sentence.phrases}
        self._stated |= {phrase.label for phrase in self._stated if phrase.label}
        found = [
            Expected((phrasing.statement(s),), s.turn.index, s.section or "")
            for s in self.essential
        ]
        found += (Expected((p.text,), p.sentence.turn.index, "detail") for p in self._key_phrases)
        self.expected = sorted(found, key=lambda fact: fact.turn or 0)

    def everything(self) -> list[Item]:
        return [*self.essential, *self._phrases]

    def choose(self, page: Page, allocation: str) -> Page:
        newest_first = self.essential[::-1]
        constraints = [sentence for sentence in newest_first if sentence.section == "constraint"]
        facts: list[Sentence | Phrase] = [s for s in newest_first if s.section != "constraint"]
        facts += self._key_phrases
        if allocation == "shortest facts first":
            constraints.sort(key=_cost)
            facts.sort(key=_cost)
            free_talk = (n for n, topic in enumerate(self._topics) if not topic.is_request)
            page = page.filled(Style(number, "phrases") for number in free_talk)
        latest = self._latest(_RESERVED_TURNS, _RESERVED_SHARE * page.budget)
        order: list[Item] = [*constraints]
        order += [*latest, *facts] if allocation == "balanced" else [*facts, *latest]
        order += (phrase for phrase in self._phrases if phrase.weight >= _DISTINCTIVE)
        order += (topic for topic in self._topics[::-1] if topic.title and len(topic.turns) > 3)
        page = page.filled(order).filled(self._phrases)
        page = page.filled(self._latest(_RECENT_TURNS, page.budget), rounds=1)
        return page.filled([*self._in_sentences(), *self._other_sentences()], rounds=1)

    def lines(self, said: list[Sentence]) -> list[str]:
        return [self._worded(sentence) for sentence in said]

    def summary(self, page: Page) -> list[Part]:
        styles = {item.topic: item.name for item in page.items if isinstance(item, Style)}
        parts = []
        for number, chosen in _details_on(page).items():
            topic = self._topics[number]
            # The values of a request explain themselves; free talk needs its own words.
            style = styles.get(number, "phrases" if topic.is_request else "passages")
            text = phrasing.topic_line(topic, chosen, style)
            parts.append(Part(topic.turns[0].index, topic.turns[-1].index, text))
        told = {part.first for part in parts}
        bare = [i for i in page.items if isinstance(i, Topic) and i.turns[0].index not in told]
        if bare:
            bare.sort(key=lambda topic: topic.turns[0].index)
            titles = ", ".join(dict.fromkeys(topic.title.lower() for topic in bare))
            span = bare[0].turns[0].index, bare[-1].turns[-1].index
            parts.insert(0, Part(*span, f"Also discussed: {titles}"))
        return parts

    def entities(self, page: Page) -> list[Entity]:
        statements = {s: self._worded(s) for s in page.sentences if s.section != "detail"}
        return entities_of(statements, self._topics, _details_on(page))

    def _worded(self, sentence: Sentence) -> str:
        topic = self._topics[sentence.topic]
        one_of_many = topic.is_request and self._topics[-1].work_began > 0
        return phrasing.statement(sentence, topic.title if one_of_many else "")

    @cached_property
    def _phrases(self) -> list[Phrase]:
        """The values worth a place, best for their length first."""
        titles = [set(stems(topic.request_title)) for topic in self._topics]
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
    def _key_phrases(self) -> list[Phrase]:
        return [phrase for phrase in self._phrases if phrase.weight >= KEY_WEIGHT]

    def _worth(self, phrase: Phrase) -> float:
        age = _OLD_DETAIL if self._is_old(phrase.sentence) else 1
        request = self._topics[phrase.sentence.topic].is_request
        cost = _cost(phrase) if request else phrasing.length_of_passage(phrase) / _LETTERS_A_TOKEN
        return float(age * phrase.weight * phrase.sentence.trust / (cost + 2) ** 0.2)

    def _is_old(self, sentence: Sentence) -> bool:
        return sentence.turn.index < len(self.turns) - _COARSE_AFTER

    def _latest(self, most: int, tokens: float) -> list[Turn]:
        """Newest first. A turn is never cut, so one that is too long is passed over."""
        found = []
        for turn in self.spoken[: -most - 1 : -1]:
            # A turn this long cannot fit, so counting the rest of it would only waste time.
            cost = count_tokens(turn.text[: 20 * int(tokens + 1)])
            if cost <= tokens:
                found.append(turn)
                tokens -= cost
        return found

    def _other_sentences(self) -> Iterator[Sentence]:
        """All else that still holds and says something, for when there is room to spare."""
        for sentence in sorted(self._details, key=lambda s: (s.by_user, s.place), reverse=True):
            says = any(p.live and p.weight > 0 and p not in self._stated for p in sentence.phrases)
            polite = cues.THANKS.search(sentence.text) or cues.CLOSES.search(sentence.text)
            if says and phrasing.is_current(sentence) and not (polite or self._is_old(sentence)):
                yield sentence

    def _in_sentences(self) -> Iterator[Style]:
        """Newest first, so that the summary is coarser with age."""
        for number, topic in reversed(list(enumerate(self._topics))):
            if topic.sentences and not self._is_old(topic.sentences[-1]):
                yield Style(number, "sentences")


def _details_on(page: Page) -> dict[int, dict[Sentence, list[Phrase] | None]]:
    """By topic, the phrases chosen from each sentence; None where it is given whole."""
    found: defaultdict[int, dict[Sentence, list[Phrase] | None]] = defaultdict(dict)
    for item in page.items:
        if isinstance(item, Phrase):
            phrases = found[item.sentence.topic].setdefault(item.sentence, [])
            if phrases is not None:
                phrases.append(item)
        elif isinstance(item, Sentence) and item.section == "detail":
            found[item.topic][item] = None
    return dict(sorted(found.items()))


def _cost(fact: Sentence | Phrase) -> int:
    if isinstance(fact, Sentence):
        return count_tokens(fact.text)
    return count_tokens(f" {phrasing.name_of(fact)} {phrasing.value(fact)}".replace("  ", " "))
