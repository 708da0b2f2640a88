"""Small pieces of wording that every output shares."""

import re
from collections.abc import Sequence

from curator.text.lazy import regex

# Terminal controls, direction overrides and characters that take no room. Joiners stay: some
# scripts need them.
_UNPRINTABLE = regex(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    "\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    """The text with nothing left in it that could steer a terminal or hide from a reader."""
    if text.replace("\n", "").isprintable():  # as usual, and then a hook compiles nothing
        return text
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def some(names: Sequence[str], most: int = 3) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def shorten(text: str, most: int) -> str:
    """For lists that point at a text. The memory itself never cuts one."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def cue(pattern: str) -> re.Pattern[str]:
    """In any letter case, with either apostrophe or none."""
    return re.compile(pattern.replace("'", "['’]?"), re.IGNORECASE)
