"""Where an address ends: the flat, town, region, country and postcode after its street."""

import re
from typing import NamedTuple

from curator.compress.privacy.address_words import (
    JOINING,
    MONTH_OR_DAY,
    NAME,
    PARTICLE,
    POSTCODE,
    UNIT,
    WORD,
)

_MOST_PARTS = 9
# A new line may be quoted or indented.
_GAP = re.compile(
    r"(?:(?<=\d)\.(?= (?i:apt|suite)|\r?\n[ ,>]))?"
    r"(?:[ ,]{0,3}(?P<line>(?:\r?\n[ \t>|,]{0,12}){1,2})|(?P<comma> ?, {0,2})| {1,2})"
)
_UNIT = re.compile(UNIT)
_POSTCODE = re.compile(POSTCODE)
_IN_BRACKETS = rf"(?: \({WORD}(?: {WORD})?\))?"
_STATE = rf"[A-Z]{{2}}(?= {POSTCODE})"  # IN, ON and OR are also common words
_TOWN = re.compile(
    rf"{_STATE}|(?:(?i:st|ft|mt)\. )?{NAME}"
    rf"(?: (?!{UNIT})(?:(?:{PARTICLE}|of|upon|nad) ){{0,2}}{NAME}){{0,4}}{_IN_BRACKETS}"
)
_TOWN_IN_ANY_CASE = re.compile(rf"{WORD}(?: (?!{UNIT}){WORD}){{0,3}}{_IN_BRACKETS}")
_BEFORE_POSTCODE = re.compile(rf",?[ \r\n]{{1,6}}{POSTCODE}")
_LINE_END = re.compile(r"[.?]?[ ,]{0,3}(?:\r?\n|\Z)")
_PHRASE_END = re.compile(
    rf" ?(?:[.,;!?)\"”\r\n]|\Z)| (?!(?:is|was|has|will|would|can)\b)(?:{JOINING}|{MONTH_OR_DAY})"
    rf"| {UNIT}| [(–—-]"
)


class Locality(NamedTuple):
    end: int
    towns: int
    has_postcode: bool


def locality(text: str, end: int, lower_case: bool) -> Locality:
    """What follows the street that ends at `end`. In `lower_case`, capitals are no guide."""
    towns, has_postcode = 0, False
    for _ in range(_MOST_PARTS):
        gap = _GAP.match(text, end)
        if not gap:
            break
        paragraph = gap[0].count("\n") > 1
        if part := _UNIT.match(text, gap.end()):
            end = part.end()
            continue
        if not has_postcode and (part := _postcode(text, gap, towns)):
            has_postcode = True
        elif part := _town(text, gap, lower_case and not has_postcode, towns):
            if paragraph and (has_postcode or not _BEFORE_POSTCODE.match(text, part.end())):
                break
            towns += 1
        else:
            break
        end = part.end()
    return Locality(end, towns, has_postcode)


def _postcode(text: str, gap: re.Match[str], towns: int) -> re.Match[str] | None:
    """A number before a lower-case word is more likely a count."""
    code = _POSTCODE.match(text, gap.end())
    if code is None or (towns and gap[0] == " "):
        return code
    ends = _PHRASE_END.match(text, code.end()) or _TOWN.match(text, code.end() + 1)
    return code if ends or len(code[0]) >= 5 else None


def _town(text: str, gap: re.Match[str], lower_case: bool, towns: int) -> re.Match[str] | None:
    """A name that stands alone, and is not the subject of the next clause or a label."""
    any_case = lower_case or towns or gap["line"]
    town = _TOWN_IN_ANY_CASE.match(text, gap.end()) if any_case else None
    if town:
        alone = (gap["line"] or (lower_case and gap["comma"])) and _LINE_END.match(text, town.end())
        if alone or _BEFORE_POSTCODE.match(text, town.end()):
            return town
    if town := _TOWN.match(text, gap.end()):
        ends = _PHRASE_END.match(text, town.end()) or _BEFORE_POSTCODE.match(text, town.end())
        return town if ends else None
    return None
