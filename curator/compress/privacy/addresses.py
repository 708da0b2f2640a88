"""Find postal addresses by their layout, their street words and the words before them."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from curator.compress.privacy import address_words as w

_HOUSE = rf"{w.NUMBER},?"
_NAME = rf"(?!{w.UNIT})(?:{w.SHORTENED}|{w.NAME})"
_NAMES = rf"{_NAME}(?: (?:{w.PARTICLE} ){{0,2}}{_NAME}){{0,4}}"
_WORD = rf"(?!{w.UNIT})(?:{w.PARTICLE}|{w.SHORTENED}|{w.WORD})"
_WORDS = rf"{_WORD}(?: {_WORD}){{0,4}}"
# Before "Street", even "May" and "The" are names, but "20 Minute Drive" is none.
_STREET_NAME = (
    rf"(?!{w.MEASURE}|(?i:google|hard|usb|flash|ssd|shared) (?i:drive))"
    rf"(?:(?:{w.SHORTENED}|{w.CAPITALISED}|{w.ORDINAL}|{w.PARTICLE}) ){{1,5}}"
)
_LOWER_NAME = rf"(?:(?:{_WORD}|{w.ORDINAL}) ){{1,3}}"
_AFTER_TYPE = (
    r"(?:\.(?=,|\r?\n[ ,>]| [a-z#]| Apt| Suite| [NS][EW]\b))?"
    rf"(?: {w.PLAIN_TYPE})?(?: {w.DIRECTION})?"
)
_LAST_NUMBER = rf"(?: {w.NUMBER}(?! {w.MEASURE}| {w.MONTH_OR_DAY}))"
_NOT_A_COUNT = rf"(?! (?!{w.JOINING}|{w.PLAIN_TYPE}|{w.UNIT})[a-z])"
_SIDE = rf"(?:{_HOUSE} )?(?:{w.ORDINAL}(?: {_NAMES})?|{_NAMES})(?: {w.MIDDLE_TYPE})?"
_LOWER_SIDE = rf"(?:{_HOUSE} )?(?:{w.ORDINAL} )?{_WORDS}"
_CORNER = r"(?i:(?:the )?(?:corner|intersection) of)"

_STREETS = [
    rf"{_HOUSE} {_STREET_NAME}(?:{w.PLAIN_TYPE}|(?=[A-Z]){w.TYPE}){_AFTER_TYPE}",
    rf"{_HOUSE} {_LOWER_NAME}{w.PLAIN_TYPE}{_AFTER_TYPE}",
    rf"{_HOUSE} (?:{w.DIRECTION} )?Broadway\b",
    rf"(?:{_HOUSE} )?(?:{w.LEADING_TYPE}) {_WORDS},?{_LAST_NUMBER}",
    rf"{_HOUSE} (?:{w.LEADING_TYPE}) (?:(?:{w.PARTICLE} |of |the |[dl]['’]){{0,2}}{_NAMES}"
    rf"|(?:{w.PARTICLE} ){{1,2}}{w.WORD})(?: {w.PLAIN_TYPE})?",
    rf"(?:{w.NUMBER} (?:{_NAME} ){{0,3}}|(?<=[:\n]){_NAME} )?[^\W\d_][\w-]{{2,30}}?{w.ENDING}"
    rf"{_LAST_NUMBER}(?: {w.PLAIN_TYPE})?",
    rf"(?:{w.NUMBER} )?{_NAMES} (?!(?i:gate|tee)){w.MIDDLE_TYPE}{_LAST_NUMBER}",
    rf"(?:{w.NUMBER} )?(?i:p\.? ?o\.? box|post office box|postfach|postbus|postboks) #?{w.NUMBER}",
    r"(?i:(?:(?:psc|unit|cmr) \d{1,5},? box \d{1,5}|(?:uss|usns)(?: [\w'-]{1,20}){1,3})"
    r"[\s,>]{1,12})?(?i:[adf]po,? a[aep]) \d{5}(?:-\d{4})?\b",
]
_CORNERS = [
    rf"{_CORNER} {side}{_LAST_NUMBER}?\.? (?:and|&) {side}{_LAST_NUMBER}?"
    for side in (_SIDE, _LOWER_SIDE)
]
# These have the layout of an address, but so have "3 Pull Requests" and "Python 3".
_SHAPES = [
    rf"{_HOUSE} (?:Via )?{_NAMES}(?: (?:{w.MIDDLE_TYPE}|{w.TYPE}))?"
    rf"(?:{_LAST_NUMBER}{_NOT_A_COUNT})?(?: {w.PLAIN_TYPE})?",
    rf"(?:Via (?:{w.PARTICLE} )?)?{_NAMES}(?: {w.MIDDLE_TYPE})?{_LAST_NUMBER}(?: {w.PLAIN_TYPE})?",
    rf"{_STREET_NAME}(?:{w.PLAIN_TYPE}|{w.TYPE})",
    rf"{_HOUSE} (?:(?:{w.ORDINAL}|via) )?{_WORDS}(?: (?:way|lane)\b)?"
    rf"(?:{_LAST_NUMBER}{_NOT_A_COUNT})?",
]
_STREET, _AT_CORNER, _SHAPE = (
    [re.compile(f"{w.START}(?=\\w)(?:{pattern})") for pattern in patterns]
    for patterns in (_STREETS, _CORNERS, _SHAPES)
)

_REACH = 80
_LEAD_IN = r"(?:[\s:,?*\"'>-]|\b(?:is|it|it's|its|now|be|at|in|on|to|with|was)\b){0,12}+\Z"
# With nothing between it and the value, "address" is the verb.
_ADDRESS_CUE = re.compile(
    r"(?:\baddress(?:es)?\b(?! \Z)(?: (?:of|for|on)(?: [\w.,&'’-]{1,20}){1,5}?)?"
    rf"|\b(?:located|situated)(?= (?:at|on)\b)){_LEAD_IN}"
)
_HOME_CUE = re.compile(
    r"(?:\b(?:i|we|you|he|she|they)(?: \w+)? (?:lives?|lived|living|resides?)(?= (?:at|on) )"
    rf"|\b(?:my|our|your|his|her|home|postal|billing|shipping|delivery) address){_LEAD_IN}"
)
_NOT_POSTAL = re.compile(
    r"\b(?:ip|ipv[46]|mac|memory|e-?mail|web|server|base|bind|wallet|network|virtual|host|return)"
    r" address"
)
_GOING_CUE = re.compile(
    r"\b(?:sen[dt]|ship|deliver|mail|return|meet|drop|pick|mov|liv|resid|stay|cab|taxi|ride)\w{0,4}"
    r"(?: [\w']{1,20}){0,4} (?:to|at|on|in|from):? \Z"
)
# Projects also "move to Python 3" and "stay on Node 20".
_SENDING_CUE = re.compile(r"\b(?:sen[dt]|deliver|mail|cab|taxi|lives? (?:at|on))")
_PREPOSITION = re.compile(r"\b(?:at|to|on) \Z")
_UNIT_BEFORE = re.compile(rf"\b{w.UNIT},?\s\Z")
_UNIT_AFTER = re.compile(rf"\.?[\s,>]{{1,12}}{w.NAMED_UNIT}")
_STREET_WORD = re.compile(
    rf"\b(?:{w.PLAIN_TYPE}|{w.TYPE}|{w.VAGUE_TYPE}|{w.MIDDLE_TYPE}|{w.VAGUE_LEADING_TYPE}"
    rf"|{w.LEADING_TYPE})|\w{w.ENDING}\b"
)
_ANY_TYPE = re.compile(rf"\b(?:{w.PLAIN_TYPE}|{w.TYPE}|{w.DIRECTION})")
_BETWEEN_NUMBERS = re.compile(r"\d{3,} [^\d,]+\d")
# "Back to 10, Ops complained": the comma ends a clause, and the name opens the next.
_NEW_CLAUSE = re.compile(rf"\d+, {_NAMES} (?!{w.JOINING})[a-z]")
_HINT = re.compile(r"\d|(?i:corner|intersection|\bliv|address)")

# What follows a street: the flat, town, region, country and postcode.
_MOST_PARTS = 9
# A new line may be quoted or indented.
_GAP = re.compile(
    r"(?:(?<=\d)\.(?= (?i:apt|suite)|\r?\n[ ,>]))?"
    r"(?:[ ,]{0,3}(?P<line>(?:\r?\n[ \t>|,]{0,12}){1,2})|(?P<comma> ?, {0,2})| {1,2})"
)
_UNIT = re.compile(w.UNIT)
_POSTCODE = re.compile(w.POSTCODE)
_IN_BRACKETS = rf"(?: \({w.WORD}(?: {w.WORD})?\))?"
_STATE = rf"[A-Z]{{2}}(?= {w.POSTCODE})"  # IN, ON and OR are also words
_TOWN = re.compile(
    rf"{_STATE}|(?:(?i:st|ft|mt)\. )?{w.NAME}"
    rf"(?: (?!{w.UNIT})(?:(?:{w.PARTICLE}|of|upon|nad) ){{0,2}}{w.NAME}){{0,4}}{_IN_BRACKETS}"
)
_TOWN_IN_ANY_CASE = re.compile(rf"{w.WORD}(?: (?!{w.UNIT}){w.WORD}){{0,3}}{_IN_BRACKETS}")
_BEFORE_POSTCODE = re.compile(rf",?[ \r\n]{{1,6}}{w.POSTCODE}")
_LINE_END = re.compile(r"[.?]?[ ,]{0,3}(?:\r?\n|\Z)")
_PHRASE_END = re.compile(
    r" ?(?:[.,;!?)\"”\r\n]|\Z)"
    rf"| (?!(?:is|was|has|will|would|can)\b)(?:{w.JOINING}|{w.MONTH_OR_DAY})"
    rf"| {w.UNIT}| [(–—-]"
)


class Belief(IntEnum):
    NONE = 0
    UNLIKELY = 1  # an address only if the model sees a place in it
    LIKELY = 2  # an address unless the model sees no name in it
    SURE = 3


class Address(NamedTuple):
    start: int
    end: int
    street: str  # the same for each way of writing one building's address
    belief: Belief


class _Locality(NamedTuple):
    end: int
    towns: int
    has_postcode: bool


class _Signs(NamedTuple):
    """What speaks for an address, where its street's words alone do not."""

    announced: bool  # "the address is"
    going: bool  # "send it to"
    typed: bool  # it has a word such as "Lane"
    between: bool  # its name stands between two numbers
    full: bool  # a town and a postcode follow

    @property
    def weight(self) -> int:
        """No one sign makes an address. Being announced as one counts double."""
        return sum(self) + self.announced


