"""Where a conversation turns to something else, and what each stretch of it is about.

A topic `is_request` when it opens with a short wish ("I need a hotel") in a conversation with no
code. That is the booking mode: its rules, here and in rivals.py, drift.py and weights.py, were
fitted to booking dialogues. They are frozen. Do not extend them or build on them.
"""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from curator.agents.conversation import Turn
from curator.compress.analysis import cues
from curator.compress.analysis.model import Topic
from curator.compress.analysis.words import VAGUE, stem, stems

_PAUSE = dt.timedelta(minutes=10)
_MOST_TURNS = 14
_MOST_TURNS_OF_A_REQUEST = 42
_LONGEST_REQUEST = 300  # characters
_NOUN = 0.27  # verbs and small talk weigh less
_THEME = 4


def topics_of(turns: Sequence[Turn]) -> list[Topic]:
    spoken = [turn for turn in turns if turn.role in ("user", "assistant")]
    gaps = [b.time - a.time for a, b in pairwise(spoken) if a.time and b.time]
    # In a slow conversation, only a gap far longer than its usual one is a pause.
    pause = max(_PAUSE, 8 * dt.timedelta(0, median(g.total_seconds() for g in gaps or [_PAUSE])))
    technical = any("`" in turn.text or turn.files for turn in turns)
    topics: list[Topic] = []
    for turn in spoken:
        before = topics[-1].turns if topics else []
        moves_on = not before or (turn.role == "user" and _moves_on(turn, before))
        if moves_on or (turn.role == "user" and _breaks_off(turn, topics[-1], pause)):
            closed = moves_on or any(cues.THANKS.search(last.text[-200:]) for last in before[-3:])
            opening = turn.text[:_LONGEST_REQUEST]
            fresh = closed and (cues.WISH.search(opening) or (before and moves_on))
            fresh = bool(fresh) and not (before and cues.GOES_BACK.search(opening))
            began = len(topics) if fresh or not topics else topics[-1].work_began
            topics.append(Topic([], began, fresh and opening == turn.text and not technical))
        topics[-1].turns.append(turn)
    return topics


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
    moves_on = offered or cues.SUCCEEDED.search(ending) or cues.ADDS.search(opening)
    return bool(moves_on) and known.isdisjoint(subject)


def describe(topic: Topic) -> None:
    """Name it by the term of its opening that it comes back to most, and see how it ended."""
    counts = Counter(word for s in topic.sentences for word in set(stems(s.text)))
    terms = [
        phrase
        for sentence in topic.sentences
        if sentence.by_user and sentence.kind == "detail" and not sentence.hedged
        for phrase in sentence.phrases
        if phrase.sort == "term" and not phrase.negated and not VAGUE.issuperset(phrase.key.split())
    ]
    terms = terms if topic.is_request else [term for term in terms if term.weight >= _NOUN]
    if topic.is_request:
        first = [term for term in terms if term.sentence.turn is terms[0].sentence.turn]
        terms = [term for term in first if term.weight >= _NOUN] or first
    if terms:
        enough = _THEME - 1 if topic.is_request else len(topic.sentences)  # then the first wins
        best = max(terms, key=lambda term: min(max(counts[w] for w in term.key.split()), enough))
        topic.title = _trimmed(best.text.split(), counts, topic.is_request)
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
