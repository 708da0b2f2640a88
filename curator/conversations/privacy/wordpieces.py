"""Cased BERT's tokens, from a `vocab.txt`, with the place of each word in the text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++|\S")
_LONGEST_WORD = 40  # anything longer is a hash or a key, and reads as one unknown token


class Word(NamedTuple):
    start: int
    end: int
    ids: list[int]


class WordPieces:
    def __init__(self, vocabulary: str) -> None:
        self._ids = {piece: n for n, piece in enumerate(vocabulary.split("\n"))}
        self._opening, self._closing, self._unknown = (
            self._ids[mark] for mark in ("[CLS]", "[SEP]", "[UNK]")
        )

    def words(self, text: str, start: int, end: int) -> Iterator[Word]:
        for word in _WORD.finditer(text, start, end):
            yield Word(*word.span(), self._split(unicodedata.normalize("NFC", word[0])))

    def sequence(self, words: Iterable[Word]) -> list[int]:
        return [self._opening, *(piece for word in words for piece in word.ids), self._closing]

    def _split(self, word: str) -> list[int]:
        """The longest piece that the vocabulary has, again and again."""
        if len(word) > _LONGEST_WORD:
            return [self._unknown]
        ids: list[int] = []
        while word:
            mark = "##" if ids else ""
            length = next((n for n in range(len(word), 0, -1) if mark + word[:n] in self._ids), 0)
            if not length:
                return [self._unknown]
            ids.append(self._ids[mark + word[:length]])
            word = word[length:]
        return ids