def find_addresses(text: str, question: str = "") -> list[Address]:
    """In order and without overlap. `question` is what the text answers: it may hold the cue."""
    found: list[Address] = []
    if not _HINT.search(text):
        return found
    for address in sorted(_candidates(text, question), key=lambda a: (a.start, -a.belief, -a.end)):
        last = found[-1] if found else None
        if last is None or address.start >= last.end:
            found.append(address)
        elif last.belief == address.belief:
            found[-1] = last._replace(end=max(last.end, address.end))
        elif last.belief < address.belief:
            start = last.start if last.belief == Belief.LIKELY else address.start
            found[-1] = address._replace(start=start)
    return found


def _candidates(text: str, question: str) -> Iterator[Address]:
    for pattern in (*_STREET, *_AT_CORNER, *_SHAPE):
        for street in pattern.finditer(text):
            start = street.start()
            rest = _locality(text, street.end(), street[0].islower())
            before = f"{question[-_REACH:]}\n{text[max(0, start - _REACH) : start]}"[-_REACH:]
            if pattern in _SHAPE:
                belief = _by_context(street, rest, before.lower())
            elif pattern in _AT_CORNER:
                belief = _as_corner(street[0], before.lower())
            else:
                belief = Belief.SURE
            if belief:
                if unit := _UNIT_BEFORE.search(text, max(0, start - 30), start):
                    start = unit.start()
                name = "".join(re.findall(r"\w+", _ANY_TYPE.sub("", street[0]))).casefold()
                yield Address(start, rest.end, name, belief)


