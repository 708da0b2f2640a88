"""People and places, as `dslim/bert-base-NER` reads them."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from curator.text.findings import Finding
from curator.text.models import Model
from curator.threads.privacy.wordpieces import Word, WordPieces

if TYPE_CHECKING:
    from curator.text.encoder import Floats

NER = Model("dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc")

_KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}
_PASSAGE_TOKENS = 200  # attention costs the square of this
_WITHIN_A_NAME = re.compile(r"\.? ?|[-'’]")


class Tagger:
    def __init__(self, folder: Path | None) -> None:
        from curator.text.encoder import Encoder

        config, vocabulary = (NER.file(name, folder) for name in ("config.json", "vocab.txt"))
        self._encoder = Encoder(NER, folder)
        try:
            labels = json.loads(config.read_bytes())["id2label"]
            self._labels: list[str] = [labels[str(n)] for n in range(len(labels))]
            self._pieces = WordPieces(vocabulary.read_text(encoding="utf-8"))
            self._matrix = self._encoder.published("classifier.weight")
            self._bias = self._encoder.published("classifier.bias")
        except (OSError, ValueError, KeyError) as error:
            raise NER.unusable(f"the files in {config.parent} are damaged ({error})") from error

    def names(self, texts: Sequence[str]) -> list[list[Finding]]:
        """For each text, its names: of kind `person`, `place` or `organisation`."""
        passages = [
            (text, words)
            for text in dict.fromkeys(texts)
            for words in _passages(text, self._pieces.words(text))
        ]
        sequences = [self._pieces.sequence(words) for _, words in passages]
        found: dict[str, list[Finding]] = {text: [] for text in texts}
        for place, states in self._encoder.states(sequences):
            text, words = passages[place]
            found[text] += _joined(text, self._labelled(words, states))
        return [sorted(found[text]) for text in texts]

    def _labelled(self, words: list[Word], states: "Floats") -> Iterator[tuple[Word, str]]:
        """The model was taught to label a word at its first piece."""
        best = (states @ self._matrix.T + self._bias).argmax(axis=1)
        at = 1
        for word in words:
            yield word, self._labels[best[at]]
            at += len(word.ids)


@cache
def tagger(folder: Path | None) -> Tagger:
    return Tagger(folder)


def _passages(text: str, words: Iterator[Word]) -> Iterator[list[Word]]:
    """Cut at a sentence's end if one comes in time, so that a name is not cut in two."""
    passage: list[Word] = []
    size = 0
    for word in words:
        passage.append(word)
        size += len(word.ids)
        ends = text.startswith(("\n", "\r"), word.end) or text[word.start] in ".!?"
        if size >= (_PASSAGE_TOKENS / 2 if ends else _PASSAGE_TOKENS):
            yield passage
            passage, size = [], 0
    if passage:
        yield passage


def _joined(text: str, labelled: Iterator[tuple[Word, str]]) -> list[Finding]:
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
