"""How fresh and how useful a lesson is."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from curator.model import Entry, Pattern
from curator.store import layout
from curator.text.advice import advises, is_advice, is_imperative, length
from curator.text.filler import is_filler
from curator.text.sentences import sentences
from curator.text.words import split_words, stem, words

_HALF_LIFE_DAYS = {"lesson": 180, "decision": 90, "project": 30, "stack": 365, "asset": 365}
UNUSED = 0.7  # what a lesson seen today has before any use
FADED = 0.35  # one half-life with no use
LOW = 50
POINTS = {
    "advice": 30,
    "reason": 25,
    "type": 5,
    "tags": 10,
    "links": 10,
    "confidence": 10,
    "verification": 10,
}
_OF_ANY_ENTRY = ("advice", "reason")  # the rest are fields of curator's own format
_REASON = re.compile(r"\b(?:because|since|so that|otherwise|to avoid|to prevent)\b", re.IGNORECASE)
_TYPED = re.compile(r"^\W*type\W*:", re.IGNORECASE | re.MULTILINE)
_REPEAT_SHARE = 0.6  # a line with more of its words in another would only repeat that one
_LABEL = re.compile(r"[^,;]{1,40}?(?::| [–—-]) ")
_FEWEST_WORDS = 7  # fewer seldom say what the advice applies to
_STORY = re.compile(r"\b(?:I|my|was|were|had|got|did|didn't)\b|^\w+ed\b|\bagain\b")
_DEPENDENT = re.compile(r"^(?:this|that|it|also|same)\b|\b(?:these|those)\b|:$|→|->", re.IGNORECASE)
_COMFORTABLE = range(25, 160)


def freshness(pattern: Pattern, day: dt.date) -> float:
    """A product, so that passing time scales all lessons of a type alike and reorders none."""
    if pattern.expired:
        return 0.0
    age = max((day - last_touched(pattern.entries, pattern.used)).days, 0)
    recency = 0.5 ** (age / _HALF_LIFE_DAYS.get(pattern.type, _HALF_LIFE_DAYS["lesson"]))
    return float(recency * (1 - (1 - UNUSED) * 0.5 ** len(pattern.used)))


def last_touched(entries: Sequence[Entry], used: Sequence[dt.date]) -> dt.date:
    verified = (entry.written.fields.last_verified for entry in entries)
    return max([*(entry.day for entry in entries), *filter(None, verified), *used])


def lacks(entry: Entry, pattern: Pattern) -> list[str]:
    written, fields = entry.written, entry.written.fields
    has = {
        "advice": advises(written.statement),
        "reason": fields.why or _REASON.search(written.prose),
        "type": fields.category or fields.type != "lesson" or _TYPED.search(written.text),
        "tags": fields.tags,
        "links": fields.related or fields.evidence or pattern.related or len(pattern.entries) > 1,
        "confidence": pattern.confidence == "validated",
        "verification": fields.last_verified or pattern.used or pattern.promoted,
    }
    is_ours = layout.is_own_source(written.source) and not layout.is_daily_log(written.source)
    return [name for name in (POINTS if is_ours else _OF_ANY_ENTRY) if not has[name]]


def score(lacking: list[str]) -> int:
    return 100 - sum(POINTS[name] for name in lacking)


def says_nothing(entry: Entry) -> bool:
    """Filler stays an entry, with its id and any decision, but does not earn a promotion."""
    return is_filler(entry.written.statement) and not entry.written.fields.pinned


def clearest(entries: Sequence[Entry]) -> Entry:
    """Advice over a story, whole over terse, and the words that the others use too."""
    # A machine's capture must not be promoted on the strength of what others wrote.
    entries = [e for e in entries if e.written.fields.confidence != "auto"] or entries
    if len(entries) == 1:
        return entries[0]
    # Stop words count too. Without them, terse notes win over whole sentences.
    vocabulary = {e.id: set(map(stem, split_words(e.written.statement))) for e in entries}
    usage = Counter(each for stems in vocabulary.values() for each in stems)

    def clarity(entry: Entry) -> float:
        statement, stems = entry.written.statement, vocabulary[entry.id]
        repeats = sum(map(usage.__getitem__, stems)) - len(stems)
        shared = repeats / (len(entries) - 1) / max(len(stems), 1)
        length = len(statement)
        excess = max(_COMFORTABLE.start - length, 0) / 25 + max(length - _COMFORTABLE.stop, 0) / 200
        return (
            2 * shared
            + 0.6 * is_advice(statement)
            - 0.6 * bool(_STORY.search(statement))
            - 0.5 * bool(_DEPENDENT.search(statement))
            + 0.5 * (entry.written.rollup or entry.written.fields.confidence == "validated")
            - excess
        )

    return max(entries, key=clarity)


def best_first(patterns: Iterable[Pattern]) -> list[Pattern]:
    def merit(pattern: Pattern) -> tuple[object, ...]:
        hand_kept = any(entry.written.rollup for entry in pattern.entries)
        by_hand = pattern.pinned or pattern.endorsed or hand_kept
        support = len(pattern.sessions), pattern.importance
        return by_hand, _directness(pattern.statement), support, pattern.entries[-1].moment

    return sorted(patterns, key=merit, reverse=True)


def _directness(statement: str) -> int:
    """2 if it leads with what to do, 1 if that follows a label or a story, and otherwise 0."""
    if not is_advice(statement):
        return 0
    first = sentences(statement)[0]
    has_label = _LABEL.match(first) and not is_imperative(first)
    return 2 if is_advice(first) and not has_label and length(first) >= _FEWEST_WORDS else 1


def repeats(text: str, said: Iterable[str]) -> bool:
    """Whether one of `said` has most of its words."""
    own = words(text).keys()
    return any(len(own & words(other).keys()) > _REPEAT_SHARE * len(own) for other in said)