def _as_corner(streets: str, before: str) -> Belief:
    """Sets and rectangles have intersections and corners too."""
    if _ANY_TYPE.search(streets) or _ADDRESS_CUE.search(before):
        return Belief.SURE
    if streets.islower():
        return Belief.SURE if re.search(r"\d", streets) and "corner" in streets else Belief.NONE
    if "corner" in streets:
        return Belief.SURE if re.search(r"\d", streets) else Belief.LIKELY
    return Belief.UNLIKELY if before.endswith("at ") else Belief.NONE


def _by_context(street: re.Match[str], rest: _Locality, before: str) -> Belief:
    written = street[0]
    postal = not _NOT_POSTAL.search(before[-40:])
    # "We live on 2 salaries."
    if postal and _HOME_CUE.search(before) and not (written.islower() and before.endswith("on ")):
        return Belief.SURE
    if not re.search(r"\d", written):
        return Belief.NONE
    if _UNIT_AFTER.match(street.string, street.end()):
        return Belief.SURE
    signs = _Signs(
        announced=postal and bool(_ADDRESS_CUE.search(before)),
        going=bool(_GOING_CUE.search(before)),
        typed=bool(_STREET_WORD.search(written)),
        between=bool(_BETWEEN_NUMBERS.match(written)),
        full=rest.towns > 0 and rest.has_postcode,
    )
    is_backed = signs.announced or signs.typed or rest.towns
    if not is_backed and _NEW_CLAUSE.match(street.string, street.start()):
        return Belief.NONE
    if not any(word[0].isupper() for word in written.split()[:3]):
        return _in_lower_case(written, signs, before)
    weigh = _with_number_first if written[0].isdigit() else _with_name_first
    return weigh(signs, rest.towns > 0, before)


