"""One phrase stands for all that say the same thing within a topic."""

from curator.compress.analysis.model import MEASURES, TERM_WEIGHT, Phrase
from curator.compress.analysis.rivals import PLACES

_BOTH_SAID_IT = 0.2
_LOOK_BACK = 200


def earlier_same(phrase: Phrase, earlier: list[Phrase]) -> Phrase | None:
    said = (old for old in reversed(earlier[-_LOOK_BACK:]) if old.live and old.weight > 0)
    return next((old for old in said if _same(phrase, old)), None)


def _same(new: Phrase, old: Phrase) -> bool:
    if new.negated != old.negated or new.sentence is old.sentence:
        return False
    if {new.sort, old.sort} <= {"name", "term"}:
        ours, theirs = set(new.key.split()), set(old.key.split())
        if new.sort == old.sort == "name" and not new.sentence.by_user:
            return ours <= theirs or _spells_out(new, old)
        return ours == theirs or (ours < theirs and new.sort == "term")
    if {new.sort, old.sort} <= {"amount", "number"}:
        echo = new.sentence.turn.index - old.sentence.turn.index == 1
        return new.key == old.key and (new.unit == old.unit or echo or not new.unit)
    if new.sort == old.sort == "time":  # "7:30" repeats "7:30 pm", and "7:30 am" does not
        shorter, longer = sorted((f"{new.key} ", f"{old.key} "), key=len)
        return longer.startswith(shorter)
    return (new.sort, new.key) == (old.sort, old.key)


def _spells_out(new: Phrase, old: Phrase) -> bool:
    """The assistant gives the full name of what the user has just asked for."""
    follows = old.sentence.by_user and new.sentence.turn.index - old.sentence.turn.index <= 3
    return follows and new.key.startswith(f"{old.key} ") and old.link not in PLACES


def absorb(old: Phrase, new: Phrase) -> None:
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
