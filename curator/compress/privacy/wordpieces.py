"""Cased BERT's tokens, from a `vocab.txt`, with the offsets of each word in the text."""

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
        from tokenizers import Tokenizer
        from tokenizers.models import WordPiece

        ids = {piece: n for n, piece in enumerate(vocabulary.split("\n"))}
        if not ids.keys() >= {"[CLS]", "[SEP]", "[UNK]"}:
            raise ValueError("the vocabulary lacks BERT's special tokens")
        self._opening, self._closing = ids["[CLS]"], ids["[SEP]"]
        model = WordPiece(ids, unk_token="[UNK]", max_input_chars_per_word=_LONGEST_WORD)
        self._tokenizer = Tokenizer(model).compile()

    def words(self, text: str, start: int, end: int) -> Iterator[Word]:
        for word in _WORD.finditer(text, start, end):
            pieces = self._tokenizer.encode(unicodedata.normalize("NFC", word[0]))
            yield Word(*word.span(), list(pieces.ids))

    def sequence(self, words: Iterable[Word]) -> list[int]:
        return [self._opening, *(piece for word in words for piece in word.ids), self._closing]
