"""Differences in wording that can reverse a lesson, and that the multilingual models overlook."""

import re
import unicodedata
from itertools import combinations

from curator.matching.near_copies import Words, code_words, differ_in_a_name, tokenize

_ASCII_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*|[0-9]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_CLAUSES = re.compile(r"[,;:，、；：]")
_NEGATING = ("a", "an", "des", "de", "dis", "i", "im", "in", "non", "un", "не", "без", "бес", "де")
_STEM = 5  # letters
_MOSTLY = 0.6  # the share of words in common from which their order carries the meaning
_LONGEST = 64  # words; the models read no further
_BEFORE = re.compile(
    r"(?i)[前先]|\b(?:before|first|vor|bevor|vorher|erst|zuerst|antes|primero|до|перед|прежде|сначала)\b"
)
_AFTER = re.compile(
    r"(?i)[后後再]|\b(?:after|then|nach|nachdem|danach|dann|después|luego|tras|после|потом|затем)\b"
)


def may_be_reversed(a: str, b: str) -> bool:
    """Whether two statements must stay apart, however alike the models find them."""
    left, right = tokenize(a), tokenize(b)
    places = _places(left, right)
    return (
        differ_in_a_name(a, b)
        or all(lacked_names(a, b))
        or any(x > y > z for x, y, z in combinations(places, 3))  # "X before Y", "Y before X"
        # A phrase may move within its clause, but in another it means something else.
        or (places != sorted(places) and bool(_CLAUSES.search(a) and _CLAUSES.search(b)))
        or any(_BEFORE.search(x) and _AFTER.search(y) for x, y in ((a, b), (b, a)))
        or _negated_word(left, right)
        or _negated_word(right, left)
    )


def differ_in_one_place(a: str, b: str) -> bool:
    """Whether one is the other with a few words replaced: by synonyms, or by another subject."""
    left, right = tokenize(a), tokenize(b)
    shorter = min(len(left), len(right))
    start = next((i for i in range(shorter) if left[i] != right[i]), shorter)
    end = next((i for i in range(shorter - start) if left[-1 - i] != right[-1 - i]), shorter)
    return _MOSTLY * shorter <= start + end < shorter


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


def _places(left: Words, right: Words) -> list[int]:
    """Where the words of `left` stand in `right`, if the two have much the same words."""
    left, right = left[:_LONGEST], right[:_LONGEST]
    if len({*left} & {*right}) < _MOSTLY * min(len({*left}), len({*right})):
        return []
    ours, theirs = ([w for w in side if side.count(w) == 1] for side in (left, right))
    return [theirs.index(word) for word in ours if word in theirs]


def _negated_word(left: Words, right: Words) -> bool:
    """Whether one has a word of the other behind a negating prefix, as "unsafe" has "safe"."""
    stems = {word[:_STEM] for word in right if len(word) >= _STEM - 1}
    return any(
        word.startswith(prefix) and word[len(prefix) :][:_STEM] in stems
        for word in left
        if word[:_STEM] not in stems
        for prefix in _NEGATING
    )
