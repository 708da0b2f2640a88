"""Which words of a statement name what to do, and which what to stop doing.

"Prefer A over B" and "Do not replace B with A" share all their words, and the NLI model often
takes them for one lesson. Their sentence shapes tell them apart.
"""

import re

from curator.matching.terms import stems

_CLAUSE_END = re.compile(r"(?<=[.;!?])\s+|\s+[—–]\s+|:\s+|,?\s+but\s+|,\s+and\s+")
_CONDITION = re.compile(r"^(?:when|whenever|if|for|in|on|while|inside|with)\b.*?,\s")
_REASON = re.compile(
    r"\s(?:because|since|so|otherwise|unless|when|if|as it|as they|which"
    r"|to (?:avoid|prevent|reduce|eliminate|keep|ensure|save|improve|skip))\b.*"
)
_NEGATED = re.compile(r"\b(?:do not|don't|never|avoid|stop|must not|should not|no longer)\b")
_REPLACE = re.compile(r"\b(?:replac|swap)\w*(.*?)\s(?:with|for|by)\s(.*)")
_INSTEAD_FIRST = re.compile(r"^(?:instead of|rather than)\s(.*?),\s(.*)")
_INSTEAD = re.compile(r"\s(?:instead of|rather than|in place of)\s|,\s(?:not|never)\s")
_PREFER = re.compile(r"\b(?:prefer|favou?r|choose|use)\b(.*?)\sover\s(.*)")
_LONGEST = 600  # characters; the advice comes first


def stances(statement: str) -> dict[str, int]:
    """1 for a stem that is only advised, and -1 for one that is only advised against."""
    wanted, unwanted = set[str](), set[str]()
    for clause in _CLAUSE_END.split(statement[:_LONGEST].lower().replace("’", "'")):
        advised, against = _sides(_REASON.sub("", _CONDITION.sub("", clause)))
        wanted.update(stems(advised))
        unwanted.update(stems(against))
    return dict.fromkeys(wanted - unwanted, 1) | dict.fromkeys(unwanted - wanted, -1)


def _sides(clause: str) -> tuple[str, str]:
    """What a clause advises, and what it advises against."""
    if turned := _INSTEAD_FIRST.match(clause):
        return turned[2], turned[1]
    negation = _NEGATED.search(clause)
    before, after = (clause[: negation.start()], clause[negation.end() :]) if negation else ("", "")
    choice = _choice(after if negation else clause)
    if not negation:
        return choice or (clause, "")
    return (f"{before} {choice[1]}", choice[0]) if choice else (before, after)


def _choice(clause: str) -> tuple[str, str] | None:
    if replaced := _REPLACE.search(clause):
        return replaced[2], replaced[1]
    if preferred := _PREFER.search(clause):
        return preferred[1], preferred[2]
    sides = _INSTEAD.split(clause, maxsplit=1)
    return (sides[0], sides[1]) if len(sides) == 2 else None
