"""The values met in a conversation: which are the same, and where they come up again."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from curator.compress.privacy.phones import national_digits

_WORD = re.compile(r"[^\W_]+")
_GAP = re.compile(r"[\W_]{1,4}")
_STREET_LINE = re.compile(r"[^,\n]*?[^\W\d]{2}[^,\n]*?(?=[,\n]| (?i:apt|suite|unit|flat)\b|$)")
_LONGEST_FOLLOWED = 120  # letters and digits; this bounds the work at each word
_SHORTEST_FOLLOWED = 6
_NAMES = ("person", "place")


@dataclass(slots=True)
class Value:
    kind: str
    placeholder: str
    written: str  # its fullest spelling so far


def _bare(text: str) -> str:
    """The letters and digits alone, in one case."""
    return "".join(_WORD.findall(text)).casefold()


class Register:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._known: dict[tuple[str, str], Value] = {}
        self._trie: dict[str, Any] = {}  # by character; "" holds the value that ends there

    def enter(self, kind: str, written: str) -> Value:
        """The value that is written so. A new one gets the next number of its kind."""
        keys = _keys(kind, written)
        known = (self._known.get((kind, key)) for key in keys)
        value = next((value for value in known if value and _agrees(value, written)), None)
        if value is None:
            self._counts[kind] += 1
            value = Value(kind, f"[{kind.upper()}_{self._counts[kind]}]", written)
        value.written = max(value.written, written, key=len)
        for key in keys:
            self._known.setdefault((kind, key), value)
            if _is_distinctive(kind, key):
                node = self._trie
                for character in _bare(key):
                    node = node.setdefault(character, {})
                node.setdefault("", value)
        return value

    def mentions(self, text: str) -> Iterator[tuple[int, int, Value]]:
        """Each run of whole words that spells a known value, however it is spaced or cased."""
        words = list(_WORD.finditer(text)) if self._trie else []
        for first, opening in enumerate(words):
            node: Any = self._trie
            for at in range(first, len(words)):
                word = words[at]
                if at > first and not _GAP.fullmatch(text, words[at - 1].end(), word.start()):
                    break
                for character in word[0].casefold():
                    node = node.get(character)
                    if node is None:
                        break
                if node is None:
                    break
                if "" in node and (span := _span(node[""], text, opening.start(), word.end())):
                    yield *span, node[""]


def _keys(kind: str, written: str) -> list[str]:
    """The spellings by which a value is known, its own first."""
    if kind == "secret":
        return [written]
    if kind == "email":
        return [written.casefold()]
    if kind == "phone":
        national = national_digits(written)  # it is also dialled without its country code
        return [_bare(written), national, f"0{national}"]
    street = _STREET_LINE.match(written) if kind.endswith("address") else None
    if street and re.search(r"\d", street[0]):  # a numbered street stands for the whole address
        return [_bare(written), _bare(street[0])]
    return [_bare(written)]


def _agrees(value: Value, written: str) -> bool:
    """Two addresses in one building are the same only if one is the other, cut short."""
    if not value.kind.endswith("address"):
        return True
    shorter, longer = sorted((_bare(value.written), _bare(written)), key=len)
    return longer.startswith(shorter)


def _is_distinctive(kind: str, key: str) -> bool:
    """Whether the same letters elsewhere are the same value. A password `postgres` is not."""
    if kind == "secret" and key.isalpha() and key.islower() and len(key) < 10:
        return False
    shortest = 2 if kind in _NAMES else _SHORTEST_FOLLOWED
    return shortest <= len(_bare(key)) <= _LONGEST_FOLLOWED


def _span(value: Value, text: str, start: int, end: int) -> tuple[int, int] | None:
    if value.kind in _NAMES:
        # Will is a person, and "will" is not; a name of two words is one in any case.
        return (start, end) if text[start].isupper() or " " in value.written else None
    if value.kind == "secret":
        reach = len(value.written)
        at = text.find(value.written, max(0, end - reach), start + reach)
        return (at, at + reach) if at >= 0 else (start, end)
    if value.kind == "phone" and text[start - 1 : start] in ("+", "("):
        belongs = text[start - 1] == "+" or ")" in text[start:end]
        return (start - 1 if belongs else start), end
    return start, end
