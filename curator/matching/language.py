"""Whether a statement is English, the only language in which the NLI model can be believed.

A statistical detector (py3langid) is slow to load, and takes more terse English lessons for
another language, which would keep them from ever being matched by meaning.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from curator.matching.near_copies import UNSPACED
from curator.text.phrases import word_set
from curator.text.words import GERMAN

_NOT_PROSE = re.compile(rf"`[^`]*`|[^\s{UNSPACED}]*[/_=][^\s{UNSPACED}]*")
_WORD = re.compile(r"[^\W\d_]+")
# Fewer than the stop words, many of which other languages have too: "a", "no", "in", "was".
_ENGLISH = word_set("""
    the and with for not never always to of is are be it that this when before after must should use
    from on by or if only every instead than don avoid prefer into each all at we
""")
# Function words of the commonest languages in Latin script, where they are not English words.
_OTHER = GERMAN | word_set("""
    der mit statt im vorher zuerst stets keinen nichts nimm unser erst bis jede jeder jedes jedem
    jeden alle sie ihn ihm sein le la les des du une et pas ne avec avant toujours jamais dans pour
    sur au el los las una con sin antes siempre nunca para por que en de lugar usar usa cada debe
    deben todas cuando como entre sobre hasta tras haz luego vez se com sem em sempre uma da ao il
    di che della prima mai invece gli het een niet altijd nooit voor van och inte alltid aldrig ikke
    og zawsze nigdy przed dla oraz bir ve yang dan untuk selalu jangan dengan sebelum
""")


def script(text: str) -> str:
    """The writing system, by the Unicode name of its letters. Code in Latin does not decide it."""
    found = Counter(unicodedata.name(x, "").partition(" ")[0] for x in text[:400] if x.isalpha())
    if found["HIRAGANA"] or found["KATAKANA"]:
        return "JAPANESE"
    del found["LATIN"]
    return max(found, key=found.__getitem__, default="LATIN")


def is_other_language(text: str) -> bool:
    """Whether its letters or its function words plainly show that it is not English."""
    return not is_english(text, pieces=lambda _: 1)


def is_english(text: str, pieces: Callable[[str], int]) -> bool:
    """`pieces` counts the tokens that an English vocabulary needs for a word."""
    found = _WORD.findall(_NOT_PROSE.sub(" ", unicodedata.normalize("NFC", text[:400]).lower()))
    letters = "".join(found)
    if 5 * sum(not letter.isascii() for letter in letters) > len(letters):
        return False
    english = sum(word in _ENGLISH for word in found)
    other = sum(word in _OTHER or not word.isascii() for word in found)
    if english or other:
        return english > other
    return 2 * sum(pieces(word) > 1 for word in found) <= len(found) + (len(found) < 2)
