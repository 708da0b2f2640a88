"""People and places, as `dslim/bert-base-NER` reads them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.matching.download import Model
from curator.screening.findings import Finding

if TYPE_CHECKING:
    from curator.matching.encoder import Floats

NER = Model("dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc")

_KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}
_PASSAGE_TOKENS = 200  # attention costs the square of this
_SENTENCE_END = re.compile(r"(?:[!?]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!Mrs)\.)\s+|\n\s*")
_COMMON_OPENING = re.compile(
    r"(?:I|We|You|Your|It|Its|They|Their|There|That|This|The|A|Is|Are|Can|Could|Would|Do|Does|Did"
    r"|Shall|Should|Have|What|When|Where|Which|Who|Why|How|Yes|Yeah|No|Not|Nope|OK|Ok|Okay|Sure"
    r"|Thanks?|Please|Great|Good|Perfect|Sounds|Sorry|Alright|Anything|And|But|Also|If|Let|My)\b"
)
_PRONOUN = re.compile(r"\bI\b")
_WITHIN_A_NAME = re.compile(r"\.? ?|[-'’]")
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++|\S")
_LONGEST_WORD = 40  # anything longer is a hash or a key, and reads as one unknown token


class _Word(NamedTuple):
    start: int
    end: int
    ids: list[int]


class _WordPieces:
    """Cased BERT's tokens, from a `vocab.txt`, with the offsets of each word in the text."""

    def __init__(self, vocabulary: str) -> None:
        from tokenizers import Tokenizer
        from tokenizers.models import WordPiece

        ids = {piece: n for n, piece in enumerate(vocabulary.split("\n"))}
        if not ids.keys() >= {"[CLS]", "[SEP]", "[UNK]"}:
            raise ValueError("the vocabulary lacks BERT's special tokens")
        self._opening, self._closing = ids["[CLS]"], ids["[SEP]"]
        model = WordPiece(ids, unk_token="[UNK]", max_input_chars_per_word=_LONGEST_WORD)
        self._tokenizer = Tokenizer(model).compile()

    def words(self, text: str, start: int, end: int) -> Iterator[_Word]:
        for word in _WORD.finditer(text, start, end):
            pieces = self._tokenizer.encode(unicodedata.normalize("NFC", word[0]))
            yield _Word(*word.span(), list(pieces.ids))

    def sequence(self, words: Iterable[_Word]) -> list[int]:
        return [self._opening, *(piece for word in words for piece in word.ids), self._closing]


class Tagger:
    def __init__(self, folder: Path | None) -> None:
        from curator.matching.encoder import Encoder

        config, vocabulary = (NER.file(name, folder) for name in ("config.json", "vocab.txt"))
        self._encoder = Encoder(NER, folder)
        try:
            labels = json.loads(config.read_bytes())["id2label"]
            self._labels: list[str] = [labels[str(n)] for n in range(len(labels))]
            self._pieces = _WordPieces(vocabulary.read_text(encoding="utf-8"))
            self._matrix = self._encoder.published("classifier.weight")
            self._bias = self._encoder.published("classifier.bias")
        except (OSError, ValueError, KeyError) as error:
            raise NER.unusable(f"the files in {config.parent} are damaged ({error})") from error

    def names(self, texts: Sequence[str]) -> list[list[Finding]]:
        """For each text, its names: of kind `person`, `place` or `organisation`."""
        passages = [
            (text, words)
            for text in dict.fromkeys(texts)
            for words in _passages(text, self._pieces)
        ]
        sequences = [self._pieces.sequence(words) for _, words in passages]
        found: dict[str, list[Finding]] = {text: [] for text in texts}
        for place, states in self._encoder.states(sequences):
            text, words = passages[place]
            found[text] += _joined(text, self._labelled(words, states))
        return [sorted(found[text]) for text in texts]

    def _labelled(self, words: list[_Word], states: "Floats") -> Iterator[tuple[_Word, str]]:
        """The model was taught to label a word at its first piece."""
        best = (states @ self._matrix.T + self._bias).argmax(axis=1)
        at = 1
        for word in words:
            yield word, self._labels[best[at]]
            at += len(word.ids)


@cache
def tagger(folder: Path | None) -> Tagger:
    return Tagger(folder)


def _passages(text: str, pieces: _WordPieces) -> Iterator[list[_Word]]:
    """The sentences that may hold a name, a long one in several parts."""
    ends = [end.end() for end in _SENTENCE_END.finditer(text)]
    for start, end in pairwise([0, *ends, len(text)]):
        if _is_nameless(text[start:end]):
            continue
        passage: list[_Word] = []
        size = 0
        for word in pieces.words(text, start, end):
            passage.append(word)
            size += len(word.ids)
            # Not after a capitalised word if that can wait, so that no name is cut in two.
            if size >= _PASSAGE_TOKENS * (2 if text[word.start].isupper() else 1):
                yield passage
                passage, size = [], 0
        if passage:
            yield passage


def _is_nameless(sentence: str) -> bool:
    """Whoever opens a sentence with a capital would also give one to a name."""
    opening = _COMMON_OPENING.match(sentence)
    rest = _PRONOUN.sub("", sentence[opening.end() :]) if opening else ""
    return bool(opening) and rest == rest.lower()


def _joined(text: str, labelled: Iterator[tuple[_Word, str]]) -> list[Finding]:
    names: list[Finding] = []
    for word, label in labelled:
        kind = _KINDS.get(label[2:])
        if kind is None or not text[word.start].isalpha():
            continue
        last = names[-1] if names else None
        gap = text[last.end : word.start] if last and last.kind == kind else "\n"
        if last and _WITHIN_A_NAME.fullmatch(gap) and (label[0] == "I" or "." not in gap):
            names[-1] = last._replace(end=word.end)
        else:
            names.append(Finding(word.start, word.end, kind))
    return [name for name in names if name.end - name.start > 1]
