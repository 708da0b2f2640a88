"""Divide everyday talk into topics, and weigh its sentences and phrases.

A topic `is_request` when it opens with a short wish ("I need a hotel") in a conversation with no
code. The rules for requests, here and in conflicts.py and drift.py, were fitted to booking
dialogues. They are frozen. Do not extend them or build on them.
"""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from curator.agents.conversation import Turn
from curator.compress.cues import (
    ADDS,
    FINISHED,
    PERSON,
    RULES_HEADING,
    TASKS_HEADING,
)
from curator.compress.model import (
    TERM_WEIGHT,
    Phrase,
    Section,
    Sentence,
    Topic,
    is_filler,
    stems,
)
from curator.compress.tiers import cues
from curator.compress.tiers.cues import VAGUE
from curator.compress.tiers.phrases import label, phrases_in
from curator.text.tokens import rarity
from curator.text.words import stem

_PAUSE = dt.timedelta(minutes=10)
_MOST_TURNS = 14
_MOST_TURNS_OF_A_REQUEST = 42
_LONGEST_REQUEST = 300  # characters
_NOUN = 0.27  # verbs and small talk weigh less
_THEME = 4
_QUESTION = 300  # characters
_PROPER = re.compile(r"(?<=[a-z] )[A-Z][\w'’-]+")
_TAG = re.compile(r"(?i), (?:\w+n['’]t \w+|right|ok|okay|yes|no)\?$")
_FROM_USER = {"amount": 0.85, "number": 0.7, "masked": 0.7}
_FROM_ASSISTANT = {
    "name": 0.65,
    "code": 0.5,
    "day": 0.6,
    "time": 0.6,
    "money": 0.48,
    "amount": 0.3,
    "number": 0.3,
    "masked": 0.1,
}
_COUNTS_RESULTS = re.compile(
    r"(?i)(?:found|located|have|got|there(?:'s| are| is)|^yes|^sure)\W*(?:a )?$"
)
_BEFORE_A_VERB = re.compile(
    r"(?i)(?:^|\b(?:to|i|we|you|will|can|please|be|am|let's)\W*|'(?:ll|m)) ?$"
)
_STREET = re.compile(r"\d+\w? .*\w")
_STATEMENT_WEIGHT = 2.0
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "task": cues.TASK,
    "constraint": cues.CONSTRAINT,
    "preference": cues.PREFERENCE,
    "decision": cues.DECISION,
    "person": PERSON,
}


