"""Numbers, days and times of day, as people say them."""

import datetime as dt
import re
from contextlib import suppress

from text_to_num import text2num

from curator.text.dates import MONTH, month_number

_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million
"""
_WORD = f"(?:{'|'.join(sorted(_WORDS.split(), key=len, reverse=True))})"
_SCALES = {"hundred": 100, "thousand": 1_000, "k": 1_000, "million": 1_000_000}
SPELT = rf"{_WORD}(?:(?:[ -]|(?<=d) and ){_WORD}){{0,10}}"
DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,30}(?:\.\d{1,9})?"
_NUMBER = re.compile(
    rf"(?P<digits>{DIGITS})(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?|\b(?P<spelt>{SPELT})\b"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_NTH = r"\d\d?(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?:19|20)\d\d)?"
_OFFSETS = {"after tomorrow": 2, "before yesterday": -2, "tomorrow": 1, "tmrw": 1, "yesterday": -1}
DAY = (
    rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}"
    rf"|(?:{_WEEKDAY},? )?(?:(?:{_NTH}|\d\d?)(?: of)? {MONTH}(?<!\.){_YEAR}"
    rf"|{MONTH} (?:the )?(?:{_NTH}|\d\d?)(?![:\d]){_YEAR}"
    rf"|{_NTH} of (?:this|next|the) month|(?:the |(?<=on )){_NTH}(?! (?-i:[A-Z])| of\b| {MONTH}\b))"
    rf"|(?:(?:next|this|last|coming)(?: week(?:'s| on)?)? )?{_WEEKDAY}"
    r"(?! (?:morning|afternoon|evening|night)s)(?: (?:of )?(?:next|this|last) week)?"
    r"|day (?:after tomorrow|before yesterday)|(?:later )?to(?:day|night)|tomorrow|tmrw|yesterday"
    rf"|(?<=in )(?:\d\d?|{SPELT}) (?:days|weeks?)(?! (?:of|from))|(?:next|this|last) (?:week|month)"
)
_HOUR = rf"(?:\d\d?(?::\d\d)?|{SPELT})"
_PART = "(?:morning|afternoon|evening|night)"
_CLOCK = r"(?: ?o['’\"]? ?clock)"
TIME = (
    rf"(?:(?:half|quarter) (?:past|to) )?{_HOUR}{_CLOCK}?"
    rf"(?: ?[ap]\.m\.| ?[ap]m| (?:in the|at) {_PART})(?: (?-i:UTC|GMT|[A-Z]{{1,2}}[SDE]T))?"
    rf"|(?:half|quarter) (?:past|to) {_HOUR}|{_HOUR}{_CLOCK}"
    r"|\d\d?:\d\d(?::\d\d)?(?: (?-i:UTC|GMT|[A-Z]{1,2}[SDE]T))?|noon|midnight"
)


def number_of(text: str) -> float:
    """The first number in the text, or 0 if there is none."""
    number = _NUMBER.search(text.lower())
    if number is None:
        return 0.0
    if number["digits"]:
        return float(number["digits"].replace(",", "")) * _SCALES.get(number["scale"], 1)
    # "seven thirty" is two numbers, so take the longest start that is one.
    words = re.split("[ -]", number["spelt"])
    for count in range(len(words), 0, -1):
        with suppress(ValueError):
            return float(text2num(" ".join(words[:count]), "en"))
    return 0.0


def is_relative(text: str) -> bool:
    """Whether the words name another day when they are read on another day."""
    return not re.search(rf"(?i)\b{MONTH}(?!\w)|\d[-/]\d|^(?:the )?{_NTH}$", text)


def day_of(text: str, said: dt.date | None) -> dt.date | None:
    """The day meant by words that match DAY, if it can be known. "Next Friday" is next week's."""
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return dt.date.fromisoformat(text)
        return _day(text.lower(), said) if said and "/" not in text else None
    return None


def _day(text: str, said: dt.date) -> dt.date | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if month := re.search(rf"\b{MONTH}(?!\w)", text):
        years = numbers[1:] or (said.year + 1, said.year, said.year - 1)
        number = month_number(month[0])
        # People speak of the coming months more than of the past ones.
        year = min(years, key=lambda y: abs(12 * (y - said.year) + number - said.month - 2))
        return dt.date(year, number, numbers[0])
    if re.search(_NTH, text):
        ahead = "next" in text or ("month" not in text and numbers[0] < said.day)
        in_month = said.replace(day=1) + dt.timedelta(32) if ahead else said
        return in_month.replace(day=numbers[0])
    if weekday := re.search(_WEEKDAY, text):
        days = _WEEKDAYS.index(weekday[0]) - said.weekday()
        if "last" in text:
            return said + dt.timedelta(days - 7 if "week" in text else days % 7 - 7)
        return said + dt.timedelta(days + 7 if "next" in text else days % 7)
    if span := re.fullmatch(r"(?!next|this|last)(.+) (day|week)s?", text):
        return said + dt.timedelta(number_of(span[1]) * (7 if span[2] == "week" else 1))
    if text.endswith(("week", "month")):
        return None
    return said + dt.timedelta(next((n for word, n in _OFFSETS.items() if word in text), 0))


def clock_of(text: str) -> tuple[int, str]:
    """Minutes past twelve on a clock face, and "am" or "pm" where the words tell."""
    text = text.lower()
    clock = re.search(rf"(\d+|\b(?:{SPELT})\b)(?::(\d\d))?", text)
    if not clock:
        return 0, "pm" if "noon" in text else "am"
    hour = int(number_of(clock[1]))
    minutes = hour * 60 + int(clock[2] or 0)
    if "half" in text:
        minutes += 30
    elif "quarter" in text:
        minutes += 15 if "past" in text else -15
    minutes %= 12 * 60
    if hour > 12 or re.search(r"p\.?m|afternoon|evening|night", text):
        return minutes, "pm"
    if clock[1].startswith("0") or re.search(r"a\.?m\b|morning", text):
        return minutes, "am"
    return minutes, ""
