"""The latest value wins: mark what is repeated or replaced, and what has expired."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from curator.compress.cues import ADDS
from curator.compress.model import (
    MEASURES,
    TERM_WEIGHT,
    Event,
    Phrase,
    Section,
    Sentence,
    Topic,
)
from curator.compress.tiers import conflicts, cues
from curator.compress.tiers.cues import VAGUE
from curator.compress.tiers.quantities import is_relative

_HALF_LIFE_DAYS: dict[Section | None, int] = {
    "constraint": 730,
    "person": 365,
    "decision": 180,
    "preference": 180,
    "task": 60,
    "detail": 30,
}
_EXPIRES_BELOW = 0.2
_DOUBT = 0.5
_DENIES = re.compile(r"(?i)instead of|rather than|not (?!\w+ \w+ )")
_DISCARDS = re.compile(
    r"(?i)\b(?:drop|replace|(?:chang|switch|renam|bump|rais|lower|mov)\w* (?:\S+ ){0,3}from)"
    r" (?:the )?$"
)
_FAULTS = re.compile(r" (?:is|was) (?:too|wrong|not enough)\b")
_LOOK_BACK = 60
_OVERSHADOWED = 0.7
_BOTH_SAID_IT = 0.2
_LOOK_BACK_FOR_REPEATS = 200


class Drift:
    """Reads a conversation's topics in order."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._by_word: defaultdict[str, list[Phrase]] = defaultdict(list)
        self._by_key: dict[str, Phrase] = {}
        self._seen: list[Phrase] = []  # in this topic
        self._before: list[Sentence] = []  # the last turn's

    def follow(self, topic: Topic) -> None:
        self._seen = []
        refused = False
        for turn, group in groupby(topic.sentences, lambda sentence: sentence.turn):
            sentences = list(group)
            if turn.role == "user":
                refused = self._from_user(sentences, topic)
            else:
                self._from_assistant(sentences, topic, refused and topic.is_request)
            self._before = sentences

    def _from_user(self, sentences: list[Sentence], topic: Topic) -> bool:
        """Gives whether the user turned down what there was."""
        if cues.DECLINES.match(sentences[0].text):
            self._decline(sentences[0])
        refused = any(
            s.section == "detail" and cues.WANTS_ANOTHER.search(s.text) for s in sentences
        )
        failed = any(cues.FAILED.search(sentence.text) for sentence in self._before)
        if failed and cues.AGREES.match(sentences[0].text):
            self._accept_alternative(topic)
        again = refused or failed
        phrases = [phrase for sentence in sentences for phrase in sentence.phrases]
        settled = {self._take_back(phrase, phrases) for phrase in phrases}
        for phrase in phrases:
            if phrase.withdrawn or self._is_repeat(phrase):
                continue
            phrase.unsure = phrase.sentence.hedged
            if phrase.weight > 0 and not phrase.negated and phrase not in settled:
                proposes = bool(cues.PROPOSES.search(phrase.sentence.text))
                refused |= self._replace(phrase, topic, again or proposes)
            self._remember(phrase)
        return refused

    def _from_assistant(self, sentences: list[Sentence], topic: Topic, refused: bool) -> None:
        phrases = [phrase for sentence in sentences for phrase in sentence.phrases]
        if refused:
            fresh = [p for p in phrases if p.weight > 0 and not _earlier_same(p, self._seen)]
            self._drop_offers(fresh)
        for phrase in phrases:
            if not self._is_repeat(phrase):
                for old in self._seen[-_LOOK_BACK:]:
                    if conflicts.comparable(phrase, old, topic) and conflicts.restates(phrase, old):
                        self._change(old, phrase, "a later value for the same thing")
                self._remember(phrase)

    def _is_repeat(self, phrase: Phrase) -> bool:
        if old := _earlier_same(phrase, self._seen):
            _absorb(old, phrase)
        return bool(old)

    def _remember(self, phrase: Phrase) -> None:
        self._seen.append(phrase)
        self._by_key[phrase.key] = phrase if phrase.sort == "term" else self._first(phrase)
        for word in _index_words(phrase):
            self._by_word[word].append(phrase)

    def _first(self, phrase: Phrase) -> Phrase:
        """The user's own saying of a value stands for the assistant's."""
        known = self._by_key.get(phrase.key)
        ours = known and known.live and known.sentence.by_user and not phrase.sentence.by_user
        return known if known and ours else phrase

    def _decline(self, answer: Sentence) -> None:
        for sentence in self._before:
            if not sentence.by_user and cues.SUGGESTS.search(sentence.text):
                for phrase in sentence.phrases:
                    if phrase.live and phrase.sort == "name" and phrase.text not in answer.text:
                        phrase.withdrawn = True
                        self._log("changed", phrase, answer, None, "the user said no to it")

    def _accept_alternative(self, topic: Topic) -> None:
        """The assistant could not do it then, and named another day or time."""
        for new in (phrase for sentence in self._before for phrase in sentence.phrases):
            if new.live and new.sort in ("day", "time"):
                earlier = [
                    old for old in self._seen[-_LOOK_BACK:] if conflicts.comparable(new, old, topic)
                ]
                if earlier:
                    self._change(earlier[-1], new, "the user took the assistant's alternative")

    def _take_back(self, phrase: Phrase, turn: list[Phrase]) -> Phrase | None:
        """For Y in "X instead of Y", "X, not Y" and "from Y to X", where Y was said before: X."""
        sentence, old = phrase.sentence, self._by_key.get(phrase.key)
        if not old or not old.live or sentence.hedged or sentence.asks:
            return None
        lead = sentence.text[: phrase.start]
        faulted = _FAULTS.match(sentence.text, phrase.end) and cues.CHANGE.search(sentence.text)
        denied = _DENIES.match(phrase.text)
        if not (denied if phrase.negated else faulted or _DISCARDS.search(lead)):
            return None
        others = [p for p in turn if p.key != phrase.key and p.key not in VAGUE and not p.negated]
        sorts = ("amount", "number") if old.sort in ("amount", "number") else (old.sort,)
        alike = [other for other in others if other.sort in sorts]
        if not alike:
            return None
        new = min(alike, key=lambda p: (p.sentence is not sentence, abs(p.start - phrase.start)))
        self._change(old, new, "named as replaced")
        if faulted:
            phrase.weight = 0
        else:
            phrase.withdrawn = True
        return new

    def _replace(self, new: Phrase, topic: Topic, again: bool) -> bool:
        sentence = new.sentence
        adds = ADDS.search(sentence.text) and not (again or cues.CHANGE.search(sentence.text))
        if sentence.asks or adds:
            return False
        known = {old for word in _index_words(new) for old in self._by_word[word][-_LOOK_BACK:]}
        far, near = (
            sorted(
                (old for old in some if conflicts.comparable(new, old, topic)),
                key=lambda old: (-old.sentence.turn.index, old.sentence.place, old.start),
            )
            for some in (known, self._seen[-_LOOK_BACK:])
        )
        found = conflicts.replaced(new, far, near, topic, again)
        if found and sentence.hedged:
            self._log("unsure", found[0], sentence, new, "said with doubt, so not applied")
        elif found:
            self._change(found[0], new, "a later value for the same thing")
        elif near and topic.is_request and new.sort in ("day", "time"):
            near[0].weight *= _OVERSHADOWED
        return bool(found) and not sentence.hedged

    def _drop_offers(self, fresh: list[Phrase]) -> None:
        """What the assistant offered before gives way to the same sorts of value in a new offer."""
        for old in self._seen[-_LOOK_BACK:]:
            if old.sentence.by_user or not old.live or old.sort in ("code", "term"):
                continue
            new = next((p for p in fresh if (p.sort, p.unit) == (old.sort, old.unit)), None)
            if new and old.text.casefold() not in new.sentence.turn.text.casefold():
                old.withdrawn = True
                if old.weight > 0.4:
                    self._log("changed", old, new.sentence, None, "something else was asked for")

    def _change(self, old: Phrase, new: Phrase, reason: str) -> None:
        self._log("changed", old, new.sentence, new, reason)
        old.successor = new
        if old.label and (
            " " not in old.label.text or conflicts.names(old) <= conflicts.names(new)
        ):
            old.label.weight = 0
        new.echoes += [old.sentence.turn.index, *old.echoes[-3:]]
        new.weight = max(new.weight, old.weight)
        if not new.label and not new.asked:
            new.asked = old.label.text if old.label else old.asked
        if new.sort == "number" and old.sort == "amount" and " " in old.text:
            new.sort, new.unit = old.sort, old.unit
            new.text = f"{new.text} {old.text.partition(' ')[2]}"
        new.link = old.link if new.link in ("", "to", "about") else new.link

    def _log(
        self,
        event: Literal["changed", "unsure"],
        old: Phrase,
        cause: Sentence,
        new: Phrase | None,
        reason: str,
    ) -> None:
        self.events.append(
            Event(
                turn=cause.turn.index,
                event=event,
                reason=reason,
                old=old.text,
                new=new.text if new else None,
                old_turn=old.sentence.turn.index,
            )
        )


