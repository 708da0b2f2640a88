"""Split plain text into sentences."""

import re

from curator.text.lazy import regex
from curator.text.markup import mask_code

_STOP = regex(r"""[.!?]["'”’)\]]{0,3} |[。！？][”’」』）]{0,3} ?|[(（)）]""")
_ABBREVIATION = regex(
    r"(?:\b(?:e\.g|i\.e|eg|ie|vs|cf|approx|incl|resp|esp|fig|mrs?|dr|al|z\.b)|\.\.|^\d+|: \d)\.$",
    re.I,
)
_MAY_END_OR_NOT = regex(r"""(?:\b(?:etc|no|min|max|sec|[a-z]\.[a-z])\.|[!?]|["'”’)\]])$""")
_DASHES = ("—", "–", "-")
_LONGEST_ASIDE = 300


def sentences(text: str) -> list[str]:
    """The sentences of one line; none ends in code, in brackets or at an abbreviation."""
    masked = mask_code(text)
    found, start, aside_ends = [], 0, 0
    for stop in _STOP.finditer(masked):
        mark, end = stop[0].rstrip(), stop.end()
        if mark in "(（":
            closer = masked.find(")" if mark == "(" else "）", end, end + _LONGEST_ASIDE)
            aside_ends = max(aside_ends, closer + 1)
        if mark in "(（)）" or end <= aside_ends:
            continue
        tail = masked[max(start, stop.start() - 12) : end].rstrip()
        if _ABBREVIATION.search(tail):
            continue
        following = masked[end : end + 1]
        goes_on = following.islower() or following.isdigit() or following in _DASHES
        if goes_on and mark.isascii() and _MAY_END_OR_NOT.search(tail):
            continue
        found.append(text[start:end].strip())
        start = end
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]
