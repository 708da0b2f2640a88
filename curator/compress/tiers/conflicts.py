"""Whether a new value and an earlier one are values of the same thing.

A wrong yes puts a false fact in the memory, while a wrong no only keeps one too many.
"""

import re

from curator.compress.model import (
    MEASURES,
    Phrase,
    Topic,
    stems,
    words_in,
)
from curator.compress.tiers import cues
from curator.compress.tiers.cues import VAGUE

_PLACES = {"in": "in", "around": "in", "near": "in", "from": "from", "to": "to"}
_SPANS = set(stems("ms s seconds minutes hours days nights weeks months years"))
# Many different things are counted in these, so they do not name one.
_UNITS = _SPANS | set(stems("people percent mb gb")) | {"%", ""}
_LIMITS = set(stems("max maximum cap limit"))
# The two ends of a journey or a period differ, whatever else they are called.
_START = re.compile(r"(?i)\b(?:from|depart|leav|start|pick|check\w*.?in|begin)")
_END = re.compile(r"(?i)\b(?:until|till|return|back|arriv|end|drop|check\w*.?out)")
_VERSION = re.compile(r"(.+) \d[\d.]*")
_DEFINITE = re.compile(r"(?i)\b(?:my|our|the) (?:\S+ ){0,4}$")
_NEAR = 14  # turns


def replaced(
    new: Phrase, far: list[Phrase], near: list[Phrase], topic: Topic, again: bool
) -> list[Phrase]:
    """The values that `new` may replace, by the surest sign that any of them shows."""
    found = [old for old in far if _are_namesakes(new, old, topic)]
    found = found or [old for old in near if _are_neighbours(new, old, topic, again)]
    return found or (far if _is_only_candidate(new, far, topic) else [])


def names(phrase: Phrase) -> set[str]:
    """The stems of what the value is called: "budget" for the sum in "my budget is $900"."""
    label = phrase.label.key.split() if phrase.label else []
    if phrase.label and phrase.label.label and VAGUE.issuperset(label):
        label = phrase.label.label.key.split()  # "the meeting has been moved to"
    version = _VERSION.fullmatch(phrase.text)
    if phrase.sort == "name" and version:
        label = stems(version[1])  # "Python 3.12" is a value of "Python"
    return {"limit" if word in _LIMITS else word for word in (*label, *stems(phrase.asked))} - VAGUE


def counted(phrase: Phrase) -> set[str]:
    """What an amount counts, if that tells it from others: "retries", but not "seconds"."""
    return {phrase.unit} - _UNITS if phrase.sort == "amount" else set()


def _is_end(phrase: Phrase) -> bool:
    """Whether it ends a period or a journey, and so cannot replace the start of one."""
    before = [p for p in phrase.sentence.phrases if phrase.start - 5 <= p.end <= phrase.start]
    closes_a_range = phrase.link == "to" and any(p.sort == phrase.sort for p in before)
    ranges = phrase.sort in ("day", "time") and not cues.CHANGE.search(phrase.sentence.text)
    return (closes_a_range and ranges) or bool(_END.search(_lead(phrase)))


def _lead(phrase: Phrase) -> str:
    return f"{phrase.label.text if phrase.label else phrase.asked} {phrase.link}"


def _turns_apart(new: Phrase, old: Phrase) -> int:
    return new.sentence.turn.index - old.sentence.turn.index


def _signals_change(phrase: Phrase) -> bool:
    sentence = phrase.sentence
    no = cues.BARE_NO.match(sentence.turn.text)
    follows_no = no and sentence.turn.text[no.end() :].lstrip().startswith(sentence.text)
    return bool(follows_no or cues.CHANGE.search(sentence.text))


def comparable(new: Phrase, old: Phrase, topic: Topic) -> bool:
    if not old.live or old.unsure or old.negated or old.weight <= 0 or not _turns_apart(new, old):
        return False
    if new.key == old.key or _is_end(new) != _is_end(old):
        return False
    if {new.sort, old.sort} <= {"number", "amount"} and new.unit != old.unit:
        if new.unit and (new.unit in _SPANS) != (old.unit in _SPANS):
            return False
        named = names(new) & (names(old) | {old.unit})
        answers = _turns_apart(new, old) <= 2 and _signals_change(new) and topic.is_request
        return bool(named and not new.unit) or answers
    if {new.sort, old.sort} <= {"name", "term"} and _same_head(new, old):
        return True
    return (new.sort, new.unit) == (old.sort, old.unit) and new.sort != "term"


def _same_head(new: Phrase, old: Phrase) -> bool:
    """As in "window seat" and "aisle seat"."""
    ours, theirs = new.key.split(), old.key.split()
    common = all(phrase.text.split()[-1].islower() for phrase in (new, old))
    return common and len(ours) == len(theirs) == 2 and ours[1] == theirs[1] not in VAGUE