def _index_words(phrase: Phrase) -> set[str]:
    sort = {f"<{phrase.sort} {phrase.unit}>"} if phrase.sort in MEASURES else set()
    return conflicts.names(phrase) | conflicts.counted(phrase) | sort


def _earlier_same(phrase: Phrase, earlier: list[Phrase]) -> Phrase | None:
    said = (
        old for old in reversed(earlier[-_LOOK_BACK_FOR_REPEATS:]) if old.live and old.weight > 0
    )
    return next((old for old in said if _same(phrase, old)), None)


def _same(new: Phrase, old: Phrase) -> bool:
    if new.negated != old.negated or new.sentence is old.sentence:
        return False
    if {new.sort, old.sort} <= {"name", "term"}:
        ours, theirs = set(new.key.split()), set(old.key.split())
        if new.sort == old.sort == "name" and not new.sentence.by_user:
            return ours <= theirs
        return ours == theirs or (ours < theirs and new.sort == "term")
    if {new.sort, old.sort} <= {"amount", "number"}:
        echo = new.sentence.turn.index - old.sentence.turn.index == 1
        return new.key == old.key and (new.unit == old.unit or echo or not new.unit)
    if new.sort == old.sort == "time":  # "7:30" repeats "7:30 pm", and "7:30 am" does not
        shorter, longer = sorted((f"{new.key} ", f"{old.key} "), key=len)
        return longer.startswith(shorter)
    return (new.sort, new.key) == (old.sort, old.key)