def weigh(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Topic]:
    topics = topics_of(turns)
    proper = frozenset(w for s in sentences for w in _PROPER.findall(s.text) if not is_filler(w))
    by_turn: defaultdict[int, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        by_turn[sentence.turn.index].append(sentence)
    for number, topic in enumerate(topics):
        question = ""
        for turn in topic.turns:
            said, unanswered = by_turn[turn.index], question
            for sentence in said:
                sentence.topic, sentence.phrases = number, phrases_in(sentence, proper)
                _sort(sentence, topic.is_request)
                label(sentence, unanswered)
                for phrase in sentence.phrases:
                    phrase.weight = _weight_of(phrase, question)
                unanswered = "" if sentence.phrases else unanswered
            question = " ".join(sentence.text for sentence in said if sentence.asks)[-_QUESTION:]
            topic.sentences += said
        _name(topic)
        _find_outcome(topic)
    _weigh_free_talk(topics)
    return topics


def _sort(sentence: Sentence, in_request: bool) -> None:
    text = sentence.text
    question = (text.endswith("?") and not _TAG.search(text)) or (
        cues.ASKS.match(text) and text[-1] not in ".!"
    )
    sentence.asks = bool(question) and not (sentence.by_user and cues.REQUEST.search(text))
    sentence.hedged = sentence.by_user and bool(cues.HEDGE.search(text))
    lead_in = text.endswith(":") and len(sentence.words) < 4
    states = sentence.words and not (sentence.asks or sentence.hedged or sentence.pasted or lead_in)
    sentence.section = _section_of(sentence, in_request) if states else "detail"
    sentence.weight = 0 if sentence.section == "detail" else _STATEMENT_WEIGHT


def _section_of(sentence: Sentence, in_request: bool) -> Section:
    text, heading = sentence.text, sentence.heading if sentence.listed else ""
    to_do = text.startswith("[ ]") or cues.TASK.search(heading) or TASKS_HEADING.search(heading)
    if not sentence.by_user:
        return "task" if not in_request and (to_do or cues.LEFT_OPEN.search(text)) else "detail"
    if to_do or RULES_HEADING.search(heading):
        return "task" if to_do else "constraint"
    if cues.CANCELS.match(text):
        return "decision"
    section = next((name for name, cue in _SECTIONS.items() if cue.search(text)), None)
    if in_request:  # where "let's go with that one" is just one of the details
        return section if section and section != "decision" else "detail"
    return section or ("preference" if cues.LIKES.search(text) else "detail")


def topics_of(turns: Sequence[Turn]) -> list[Topic]:
    spoken = [turn for turn in turns if turn.role in ("user", "assistant")]
    pause = _pause_in(spoken)
    technical = any("`" in turn.text or turn.files for turn in turns)
    topics: list[Topic] = []
    for turn in spoken:
        before = topics[-1].turns if topics else []
        moves_on = not before or (turn.role == "user" and _moves_on(turn, before))
        if moves_on or (turn.role == "user" and _breaks_off(turn, topics[-1], pause)):
            fresh = _begins_work(turn, before, moves_on)
            began = len(topics) if fresh or not topics else topics[-1].work_began
            topics.append(
                Topic([], began, fresh and len(turn.text) <= _LONGEST_REQUEST and not technical)
            )
        topics[-1].turns.append(turn)
    return topics


def _pause_in(turns: Sequence[Turn]) -> dt.timedelta:
    """In a slow conversation, only a gap far longer than its usual one is a pause."""
    gaps = [b.time - a.time for a, b in pairwise(turns) if a.time and b.time]
    return max(_PAUSE, 8 * dt.timedelta(0, median(g.total_seconds() for g in gaps or [_PAUSE])))


def _begins_work(turn: Turn, before: list[Turn], moves_on: bool) -> bool:
    closed = moves_on or any(cues.THANKS.search(last.text[-200:]) for last in before[-3:])
    opening = turn.text[:_LONGEST_REQUEST]
    fresh = closed and (cues.WISH.search(opening) or (before and moves_on))
    return bool(fresh) and not (before and cues.GOES_BACK.search(opening))


def _breaks_off(turn: Turn, topic: Topic, pause: dt.timedelta) -> bool:
    before, last = topic.turns, topic.turns[-1]
    if turn.time and last.time and turn.time - last.time > pause:
        return True
    most = _MOST_TURNS_OF_A_REQUEST if topic.is_request else _MOST_TURNS
    return len(before) >= most and not last.text.rstrip().endswith("?")


def _moves_on(turn: Turn, before: list[Turn]) -> bool:
    last = before[-1]
    ending, opening = last.text[-300:].rstrip(), turn.text[:300]
    offered = cues.OFFERS_MORE.search(ending)
    if (ending.endswith("?") and not offered) or not stems(opening):
        return False
    if last.role == "assistant" and cues.CLOSES.search(ending):
        return True
    request = cues.NEW_REQUEST.search(opening)
    if not request or len(before) < 4 or cues.FAILED.search(ending):
        return False
    subject = stems(opening[request.end() :])[:2]
    known = {word for earlier in before for word in stems(earlier.text[:1000])}
    moves_on = offered or cues.SUCCEEDED.search(ending) or ADDS.search(opening)
    return bool(moves_on) and known.isdisjoint(subject)


def _name(topic: Topic) -> None:
    """Name it by the term of its opening that it comes back to most."""
    counts = Counter(word for s in topic.sentences for word in s.words)
    terms = _terms(topic)
    if terms:
        enough = _THEME - 1 if topic.is_request else len(topic.sentences)  # then the first wins
        best = max(terms, key=lambda term: min(max(counts[w] for w in term.key.split()), enough))
        topic.title = _trimmed(best.text.split(), counts, topic.is_request)


def _terms(topic: Topic) -> list[Phrase]:
    terms = [
        phrase
        for sentence in topic.sentences
        if sentence.by_user and sentence.section == "detail" and not sentence.hedged
        for phrase in sentence.phrases
        if phrase.sort == "term" and not phrase.negated and not VAGUE.issuperset(phrase.key.split())
    ]
    terms = terms if topic.is_request else [term for term in terms if term.weight >= _NOUN]
    if topic.is_request:
        first = [term for term in terms if term.sentence.turn is terms[0].sentence.turn]
        terms = [term for term in first if term.weight >= _NOUN] or first
    return terms


def _find_outcome(topic: Topic) -> None:
    for sentence in topic.sentences:
        if topic.is_request and not sentence.by_user and not sentence.asks:
            if cues.FAILED.search(sentence.text):
                topic.outcome = "failed"
            elif cues.CANCELLED.search(sentence.text):
                topic.outcome = "cancelled"
            elif cues.SUCCEEDED.search(sentence.text):
                topic.outcome = "done"


def _trimmed(words: list[str], counts: Counter[str], is_request: bool) -> str:
    """Up to the word that recurs most. Outside a request, only a real theme makes a title."""
    last = max(range(len(words)), key=lambda at: (counts[stem(words[at])], at))
    if is_request:
        return " ".join(words[: last + 1])
    return words[last] if counts[stem(words[last])] >= _THEME else ""


def _weight_of(phrase: Phrase, question: str) -> float:
    """`question` is what the other side has just asked, if anything."""
    if not phrase.sentence.by_user:
        return _from_assistant(phrase)
    if phrase.sort != "term":
        return _FROM_USER.get(phrase.sort, 1.0) * (0.6 if phrase.sentence.asks else 1)
    text, words = phrase.sentence.text, phrase.text.split()
    if phrase.sentence.asks or VAGUE.issuperset(phrase.key.split()):
        return 0.0
    weight = 0.2 + 0.4 * max(map(rarity, words))
    if question:
        weight += 0.15
    if len(words) > 1:
        weight += 0.1
    lone = len(words) == 1 and len(phrase.sentence.phrases) > 1
    if lone and _BEFORE_A_VERB.search(text[: phrase.start]) and phrase.end < len(text) - 1:
        weight /= 2
    # "I leave on Monday" only borrows its verb from "When do you leave?"
    borrowed = cues.OPEN_QUESTION.search(question) and " or " not in question
    if cues.THANKS.search(text) or (borrowed and set(stems(question)) >= set(phrase.key.split())):
        weight /= 2
    return min(weight, TERM_WEIGHT)


def _from_assistant(phrase: Phrase) -> float:
    sentence = phrase.sentence
    if phrase.sort == "term":
        return 0.0 if sentence.asks else 0.05 + 0.15 * max(map(rarity, phrase.text.split()))
    if phrase.sort in ("amount", "number") and _COUNTS_RESULTS.search(
        sentence.text[: phrase.start]
    ):
        return 0.0
    if phrase.sort == "name" and _STREET.fullmatch(phrase.text) and phrase.link:
        return 0.35
    listing = sentence.asks and re.search(r" or |\betc\b", sentence.text)
    return _FROM_ASSISTANT[phrase.sort] * (0.55 if listing else 1)


def _weigh_free_talk(topics: Sequence[Topic]) -> None:
    """Outside a request, what the assistant never takes up is mostly small talk."""
    sentences = [s for topic in topics for s in topic.sentences]
    taken_up = {word for s in sentences if not s.by_user for word in s.words}
    for sentence in (s for topic in topics if not topic.is_request for s in topic.sentences):
        reports = FINISHED.search(sentence.text) and not sentence.asks
        for phrase in sentence.phrases:
            if not sentence.by_user:
                if phrase.sort != "term" and phrase.weight > 0:
                    phrase.weight += 0.2 if reports else 0.1
                phrase.weight = min(phrase.weight, TERM_WEIGHT)
            elif phrase.sort == "term" and taken_up.isdisjoint(phrase.key.split()):
                phrase.weight = min(phrase.weight, 0.25 + phrase.weight / 5)
            elif phrase.text.lower() in ("today", "tonight", "yesterday"):
                phrase.weight = 0.5