def _are_namesakes(new: Phrase, old: Phrase, topic: Topic) -> bool:
    """Both are called the same. `topic` is the new one's."""
    ours, theirs = names(new), names(old)
    cued = _signals_change(new)
    same = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    if cued and not same and (new.link == "to" or not (ours and theirs)):
        same = bool(counted(old) & (counted(new) | ours))
    if not same or new.sort == "term":
        return False
    if new.sort not in MEASURES and not _is_renamed(new, old, topic):
        return False
    if old.sentence.topic >= topic.work_began:
        return True
    # Another piece of work has its own dates and prices, but not its own "my budget".
    lead = new.sentence.text[: new.label.start if new.label else new.start]
    stated = "detail" not in (old.sentence.section, new.sentence.section)
    return stated or (cued and (not topic.is_request or bool(_DEFINITE.search(lead))))


def _is_renamed(new: Phrase, old: Phrase, topic: Topic) -> bool:
    links = {_PLACES.get(phrase.link, "") for phrase in (new, old)}
    moved = new.link == "to" and cues.CHANGE.search(new.sentence.text[: new.start])
    if len(links) > 1 and not (moved and old.link != "from"):
        return False
    stated = old.sentence.section == new.sentence.section == "person"
    return stated or bool(_signals_change(new) and names(new) - words_in(topic.request_title))


def _is_only_candidate(new: Phrase, others: list[Phrase], topic: Topic) -> bool:
    """ "Make that 5 nights" can only mean the one number of nights that the user has given."""
    if new.sort not in ("amount", "money") or len(others) != 1 or not _signals_change(new):
        return False
    old = others[0]
    both_limits = old.sentence.section == new.sentence.section == "constraint"
    corrects = cues.CORRECTS.search(new.sentence.text) and not (names(new) and names(old))
    ours = old.sentence.by_user and old.sentence.topic >= topic.work_began
    return ours and bool(both_limits or corrects)


def _are_neighbours(new: Phrase, old: Phrase, topic: Topic, again: bool) -> bool:
    """Nothing names them alike, but one follows the other closely.

    `again` is for a turn that asks for something else, or follows a failure.
    """
    titled = set(stems(topic.title))
    ours, theirs = names(new) - titled, names(old) - titled
    cued = _signals_change(new)
    if _turns_apart(new, old) > (_NEAR if topic.is_request else 4):
        return False
    if new.sort in ("name", "term"):
        return cued if _same_head(new, old) else _takes_its_place(new, old, ours, theirs, topic)
    if new.sort in ("code", "masked"):
        return cued and not ours and _shape(new) == _shape(old)
    return _follows_measure(new, old, ours, theirs, topic, again)


def _follows_measure(
    new: Phrase, old: Phrase, ours: set[str], theirs: set[str], topic: Topic, again: bool
) -> bool:
    cued = _signals_change(new)
    if ours and theirs and not ours & theirs and not _same_end(new, old):
        return False
    if ours and not theirs and not (topic.is_request or old.sentence.by_user):
        return False
    if new.sort == "number":
        return cued and (old.sort == "amount" or _shape(new) == _shape(old))
    plain = topic.is_request and old.sentence.by_user and old.sentence.section == "detail"
    return cued or (plain and (again or not ours - theirs or _same_end(new, old)))


def _takes_its_place(
    new: Phrase, old: Phrase, ours: set[str], theirs: set[str], topic: Topic
) -> bool:
    swaps = re.search(r"(?i)\binstead\b", new.sentence.text)
    if not old.sentence.by_user:
        reworded = swaps and new.text[0] == old.text[0] == '"'
        corrected = cues.READS_BACK.search(old.sentence.text) and new.link == old.link != ""
        return bool(reworded or corrected) and _turns_apart(new, old) == 1
    place = _PLACES.get(new.link)
    if place and place == _PLACES.get(old.link) and (topic.is_request or _signals_change(new)):
        return not (ours and theirs) or bool(ours & theirs) or _same_end(new, old)
    return bool(swaps) and new.link == old.link and not (ours and theirs)


def restates(new: Phrase, old: Phrase) -> bool:
    """The assistant's "the new total is" against its own earlier "the total is"."""
    if new.sort not in MEASURES or old.sentence.by_user or not (new.label and old.label):
        return False
    says_so = _signals_change(new) or new.label.key.startswith("new ")
    return says_so and new.label.key.removeprefix("new ") == old.label.key.removeprefix("new ")


def _same_end(new: Phrase, old: Phrase) -> bool:
    return _is_end(new) or all(_START.search(_lead(phrase)) for phrase in (new, old))


def _shape(phrase: Phrase) -> str:
    if phrase.sort == "number":
        return re.sub(r"\d", "0", phrase.text) if len(phrase.text) > 2 else "0"
    return re.sub(r"[^\W_]+", "a", phrase.key)