def _absorb(old: Phrase, new: Phrase) -> None:
    """Keep the better spelling. What both sides say counts more."""
    new.repeats = old
    old.echoes.append(new.sentence.turn.index)
    echoed = new.sentence.by_user != old.sentence.by_user
    bonus = _BOTH_SAID_IT if echoed and (old.sort != "term" or old.sentence.by_user) else 0
    old.weight = max(old.weight + bonus, new.weight)
    if new.sentence.by_user:
        old.unsure = old.unsure and new.sentence.hedged
    if new.sort == "name" and old.text.casefold() in new.text.casefold():
        if old.sentence.by_user:
            old.weight = max(old.weight, 0.9)
        old.sort, old.text, old.key = "name", new.text, new.key
    elif old.sort == "term":
        old.weight = min(old.weight, TERM_WEIGHT)
    elif old.sort == "number" and new.sort == "amount":
        old.sort, old.text, old.unit, old.asked = "amount", new.text, new.unit, ""
    elif old.sort == "time" and len(new.key) > len(old.key):
        old.text, old.key = new.text, new.key
    elif old.sort in MEASURES and len(new.text.split()) + 2 < len(old.text.split()):
        old.text = new.text


def settle(sentences: Sequence[Sentence], end: dt.datetime | None) -> Iterator[Event]:
    """Bring the sentences up to the conversation's last turn."""
    for sentence in sentences:
        _follow_values(sentence)
    yield from _decay(sentences, end)
    for phrase in (phrase for sentence in sentences for phrase in sentence.phrases):
        if phrase.live and phrase.day and is_relative(phrase.text):
            turn, day = phrase.sentence.turn.index, str(phrase.day)
            yield Event(turn=turn, event="dated", reason="a relative day", old=phrase.text, new=day)


def _follow_values(sentence: Sentence) -> None:
    """A statement whose one name was replaced goes; one with a new figure is shown with that."""
    values = [phrase for phrase in sentence.phrases if phrase.sort != "term"]
    for phrase in sentence.phrases:
        latest = phrase.latest
        if sentence.section == "detail" or sentence.retired or latest is phrase:
            continue
        if phrase.sort not in MEASURES and len(values) < 2:
            sentence.retired = True
            if latest.sentence.section == "detail":
                latest.sentence.section = sentence.section
        elif len(latest.sentence.words) <= 4:  # it says no more than the new figure
            latest.sentence.section = "detail"


def _decay(sentences: Iterable[Sentence], end: dt.datetime | None) -> Iterator[Event]:
    """Set each sentence's trust as of the conversation's last turn, and retire the expired."""
    for sentence in sentences:
        time = sentence.turn.time
        said = [
            p.latest.sentence.turn.time for p in sentence.phrases if sentence.section != "detail"
        ]
        time = max(filter(None, [time, *said]), default=None)
        age = max((end - time) / dt.timedelta(1), 0) if end and time else 0
        trust = sentence.trust * (_DOUBT if sentence.hedged else 1)
        sentence.trust = trust * 0.5 ** (age / _HALF_LIFE_DAYS[sentence.section])
        reason = (
            "its trust has faded" if sentence.trust < _EXPIRES_BELOW else _lapsed(sentence, end)
        )
        if reason and not sentence.retired:
            if sentence.section != "detail" or any(
                p.live and p.weight > 0.5 for p in sentence.phrases
            ):
                yield Event(
                    turn=sentence.turn.index, event="expired", reason=reason, old=sentence.text
                )
            sentence.retired = True


def _lapsed(sentence: Sentence, end: dt.datetime | None) -> str:
    if end and sentence.section in ("constraint", "preference"):
        for phrase in sentence.phrases:
            day = phrase.latest.day
            if day and day < end.date() and cues.UNTIL.search(sentence.text[: phrase.start]):
                return f"it held until {day}"
    return ""