def _in_lower_case(written: str, signs: _Signs, before: str) -> Belief:
    in_english = bool(_ANY_TYPE.search(written)) and (signs.going or before.endswith(" at "))
    is_sure = in_english or signs.weight >= 3 or (signs.full and signs.between)
    return Belief.SURE if is_sure else Belief.NONE


def _with_number_first(signs: _Signs, has_town: bool, before: str) -> Belief:
    placed = signs.going or bool(_PREPOSITION.search(before))
    if not (signs.announced or placed or signs.typed or signs.between):
        return Belief.UNLIKELY if signs.full else Belief.NONE
    weight = signs.weight + has_town
    if weight >= 3 or signs.announced or (placed and signs.typed):
        return Belief.SURE
    if weight == 2 or signs.between or signs.going:
        return Belief.LIKELY
    return Belief.UNLIKELY if has_town or before.endswith(" at ") else Belief.NONE


def _with_name_first(signs: _Signs, has_town: bool, before: str) -> Belief:
    if not (signs.announced or signs.going or signs.typed or _PREPOSITION.search(before)):
        return Belief.NONE
    weight = signs.weight + has_town
    if weight >= 2:
        return Belief.SURE if weight >= 3 else Belief.LIKELY
    return Belief.UNLIKELY if signs.going and _SENDING_CUE.search(before) else Belief.NONE


def _locality(text: str, end: int, lower_case: bool) -> _Locality:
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
    return _Locality(end, towns, has_postcode)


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
