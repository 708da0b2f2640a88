"""Whose address it is: a person's (`address`), or a business's (`venue_address`)."""

import re
from collections.abc import Sequence

from curator.compress.privacy.address_words import HOME_UNIT
from curator.compress.privacy.addresses import Address

_REACH = 160
_SHORT_LEAD_IN = 25  # "Sure, it is at": the address answers the question before it
_SENTENCE_END = re.compile(r"(?<!\b[A-Z][a-z])(?<!\b[A-Z])[.!?]\s+(?=\S)")
_HOME = re.compile(
    r"\b(?:my|our|your|his|her)(?: \w+)? (?:address(?:es)?|house|place|flat|apartment)\b"
    r"|\b(?:mum|mom|dad|mother|father|parent|sister|brother|son|daughter|friend|aunt|uncle"
    r"|grand\w{2,6})['’]?s\b"
    r"|\b(?:home(?! depot)|lives?(?= (?:at|on|in)\b|\?)|lived|living at|resid(?:es?|ing|ence)"
    r"|billing|shipping|mailing|postal|deliver\w{0,3}|ship(?:ped|s)?|on file"
    r"|mov(?:e|ed|ing) (?:in|out|to|from)|pick(?:ing)? (?:me|us|you|him|her) up)\b"
    r"|\b(?:sen[dt]|mail(?:ed)?)(?: \w+){0,4} to:?\s{0,3}\Z",
    re.IGNORECASE,
)
_SOMEONES = re.compile(r"(?<!\b[Ii]t)['’]s (?:house|place|flat|apartment)\b")
_VENUE = re.compile(
    r"\b(?:restaurant|caf[eé]|bar|pub|bakery|hotel|hostel|motel|museum|gallery|theat(?:er|re)"
    r"|cinema|stadium|arena|venue|concert|conference|airport|station|clinic|hospital|dentist"
    r"|pharmacy|salon|gym|shop|store|mall|library|school|university|church|office|branch)\b"
    r"[^.!?\n]{0,40}?(?:\b(?:at|on|is|in)|[,:(]) ?\Z"
    r"|\b(?:cab|taxi|ride|uber|lyft|directions|take (?:me|us)|drive (?:me|us))\b"
    r"[^.!?\n]{0,40}?\bto \Z"
    r"|\b(?:destination|venue)\b|\bwhere\b[^.!?\n]{0,30}\b(?:go|going|headed|heading)\b"
    r"|\b(?:table|room|reservation|tickets?)\b[^.!?\n]{0,30}\bat \Z",
    re.IGNORECASE,
)
_HOME_AFTER = re.compile(
    r"[ ,(]{1,3}(?:(?:which|that|it)(?: is|['’]s) |is |as )?"
    r"(?:(?:my|our|your|his|her) (?:\w+ )?(?:home|house|address|place|flat)|where \w+ lives?)\b",
    re.IGNORECASE,
)
_HOME_UNIT = re.compile(rf"\b{HOME_UNIT}")


def kinds(turns: Sequence[tuple[str, str]], found: Sequence[Sequence[Address]]) -> dict[str, str]:
    """The kind of each street address: that of its first mention, unless one calls it a home."""
    result: dict[str, str] = {}
    for turn, ((role, text), addresses) in enumerate(zip(turns, found, strict=True)):
        for address in addresses:
            before = _lead_in(text, address.start, turns[turn - 1][1] if turn else "")
            if _is_home(role, text, address, before):
                result[address.street] = "address"
            elif role == "assistant" or _VENUE.search(before):
                result.setdefault(address.street, "venue_address")
            else:
                result.setdefault(address.street, "address")
    return result


def _lead_in(text: str, start: int, previous: str) -> str:
    own = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    if start <= _SHORT_LEAD_IN and previous.endswith("?"):
        return f"{_SENTENCE_END.split(previous[-_REACH:])[-1]} {own}"
    return own


def _is_home(role: str, text: str, address: Address, before: str) -> bool:
    if _HOME.search(before) or _SOMEONES.search(before) or _HOME_AFTER.match(text, address.end):
        return True
    # The assistant also gives out flats that are to let.
    return role != "assistant" and bool(_HOME_UNIT.search(text, address.start, address.end))
