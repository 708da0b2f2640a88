"""Phrases and sentences as a reader of the memory gets them."""

import re
from collections.abc import Iterator, Sequence

from curator.compress.cues import FORBIDS
from curator.compress.model import (
    MEASURES,
    Phrase,
    Sentence,
    Topic,
    stems,
)
from curator.compress.tiers import cues
from curator.compress.tiers.cues import VAGUE
from curator.compress.tiers.quantities import is_relative

_OPENING = re.compile(
    r"(?i)^(?:(?:no(?= use)|(?:no|yes please|yes|ok|okay|oh|well|hi|hello|sorry|thanks|good|great)"
    r"[,.!]|(?:and|also|but|so(?! much))\b|btw|hmm|wait(?=,)|scratch that|actually|by the way"
    r"|one more thing|please|remember(?= that|[,:])(?: that)?|to-?do:)[,:]? )+"
)
_PAUSE = re.compile(r"[,;] | (?=(?:because|since|as it|which) )")
_CONDITION = re.compile(
    r"(?i)(?:but |and )?(?:if|unless|when|only|except|not|never|until)\b(?! you don)"
)
_BEFORE_WITHDRAWN = re.compile(r"(?i)(?:\b(?:from|drop|replace))?(?: the)?[ ,]*$")
_IDLE_LINKS = ("of", "about")
_OWN = re.compile(r"(?i)\b(?:i|my|we|our)\b")
_LEANS = re.compile(r"(?i)^\W*(?:\w+ ){0,3}?(?:it|they|them|one|there)\b")


def value(phrase: Phrase) -> str:
    """A relative day keeps its wording and gains the date."""
    dated = phrase.day and is_relative(phrase.text)
    return f"{phrase.text} ({phrase.day})" if dated else phrase.text


def whole(sentence: Sentence) -> str:
    """The sentence with each value as it stands now."""
    return _current(sentence, 0, len(sentence.text))


def _passage(chosen: Sequence[Phrase]) -> str:
    """The stretches between commas that hold these phrases, with any condition on them."""
    sentence = chosen[0].sentence
    text, done = "", None
    for start, end in _stretches(sentence):
        inside = [phrase for phrase in sentence.phrases if start <= phrase.start < end]
        wanted = [phrase for phrase in chosen if phrase in inside]
        if not wanted and not _CONDITION.match(sentence.text, start):
            done = None
            continue
        if all(map(_can_be_shown, inside)):
            words = _current(sentence, start, end)
        else:
            words = _telegram(wanted, "")
        if done:  # it follows the stretch before, so the sentence's own comma joins them
            text += sentence.text[done:start]
        elif text and words:
            text += ", "
        text += words
        done = end
    return _qualified(_OPENING.sub("", text.rstrip(".!")) or text, chosen)


def _can_be_shown(phrase: Phrase) -> bool:
    return _holds(phrase) or (phrase.withdrawn and phrase.sentence.by_user)


def _qualified(text: str, chosen: Sequence[Phrase]) -> str:
    asked = next((p.asked for p in chosen if p.asked and p.asked not in text), "")
    unsure = any(phrase.unsure for phrase in chosen) and "unsure: " not in text
    if asked:
        text = f"{asked}: {text}"
    return f"unsure: {text}" if unsure else text


def _stretches(sentence: Sentence) -> Iterator[tuple[int, int]]:
    start = 0
    for cut in _PAUSE.finditer(sentence.text):
        if not any(phrase.start <= cut.start() < phrase.end for phrase in sentence.phrases):
            yield start, cut.start()
            start = cut.end()
    yield start, len(sentence.text)


def length_of_passage(phrase: Phrase) -> int:
    return next(end - start for start, end in _stretches(phrase.sentence) if phrase.start < end)


