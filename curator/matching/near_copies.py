"""What the words alone can tell about two statements, with no model."""

import re
import unicodedata
from functools import lru_cache

from curator.text.negations import NEGATIONS

Words = tuple[str, ...]

# Scripts written without spaces, in which each character stands as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"((?<![\w-])-(?:[A-Za-z]{{1,3}}\b|\d+)|!=|\?\?|\?\.(?=\w)|[#%&])"
    rf"|([^\W_{UNSPACED}]+)|(\S)"
)
_CONTRACTED = re.compile(r"(?i)\b(?:can['’]?t|cannot|won['’]t|dont)\b|n['’]t\b")
_CODE = re.compile(r"`[^`]+`")
# A name that shows itself without backticks: a flag, path, number, snake_case or camelCase.
_NAME = re.compile(r"(?a)[\w./~-]+")
_NAME_SIGN = re.compile(r"^--\w|[_/\d]|\w\.\w|[a-z][A-Z]")

# Words that can come and go without changing which way a rule points.
_EMPHASIS = frozenset(["always", "do", "does", "must", "should", "can", "will", "the", "a", "an"])
_ORDERING = frozenset(["before", "after", "then", "over", "not", "instead", "than", "never"])


@lru_cache(maxsize=1 << 16)
def tokenize(text: str) -> Words:
    """The words, flags and operators of a text, whatever its case, punctuation or accent form."""
    found = []
    text = _CONTRACTED.sub(_expand, unicodedata.normalize("NFKC", text))
    for exact, word, sign in _TOKEN.findall(text):
        if exact or word:
            found.append(exact or word.casefold())
        elif sign != "`" and unicodedata.category(sign)[0] not in "PC":
            found.append(sign.casefold())
    return tuple(found)


def _expand(contraction: re.Match[str]) -> str:
    return {"c": "can not", "w": "will not", "d": "do not", "n": " not"}[contraction[0][0].lower()]


def code_words(text: str) -> set[str]:
    """The words that stand in backticks."""
    return {word for span in _CODE.findall(text) for word in tokenize(span)}


def has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


def names(text: str) -> Words:
    """Its names and numbers with their punctuation, which tells `user_id` from `user.id`."""
    words = (word.rstrip(".-") for word in _NAME.findall(unicodedata.normalize("NFKC", text)))
    return tuple(word.lower() for word in words if _NAME_SIGN.search(word))


def is_verbatim(a: str, b: str) -> bool:
    """Whether two statements differ only in case, accent form and punctuation between words."""
    return a == b or (bool(tokenize(a)) and wording(a) == wording(b))


@lru_cache(maxsize=1 << 16)
def wording(text: str) -> Words:
    """What verbatim copies have in common."""
    return tokenize(text) + names(text.lower())


def near_copy(a: str, b: str) -> bool:
    """Whether two statements are verbatim copies, but perhaps for a typo that is in no name."""
    left, right = tokenize(a), tokenize(b)
    if left == right:
        return is_verbatim(a, b)
    if len(left) != len(right) or len(left) < 3:
        return False
    changed = [(x, y) for x, y in zip(left, right, strict=True) if x != y]
    return (
        len(changed) == 1
        and _is_typo(*changed[0])
        and (code_words(a) | code_words(b)).isdisjoint(changed[0])
        and names(a) == names(b)
    )


def _is_typo(a: str, b: str) -> bool:
    """One slip inside a word. Slips at its ends, or in short words, tell tools apart: npm, pnpm."""
    short, long = sorted((a, b), key=len)
    if not (a + b).isalpha() or len(long) < 5 or a[0] != b[0]:
        return False
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(short))
    if len(short) < len(long):
        return len(long) > 5 and at < len(short) and long[:at] + long[at + 1 :] == short
    swapped = a[:at] + a[at : at + 2][::-1] + a[at + 2 :] == b
    return swapped or (len(a) >= 8 and 3 <= at < len(a) - 1 and a[at + 1 :] == b[at + 1 :])


def trigram_similarity(a: str, b: str) -> float:
    """The Jaccard similarity of two texts' character trigrams, from 0 to 1."""
    left, right = _trigrams(a), _trigrams(b)
    return len(left & right) / len(left | right) if left and right else float(a == b)


def _trigrams(text: str) -> set[str]:
    spaced = f" {' '.join(tokenize(text))} "
    return {spaced[i : i + 3] for i in range(len(spaced) - 2)}


def plain_opposites(a: str, b: str) -> bool:
    """Whether two statements are alike but for one of a negation, a number or an order."""
    (left, bare_left), (right, bare_right) = _unstressed(a), _unstressed(b)
    if min(len(bare_left), len(bare_right)) < 2:
        return False
    if bare_left == bare_right:
        return abs(len(left) - len(right)) == 1
    before, ours, theirs = _difference(left, right)
    if not ours or not theirs:
        return False
    if all(map(has_digit, ours + theirs)):
        # A leading number labels its subject ("Step 2 needs...") and sets no value.
        return before > 1 or len(left) - len(ours) <= 3
    return {*ours, *theirs} == {"before", "after"} or _swapped(ours, theirs)


@lru_cache(maxsize=1 << 16)
def _unstressed(text: str) -> tuple[Words, Words]:
    """Its words without emphasis, and those without negations too."""
    words = tuple(word for word in tokenize(text) if word not in _EMPHASIS)
    return words, tuple(word for word in words if word not in NEGATIONS)


def differ_in_a_name(a: str, b: str) -> bool:
    """Whether two statements are alike but for a number or a piece of code that each has."""
    _, ours, theirs = _difference(tokenize(a), tokenize(b))
    named = code_words(a) | code_words(b)
    return all(side and all(has_digit(w) or w in named for w in side) for side in (ours, theirs))


def _difference(left: Words, right: Words) -> tuple[int, Words, Words]:
    """How many words two texts start with alike, and what is left of each without shared ends."""
    limit = min(len(left), len(right))
    start = next((i for i in range(limit) if left[i] != right[i]), limit)
    end = next((i for i in range(limit - start) if left[-1 - i] != right[-1 - i]), limit - start)
    return start, left[start : len(left) - end], right[start : len(right) - end]


def _swapped(left: Words, right: Words) -> bool:
    """Whether the same words have changed sides around a word such as "before" or "not"."""
    if sorted(left) != sorted(right):
        return False
    for pivot in _ORDERING.intersection(left):
        i, j = left.index(pivot), right.index(pivot)
        if set(left[:i]) & set(right[j + 1 :]) and set(left[i + 1 :]) & set(right[:j]):
            return True
    return False
