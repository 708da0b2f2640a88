"""Numbers in digits or in words."""

import re
from contextlib import suppress

from text_to_num import text2num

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
