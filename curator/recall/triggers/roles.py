"""What a sentence says of a command: to run it, not to run it, or neither.

A wrong FORBIDDEN or HARMFUL can deny the right command, so doubt ends in NAMED.
"""

import re
from enum import Enum, auto


class Role(Enum):
    FORBIDDEN = auto()  # "never run X"
    HARMFUL = auto()  # "X wipes the table"
    ADVISED = auto()  # "use X"
    OCCASION = auto()  # "before X", "X needs ..."
    NAMED = auto()


WARNINGS = (Role.FORBIDDEN, Role.HARMFUL)

# Words that may stand between a cue and the command: "never EVER RUN A BARE x".
_FILLER = r"""(?:\s+(?:ever|just|use|using|run|running|call|calling|invoke|do|doing|try|a|an|the|
    bare|plain|raw|global|system|with|via|through|to|pass|passing|add|adding|set|setting|you|we|
    reach\ for|command|any|be|every|each|your|flag))*\s*$"""
_NOT = r"never|not|cannot|\w+n't|dont|avoid|stop|no|no\ longer|nobody|forbid|ban"
_DISCOURAGE = r"""refrain|resist|quit|beware|(?:steer|stay|keep)\ clear|tempt\w+|mistake|bad\ idea
    |unsafe|dangerous|risky|wrong|pointless|forbidden|used\ to"""
_HARM = r"""(?:break|broke|fail|hang|hung|wipe|delete|destroy|drop|remove|overwr[io]te|clobber
    |corrupt|crash|lose|lost|leak|leave|left|skip|ignore|miss|kill|erase|nuke|discard|rewr[io]te
    |picks?\ up|sweeps?\ (?:up|in)|times?\ out|runs?\ out|thr[eo]ws?\ (?:away|out)
    |t(?:ook|akes)\ down
    |silently|too|deprecated|unsafe|dangerous|slow|wrong|flaky|deadlock|empties|resets|truncate
    )(?:s|es|d|ed|n|ped)?\b"""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


def _ending(cues: str) -> re.Pattern[str]:
    return _pattern(rf"\b(?:{cues}){_FILLER}")


_CODE = re.compile(r"`[^`]*`")
_ASIDE = _pattern(r"\b(never|not|\w+n't),\ [\w ]+,")  # "Do not, for any reason, run X"
_CLAUSE_END = _pattern(
    r"""[,;:(—–]|\ --?\ |\b(?:but|so|because|since|and|then
    |unless|until|except|without|other\ than)\b"""
)
_NEGATION = _pattern(rf"\b(?:{_NOT}|{_DISCOURAGE})\b")
_CONDITION = _pattern(r"\b(?:if|when|whenever|before\ you|that|which|to\ (?:avoid|stop))\b")
_DOUBLE_NEGATION = _pattern(r"\b(?:forget|skip|omit|hesitate|afraid|hurts?|harm|problem|why\ not)")
_MEANS = _pattern(r"\b(?:with|via|through|using|by\ running)(?:\ \w+)?\s*$")
_PROHIBITION = _pattern(
    r"\b(?:never|do\ not|don'?t|(?:must|should)(?:\ not|n't)|avoid|stop|nobody)\b"
)
_GERUND = _pattern(rf"\s*(?!\w*thing)\w+ing(?:\ [\w-]+){{0,3}}?{_FILLER}")

_FORBIDS = _ending(
    rf"""{_NOT}|instead\ of|rather\ than|over|in\ place\ of|replace[sd]?|away\ from|off|clear\ of
    |beware(?:\ of)?|(?:switched|moved|migrated)\ from"""
)
_REMINDS = _ending(
    r"""(?:never|not|\w+n't)\ (?:forget|skip|omit|drop|remove|leave(?:\ o\w+)?)|without
    |forg[eo]t(?:ting)?|omitting|skipping|leaving\ o\w+|in\ favou?r\ of"""
)
_DISCARDS = _pattern(r"\s*(?:just\ |we\ )?(?:skip|omit|drop|dropped|retired|leave\ o\w+)\s+$")
_LEFT_OUT = _pattern(r"\ (?:off|out)\b")
_BAD_LABEL = _pattern(r"(?:[❌✗✘🚫⛔]\W?|^\W*(?:bad|wrong|incorrect):)\s*$")
_GOOD_LABEL = _pattern(r"(?:[✅✓✔]\W?|\b(?:good|right|correct|better|fix|instead):)\s*$")
_OCCASION = _ending(r"before|after|when|whenever|while|during|if|once|until|every|each|for|on")
_ADVISES = _ending(
    r"""uses?|using|run|prefer|call|via|through|with|try|always|pass|add|set|needs?|requires?
    |include|export|give\ it|specify|except|other\ than|anything\ but
    |stick\ (?:to|with)|(?:switch|move|migrate)d?\ to|only|do|then|by\ running|is"""
)
_HARM_WITH = _pattern(rf"\b{_HARM}(?:\ \w+){{0,3}}\ (?:with|under)(?:\ the)?\s*$")
_TO = re.compile(r"\bto\s+$")
_OUTDATED = _pattern(r"\b(?:system|global|bare|plain|globally\ installed)\s+$")

