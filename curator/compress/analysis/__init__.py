"""From scrubbed turns to the statements and values that still hold. Needs no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from curator.agents.conversation import Turn
from curator.compress.analysis.drift import Drift
from curator.compress.analysis.labels import label
from curator.compress.analysis.model import Event, Sentence, Topic
from curator.compress.analysis.revisions import revise
from curator.compress.analysis.topics import describe, topics_of
from curator.compress.analysis.trust import block, decay
from curator.compress.analysis.utterances import sentences_of
from curator.compress.analysis.values import phrases_in
from curator.compress.analysis.weights import weigh_free_talk, weight_of
from curator.compress.analysis.when import is_relative
from curator.compress.analysis.words import is_stop_word

_QUESTION = 300  # characters
_PROPER = re.compile(r"(?<=[a-z] )[A-Z][\w'’-]+")


@dataclass(frozen=True, slots=True)
class Analysis:
    turns: list[Turn]  # with the blocked sentences blanked out
    topics: list[Topic]
    events: list[Event]

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for topic in self.topics for sentence in topic.sentences]


def analyse(scrubbed: Sequence[Turn]) -> Analysis:
    turns, events = block(scrubbed)
    analysis = Analysis(turns, topics_of(turns), events)
    spoken = (turn.text for topic in analysis.topics for turn in topic.turns)
    proper = frozenset(w for text in spoken for w in _PROPER.findall(text) if not is_stop_word(w))
    for number, topic in enumerate(analysis.topics):
        _read(topic, number, proper)
    weigh_free_talk(analysis.topics)
    drift = Drift()
    for topic in analysis.topics:
        drift.follow(topic)
    sentences = analysis.sentences
    events += [*drift.events, *revise(sentences)]
    events += decay(sentences, max((turn.time for turn in turns if turn.time), default=None))
    events += (
        Event(turn=s.turn.index, event="dated", reason="a relative day", old=p.text, new=str(p.day))
        for s in sentences
        for p in s.phrases
        if p.live and p.day and is_relative(p.text)
    )
    return analysis


def _read(topic: Topic, number: int, proper: frozenset[str]) -> None:
    question = ""
    for turn in topic.turns:
        found = sentences_of(turn, topic.is_request)
        unanswered = question
        for place, sentence in enumerate(found):
            sentence.topic, sentence.order = number, (turn.index, place)
            sentence.phrases = phrases_in(sentence, proper)
            label(sentence, unanswered)
            for phrase in sentence.phrases:
                phrase.weight = weight_of(phrase, question)
            unanswered = "" if sentence.phrases else unanswered
        question = " ".join(sentence.text for sentence in found if sentence.asks)[-_QUESTION:]
        topic.sentences += found
    describe(topic)
