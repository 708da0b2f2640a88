"""Differences in wording that can reverse a lesson, and that the models can overlook."""

import re
import unicodedata

from curator.matching.near_copies import code_words, differ_in_a_name

_ASCII_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*|[0-9]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_BEFORE = re.compile(
    r"(?i)[前先]|\b(?:before|first|vor|bevor|vorher|erst|zuerst|antes|primero|до|перед|прежде|сначала)\b"
)
_AFTER = re.compile(
    r"(?i)[后後再]|\b(?:after|then|nach|nachdem|danach|dann|después|luego|tras|после|потом|затем)\b"
)


def may_be_reversed(a: str, b: str) -> bool:
    """Whether two statements must stay apart, however alike the models find them."""
    return (
        differ_in_a_name(a, b)
        or all(lacked_names(a, b))
        or any(_BEFORE.search(x) and _AFTER.search(y) for x, y in ((a, b), (b, a)))
    )


def share_a_name(a: str, b: str) -> bool:
    return bool(_names(a) & _names(b))


def lacked_names(a: str, b: str) -> tuple[set[str], set[str]]:
    """The names and numbers that each statement has and the other lacks."""
    return _names(a) - _ascii_words(b), _names(b) - _ascii_words(a)


def _names(text: str) -> set[str]:
    """Code, numbers and words with inner capitals; amid another script, every Latin word."""
    if _OTHER_SCRIPT.search(text):
        return _ascii_words(text)
    words = _ASCII_WORD.findall(unicodedata.normalize("NFKC", text))
    marked = {w.lower() for w in words if not w.isalpha() or w[1:] != w[1:].lower()}
    return marked | (code_words(text) & _ascii_words(text))


def _ascii_words(text: str) -> set[str]:
    return set(_ASCII_WORD.findall(unicodedata.normalize("NFKC", text).lower()))
