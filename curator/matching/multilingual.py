"""The classifier for many languages. Pairs of English entries go to the English classifier."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from curator.matching.clustering import JOIN
from curator.matching.language import is_english, script
from curator.matching.lexical import plain_verdict, suggestion
from curator.matching.models import MultilingualModels
from curator.matching.near_copies import code_words, differ_in_a_name
from curator.matching.pair_selection import Classifier, IndexPair
from curator.matching.terms import Floats, best, terms_of
from curator.model import MatchText, Verdict

_ASCII_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*|[0-9]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_BEFORE = re.compile(
    r"(?i)[前先]|\b(?:before|first|vor|bevor|vorher|erst|zuerst|antes|primero|до|перед|прежде|сначала)\b"
)
_AFTER = re.compile(
    r"(?i)[后後再]|\b(?:after|then|nach|nachdem|danach|dann|después|luego|tras|после|потом|затем)\b"
)
WEIGHTS = Path(__file__).with_name("multilingual.json")
NEAR = 0.4  # the least cosine of a candidate
_FAR = 0.3  # under this cosine a pair is unrelated, and is not read
CANDIDATES = 4
_SURE = 0.9  # the least chance of being opposite with which one pair makes a conflict
_ENOUGH = 0.95  # the same for a merge; in development, wrong pairs reached 0.9
_SUPPORTING = round(100 * JOIN) - 1  # too little for a merge, but it bears out a surer pair
_PERHAPS_OPPOSITE = 0.15  # with a greater chance of being opposite, a pair is at most suggested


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


class MultilingualClassifier:
    """Classifies pairs by meaning. Candidates come from the first `among` entries.

    `english` makes the English classifier for the same entries, and `pieces` is for `is_english`.
    """

    def __init__(
        self,
        items: Sequence[MatchText],
        among: int,
        models: MultilingualModels,
        english: Callable[[], Classifier],
        pieces: Callable[[str], int],
    ) -> None:
        self._items, self._among, self._models = items, among, models
        self._english = cache(english)
        self._statements = [" ".join(item.statement.split()) for item in items]
        self._is_english = np.array([is_english(text, pieces) for text in self._statements])

    def candidates(self, index: int) -> list[int]:
        others = np.arange(self._among) != index
        english = others & self._is_english[: self._among] & self._is_english[index]
        found = self._nearest(index, others & ~english) if (others & ~english).any() else []
        if english.any():
            found = [x for x in self._english().candidates(index) if english[x]] + found
        return found

    def classify(self, pairs: Sequence[IndexPair]) -> list[Verdict]:
        english = [(a, b) for a, b in pairs if self._is_english[a] and self._is_english[b]]
        verdicts = dict(
            zip(english, self._english().classify(english) if english else [], strict=True)
        )
        for a, b in pairs:
            if (a, b) not in verdicts and (settled := self._without_nli(a, b)):
                verdicts[a, b] = settled
        if rest := [two for two in pairs if two not in verdicts]:
            texts = [(self._statements[a], self._statements[b]) for a, b in rest]
            odds = np.exp(features(texts, self._models) @ _weights().T)
            chances = odds / odds.sum(axis=1, keepdims=True)
            for two, statements, (_, same, opposite) in zip(rest, texts, chances, strict=True):
                verdicts[two] = _verdict(*statements, same, opposite)
        return [verdicts[two] for two in pairs]

    def _without_nli(self, a: int, b: int) -> Verdict | None:
        if plain := plain_verdict(self._items[a], self._items[b]):
            return plain
        return Verdict(0, 0) if self._vectors[a] @ self._vectors[b] < _FAR else None

    def _nearest(self, index: int, allowed: NDArray[np.bool_]) -> list[int]:
        cosines = np.where(allowed, self._vectors[: self._among] @ self._vectors[index], -1)
        return [other for other in best(cosines, CANDIDATES) if cosines[other] >= NEAR]

    @cached_property
    def _vectors(self) -> Floats:
        return self._models.embedder.vectors(self._statements)


def features(pairs: Sequence[tuple[str, str]], models: MultilingualModels) -> Floats:
    """A row for each pair of statements. None depends on their order or on other entries."""
    logits = models.comparer.logits([*pairs, *((b, a) for a, b in pairs)]).reshape(2, -1, 3)
    same_and_opposite = (logits[..., 1:] - logits[..., :1]).mean(axis=0)
    left, right = (models.embedder.vectors(side) for side in zip(*pairs, strict=True))
    wording = [_wording(a, b) for a, b in pairs]
    columns = [same_and_opposite, np.vecdot(left, right), wording]
    return np.column_stack(columns).astype(np.float32)


def _wording(a: str, b: str) -> tuple[float, ...]:
    left, right = set(terms_of(a)), set(terms_of(b))
    overlap = len(left & right) / max(len(left | right), 1)
    return 1, overlap, any(lacked_names(a, b)), share_a_name(a, b), script(a) != script(b)


def _verdict(a: str, b: str, same: float, opposite: float) -> Verdict:
    """It always has a zero, which keeps the English weights for transitivity from revising it."""
    if opposite >= _SURE:
        return Verdict(0, min(round(100 * opposite), 99))
    if opposite > _PERHAPS_OPPOSITE or may_be_reversed(a, b):
        return suggestion(same)
    return Verdict(min(round(100 * same), 99 if same >= _ENOUGH else _SUPPORTING), 0)


@cache
def _weights() -> Floats:
    """A row each for unrelated, same and opposite, from benchmarks/fit_multilingual.py."""
    return np.array(json.loads(WEIGHTS.read_bytes()), np.float32)
