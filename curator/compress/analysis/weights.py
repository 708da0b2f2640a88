"""How much a phrase matters, by its sort and by who said it."""

import re
from collections.abc import Sequence

from curator.compress.analysis import cues
from curator.compress.analysis.model import TERM_WEIGHT, Phrase, Topic
from curator.compress.analysis.words import VAGUE, stems
from curator.text.tokens import rarity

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


def weight_of(phrase: Phrase, question: str) -> float:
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


def weigh_free_talk(topics: Sequence[Topic]) -> None:
    """Outside a request, what the assistant never takes up is mostly small talk."""
    sentences = [s for topic in topics for s in topic.sentences]
    taken_up = {word for s in sentences if not s.by_user for word in stems(s.text)}
    for sentence in (s for topic in topics if not topic.is_request for s in topic.sentences):
        reports = cues.FINISHED.search(sentence.text) and not sentence.asks
        for phrase in sentence.phrases:
            if not sentence.by_user:
                if phrase.sort != "term" and phrase.weight > 0:
                    phrase.weight += 0.2 if reports else 0.1
                phrase.weight = min(phrase.weight, TERM_WEIGHT)
            elif phrase.sort == "term" and taken_up.isdisjoint(phrase.key.split()):
                phrase.weight = min(phrase.weight, 0.25 + phrase.weight / 5)
            elif phrase.text.lower() in ("today", "tonight", "yesterday"):
                phrase.weight = 0.5