def _current(sentence: Sentence, start: int, end: int) -> str:
    text = sentence.text[:end]
    for phrase in reversed(sentence.phrases):
        if start <= phrase.start < end:
            before, after = text[: phrase.start], text[phrase.end :]
            if phrase.withdrawn and sentence.by_user:
                text = _BEFORE_WITHDRAWN.sub("", before) + after
            else:
                text = before + value(phrase.latest) + after
    return text[start:].strip()


def statement(sentence: Sentence, topic_title: str = "") -> str:
    """The same without its small talk, and with its subject if it holds for that alone."""
    text = whole(sentence)
    text = _OPENING.sub("", text) or text
    heading = sentence.heading.rstrip(":") if sentence.listed else ""
    if heading and sentence.section == "constraint" and FORBIDS.search(heading):
        return f"{heading}: {text}"
    local = _LEANS.match(text) or not (cues.LASTING.search(text) or _OWN.search(text))
    return f"{topic_title.capitalize()}: {text}" if topic_title and local else text


def is_current(sentence: Sentence) -> bool:
    return all(map(_holds, sentence.phrases))


def only_names_the_past(phrase: Phrase) -> bool:
    """The "page size" of "the page size is 500", once that has changed."""
    named = (other for other in phrase.sentence.phrases if other.label is phrase)
    return any(other.sort in MEASURES and other.latest is not other for other in named)


def name_of(phrase: Phrase) -> str:
    """What the value is, as far as its sentence says."""
    return " ".join(
        filter(None, [phrase.label.text if phrase.label else phrase.asked, phrase.link])
    )


def _telegram(chosen: Sequence[Phrase], title: str) -> str:
    """Some phrases of one sentence, each with the words that say what it is."""
    titled = set(stems(title))
    text, last = "", None
    for phrase in sorted({*chosen, *_labels(chosen, titled)}, key=lambda phrase: phrase.start):
        follows = last is not None and phrase.label is last
        idle = phrase.link in _IDLE_LINKS or phrase.sort == "term"
        link = phrase.link if follows or not idle else ""
        asked = phrase.asked if phrase in chosen and _informs(phrase.asked, titled) else ""
        joined = follows or (last is not None and last.clause == phrase.clause and bool(link))
        words = [asked, link, value(phrase)]
        gap = _conjunction(last, phrase) or (" " if joined else ", ") if last else ""
        text += gap + " ".join(filter(None, words))
        last = phrase
    return f"unsure: {text}" if any(phrase.unsure for phrase in chosen) else text


def _labels(chosen: Sequence[Phrase], titled: set[str]) -> Iterator[Phrase]:
    for phrase in chosen:
        label = phrase.label
        if label and (phrase.negated or label.negated or _informs(label.text, titled)):
            yield label


def _conjunction(first: Phrase, second: Phrase) -> str:
    gap = first.sentence.text[first.end : second.start]
    return gap if gap in (" and ", " or ") else ""


def _holds(phrase: Phrase) -> bool:
    source = phrase.repeats or phrase
    return not (source.successor or source.withdrawn)


def _informs(label: str, titled: set[str]) -> bool:
    return not (titled | VAGUE).issuperset(stems(label))


def topic_line(topic: Topic, chosen: dict[Sentence, list[Phrase] | None], style: str) -> str:
    """A line of the summary, from the phrases chosen of each sentence, or None for all of it."""
    title = topic.request_title[:1].upper() + topic.request_title[1:]
    text, speaker = "", "user"
    for sentence in sorted(chosen, key=lambda sentence: sentence.place):
        phrases = chosen[sentence]
        role = sentence.turn.role if style != "phrases" or not phrases else ""
        if not phrases or (style == "sentences" and is_current(sentence)):
            words = whole(sentence)
        elif style == "phrases":
            words = _telegram(phrases, title)
        else:
            words = _passage(phrases)
        if text:
            text += " " if text[-1] in ".!?" else "; "
        if role and role != speaker:
            text += f"{role}: "
            speaker = role
        text += words
    if title:
        text = f"{title} ({topic.outcome}): {text}" if topic.outcome else f"{title}: {text}"
    return text