_NEEDS = re.compile(r"\s*(?:\w+ )?(?:needs?|requires?|must|should|has to|without|only)\b(?! n)")
_HELPS = _pattern(
    r"""\s*(?:instead\b(?!\ of)|fixe[sd]|solve[sd]|avoids|prevents|works\b
    |is\ (?:the\ (?!wrong|worst|cause|reason)\w+|fine|safer?|faster|enough|required|mandatory))"""
)
_BANNED = _pattern(
    r"""(?:\ [\w-]+){0,4}?\ (?:is|are|must|should)
    (?:\ (?:\w+\ )?(?:banned|forbidden|prohibited|off.limits|a\ (?:bad\ idea|mistake|trap|no-go))
    |(?:\ not|n't|\ never)\ (?:allowed|permitted|safe|ok|be))"""
)
_EXCEPTION = re.compile(r"\b(?:without|unless|until)\b")
_FEW_WORDS = r"(?:\s+(?!(?:to|so|for|because|when|if)\b)[^\s,;:]+){0,4}?\s+"
_HARMS = _pattern(rf"{_FEW_WORDS}(?:{_HARM}|(?:(?:does|will|do|can|is)\ ?not|\w+n't|never)\b)")
_HARMLESS = _pattern(rf"\s+(?:(?:does|will|can)\ ?not|\w+n't|never)\ {_HARM}")
_USE_IT = _pattern(r"\b(?:use|run|prefer|pass)\ (?:it|that|this)\b")

_INTRODUCES = re.compile(r"(?:[:—–]| --?|->|→)\s*$")
_POINTS_AHEAD = _pattern(r"\b(?:this|these|following|run|use|do)\W*$")
_CONTRAST = _pattern(rf"\w,\ (?:{_NOT}|do\ not)\b|instead\ of|rather\ than")
_ANY_HARM = _pattern(rf"\b{_HARM}")


def role_of(before: str, after: str, following: str = "") -> Role:
    """From the sentence on both sides of the command, and the sentence that follows."""
    before = _ASIDE.sub(r"\1", _CODE.sub("`_`", before))
    clause = _CLAUSE_END.split(before)[-1]
    role = _told(before[-80:], clause, after)
    if role is Role.NAMED and _INTRODUCES.search(before) and not after.strip(" ."):
        return _introduced(before)
    if role in (Role.NAMED, Role.HARMFUL):
        return _referred_to(f"{after}; {following}".partition("`")[0]) or role
    return role


def is_adverse(words: str) -> bool:
    """Whether they deny something or tell of harm."""
    return bool(_NEGATION.search(words) or _ANY_HARM.search(words))


def _told(before: str, clause: str, after: str) -> Role:
    if _REMINDS.search(before) or _GOOD_LABEL.search(before):
        return Role.ADVISED
    is_left_out = clause.lower().endswith("leave ") and _LEFT_OUT.match(after)
    if is_left_out or _BAD_LABEL.search(before) or _DISCARDS.match(clause):
        return Role.FORBIDDEN
    is_advice = bool(_ADVISES.search(before))
    # A negation reaches to the end of its clause, or to the command that it is about.
    is_negated = is_advice and _is_negated(clause.rpartition("`")[2])
    if is_negated or _FORBIDS.search(before) or _BANNED.match(after):
        return Role.OCCASION if _EXCEPTION.search(after) else Role.FORBIDDEN
    return _unforbidden(before, clause, after, is_advice)


def _unforbidden(before: str, clause: str, after: str, is_advice: bool) -> Role:
    if _OCCASION.search(before):
        return Role.OCCASION
    if _OUTDATED.search(before) or (_HARM_WITH.search(clause) and _is_statement(clause)):
        return Role.HARMFUL
    is_subject = _GERUND.match(clause) and after[:2].strip().isalpha()  # "Using X breaks it"
    if (is_advice and not is_subject) or _HELPS.match(after):
        return Role.ADVISED
    if _NEEDS.match(after) or _TO.search(before):
        return Role.OCCASION
    return Role.HARMFUL if _HARMS.match(after) and not _HARMLESS.match(after) else Role.NAMED


def _is_negated(clause: str) -> bool:
    if _MEANS.search(clause) and not _PROHIBITION.search(clause):
        return False  # "It is not slow with X" describes, and forbids nothing
    is_excused = _CONDITION.search(clause) or _DOUBLE_NEGATION.search(clause)
    return bool(_NEGATION.search(clause)) and not is_excused and not _is_order_to_stop(clause)


def _is_order_to_stop(clause: str) -> bool:
    """In "Stop the server with X" and "Avoid the prompt with X", X is the means."""
    return bool(re.match(r"(?i)\s*(?:stop|quit|avoid) (?!\w+ing\b)", clause))


def _is_statement(clause: str) -> bool:
    """Such as "It hangs with X", as against "Delete it with X" and "You can delete it with X"."""
    return bool(re.search(r"\S \b(?:hang|hung|fail|crash|break|broke|deadlock|flaky|time)", clause))


def _introduced(lead: str) -> Role:
    """A command after a colon shows how to do what was said before it."""
    if _CONTRAST.search(lead):
        return Role.ADVISED
    if _NEGATION.search(lead):
        is_example = _POINTS_AHEAD.search(lead) and _is_negated(lead)
        return Role.FORBIDDEN if is_example else Role.NAMED
    return Role.NAMED if _ANY_HARM.search(lead) else Role.ADVISED


def _referred_to(rest: str) -> Role | None:
    """As in "X deletes the cache, so run it first", or "so never run it"."""
    found = _USE_IT.search(rest)
    if not found:
        return None
    if _is_negated(_CLAUSE_END.split(rest[: found.start()])[-1]):
        return Role.OCCASION if _EXCEPTION.search(rest) else Role.FORBIDDEN
    is_limited = re.search(r"(?i)\b(?:only|with|if|when)\b", rest)
    return Role.OCCASION if is_limited else Role.ADVISED
