"""The latest value wins: mark the phrases that no longer hold, and log each change."""

import re
from collections import defaultdict
from itertools import groupby
from typing import Literal

from curator.compress.analysis import cues, rivals
from curator.compress.analysis.model import MEASURES, Event, Phrase, Sentence, Topic
from curator.compress.analysis.repeats import absorb, earlier_same
from curator.compress.analysis.words import VAGUE

_DENIES = re.compile(r"(?i)instead of|rather than|not (?!\w+ \w+ )")
_DISCARDS = re.compile(
    r"(?i)\b(?:drop|replace|(?:chang|switch|renam|bump|rais|lower|mov)\w* (?:\S+ ){0,3}from)"
    r" (?:the )?$"
)
_FAULTS = re.compile(r" (?:is|was) (?:too|wrong|not enough)\b")
_LOOK_BACK = 60
_OVERSHADOWED = 0.7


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
        refused = any(s.kind == "detail" and cues.WANTS_ANOTHER.search(s.text) for s in sentences)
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
            fresh = [p for p in phrases if p.weight > 0 and not earlier_same(p, self._seen)]
            self._drop_offers(fresh)
        for phrase in phrases:
            if not self._is_repeat(phrase):
                for old in self._seen[-_LOOK_BACK:]:
                    if rivals.comparable(phrase, old, topic) and rivals.restates(phrase, old):
                        self._change(old, phrase, "a later value for the same thing")
                self._remember(phrase)

    def _is_repeat(self, phrase: Phrase) -> bool:
        if old := earlier_same(phrase, self._seen):
            absorb(old, phrase)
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
                    old for old in self._seen[-_LOOK_BACK:] if rivals.comparable(new, old, topic)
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
        if not (
            _DENIES.match(phrase.text) if phrase.negated else faulted or _DISCARDS.search(lead)
        ):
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
        adds = cues.ADDS.search(sentence.text) and not (again or cues.CHANGE.search(sentence.text))
        if sentence.asks or adds:
            return False
        known = {old for word in _index_words(new) for old in self._by_word[word][-_LOOK_BACK:]}
        far, near = (
            sorted(
                (old for old in some if rivals.comparable(new, old, topic)),
                key=lambda old: (-old.sentence.turn.index, old.sentence.order, old.start),
            )
            for some in (known, self._seen[-_LOOK_BACK:])
        )
        found = [old for old in far if rivals.are_namesakes(new, old, topic)]
        found = found or [old for old in near if rivals.are_neighbours(new, old, topic, again)]
        if not found and rivals.is_only_rival(new, far, topic):
            found = far
        for old in far:
            if found:
                break
            if subject := rivals.common_subject(new, old, self._before):
                found, new.asked = [old], subject
        if found and sentence.hedged:
            self._log("unsure", found[0], sentence, new, "said with doubt, so not applied")
        elif found:
            self._change(found[0], new, "a later value for the same thing")
        elif doubtful := [old for old in far if rivals.may_be_the_same(new, old, topic)]:
            self._log("unsure", doubtful[0], sentence, new, "may be a change, so both are kept")
            new.weight = max(new.weight, doubtful[0].weight)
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
        if old.label and (" " not in old.label.text or rivals.names(old) <= rivals.names(new)):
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
    return rivals.names(phrase) | rivals.counted(phrase) | sort
