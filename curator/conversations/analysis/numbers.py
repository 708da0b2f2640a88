"""Numbers in digits or in words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORTH = {word: n for n, word in enumerate(_SMALL.split())}
_WORTH |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 1_000, "k": 1_000, "million": 1_000_000}
_WORD = f"(?:{'|'.join(sorted([*_WORTH, 'hundred', 'thousand', 'million'], key=len)[::-1])})"
SPELT = rf"{_WORD}(?:(?:[ -]|(?<=d) and ){_WORD}){{0,10}}"
DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,30}(?:\.\d{1,9})?"


def number_of(text: str) -> float:
    """The first number in the text."""
    total, group = 0.0, 0.0
    for word in re.findall(rf"{DIGITS}|[a-z]+", text.lower()):
        if word[0].isdigit() and not group:
            group = float(word.replace(",", ""))
        elif word in _WORTH:
            group += _WORTH[word]
        elif word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word != "and" and (total or group):
            break
    return total + group
