"""Dates in the spellings that people and agents use."""

import datetime as dt
import re

from curator.text.lazy import regex

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
TIME = (
    r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m\b)?"
    r"(?: ?(?:Z\b|[+-]\d\d:?\d\d|(?-i:UTC|GMT|[A-Z]{1,2}[SDE]T)\b))?"
)
DATE = regex(
    r"(?<![A-Za-z0-9/.-])(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    r"(?:(?P<ymd>(?:19|20)\d\d(?:[-/.]\d\d?[-/.]\d\d?|年 ?\d\d? ?月 ?\d\d? ?日))"
    r"|(?P<numeric>\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d)"
    rf"|(?P<named>{_DAY}(?:\.? | of |-){MONTH},?[ -]\d{{4}}|\d\d?-{MONTH}-\d\d"
    rf"|{MONTH} {_DAY},?(?: {TIME})? \d{{4}}))(?!\d)(?:(?:T|,? | at ){TIME})?",
    re.I,
)
# What a template or an unexpanded shell command leaves where the date should be.
UNFILLED = regex(
    r"\$\(date[^)]{0,40}\)|[<\[{]{0,2}(?:yyyy|\d{4})-(?:mm|xx|\d\d)-(?:dd|xx)[>\]}]{0,2}"
    r"|[<\[{]{1,2}(?:date|today|timestamp)[^>\]}]{0,12}[>\]}]{1,2}|\$\{?(?:date|today)\b\}?",
    re.I,
)


class BadValueError(ValueError):
    """A value that cannot be trusted; the message ends with the remedy."""


def month_number(text: str) -> int:
    return next(n for n, name in enumerate(_MONTHS, 1) if name in text.lower())


def date_of(found: re.Match[str]) -> dt.date:
    """The day that a match of DATE names."""
    written = found["ymd"] or found["numeric"] or found["named"]
    numbers = [int(n) for n in re.findall(r"\d+", re.sub(TIME, "", written))]
    if found["ymd"]:
        year, month, day = numbers
    elif found["named"]:
        day, year = numbers
        month = month_number(written)
    else:
        day, month, year = numbers
        if day != month and max(day, month) <= 12:
            raise BadValueError(
                f"the date {written} can be read day first or month first; write it as YYYY-MM-DD"
            )
        if month > 12:
            day, month = month, day
    try:
        return dt.date(year + 2000 if year < 100 else year, month, day)
    except ValueError:
        raise BadValueError(
            f"the date {written} does not exist; write a real date as YYYY-MM-DD"
        ) from None


def date_value(value: str) -> dt.date | None:
    """The date that a field holds, or None where it was never filled in."""
    compact = value.partition("T")[0]
    if re.fullmatch(r"(?:19|20)\d{6}", compact):
        value = f"{compact[:4]}-{compact[4:6]}-{compact[6:]}"
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", value):  # Unix time, in seconds or milliseconds
        return dt.datetime.fromtimestamp(int(value[:10]), dt.UTC).date()
    if found := DATE.search(value):
        return date_of(found)
    if UNFILLED.search(value):
        return None
    raise BadValueError(f"{value[:40]!r} is not a date; write it as YYYY-MM-DD")
