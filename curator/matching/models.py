"""The pretrained models, each behind a cache and loaded only when that misses."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from curator.matching.cache import RowCache
from curator.matching.download import Model
from curator.matching.terms import Floats
from curator.model import MatchText, Progress
from curator.text.digest import digest

if TYPE_CHECKING:
    from curator.matching.encoder import Encoder, Vocabulary

_ENGLISH_REMEDY = (
    "Name a folder that holds it with `--models DIR`, "
    "or match near copies alone with `--matcher lexical`."
)
EMBEDDER = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    _ENGLISH_REMEDY,
)
NLI = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    _ENGLISH_REMEDY,
)
ADAPTER = Path(__file__).with_name("adapter.safetensors")
_MULTILINGUAL_REMEDY = (
    "Name a folder that holds it with `--models DIR`, "
    "or match only English by meaning with `--matcher models`."
)
MULTILINGUAL_EMBEDDER = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    _MULTILINGUAL_REMEDY,
)
MULTILINGUAL_NLI = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    _MULTILINGUAL_REMEDY,
)
MULTILINGUAL_ADAPTER = Path(__file__).with_name("multilingual_adapter.safetensors")
_FEW = 256  # texts; embedding these is over before a progress bar could help
_EMBEDDED_TOKENS = 160
_COMPARED_TOKENS = 64  # for each side of a pair


def embedding_model(name: str | None) -> Model:
    return EMBEDDER if name in (None, EMBEDDER.name) else Model(str(name), remedy=_ENGLISH_REMEDY)


def gist(item: MatchText) -> str:
    """An entry as the models read it: its advice first, so that a cut falls on the rest."""
    advice = item.statement.rstrip(".")
    before, found, after = item.prose.partition(advice) if advice else (item.prose, "", "")
    rest = " ".join(f"{before} {after.lstrip('.') if found else ''}".split())
    statement = " ".join(item.statement.split())
    if not rest:
        return statement
    stop = "." if statement[-1:].isalnum() else ""
    return f"{statement}{stop} {rest}"


@cache
def vocabulary(model: Model, folder: Path | None) -> "Vocabulary":
    from curator.matching.encoder import Vocabulary

    return Vocabulary(model, folder)


@cache
def _encoder(model: Model, folder: Path | None, adapter: Path | None = None) -> "Encoder":
    from curator.matching.encoder import Encoder

    return Encoder(model, folder, load_file(adapter) if adapter else None)


def pair_ids(first: str, second: str, folder: Path | None, model: Model = NLI) -> list[int]:
    """Two texts as an NLI model's one input."""
    ids = vocabulary(model, folder).ids
    return ids(first, _COMPARED_TOKENS) + ids(second, _COMPARED_TOKENS)[1:]


class Embedder:
    """Texts to vectors of length one."""

    def __init__(self, model: Model, folder: Path | None, cache: Path, progress: Progress) -> None:
        self.model, self._folder, self._progress = model, folder, progress
        self._cache = RowCache(cache, f"vectors-2-{digest(f'{model.name}@{model.revision}')}")

    def vectors(self, texts: Sequence[str]) -> Floats:
        return self._cache.rows(texts, self._embed, self._report)

    def _report(self, done: int, total: int) -> None:
        if total > _FEW:
            self._progress("Embedding", done, total)

    def _embed(self, texts: Sequence[str]) -> Floats:
        ids = vocabulary(self.model, self._folder).ids
        means = _encoder(self.model, self._folder).means([ids(t, _EMBEDDED_TOKENS) for t in texts])
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return means


class Comparer:
    """An NLI model, adapted to lessons: an ordered pair of texts to three logits.

    The columns are unrelated, same and opposite.
    """

    def __init__(
        self, folder: Path | None, cache: Path, model: Model = NLI, adapter: Path = ADAPTER
    ) -> None:
        self._folder, self._cache_folder = folder, cache
        self._model, self._adapter = model, adapter

    @cached_property
    def _cache(self) -> RowCache:
        return RowCache(self._cache_folder, f"logits-2-{digest(self._adapter.read_bytes())}")

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self._cache.rows(["\n".join(texts) for texts in pairs], self._compare).reshape(-1, 3)

    def pieces(self, word: str) -> int:
        """How many tokens the model's vocabulary needs for a word."""
        return len(vocabulary(self._model, self._folder).ids(word, _COMPARED_TOKENS)) - 2

    def _compare(self, lines: Sequence[str]) -> Floats:
        pairs = (line.split("\n") for line in lines)
        inputs = [pair_ids(a, b, self._folder, self._model) for a, b in pairs]
        means = _encoder(self._model, self._folder, self._adapter).means(inputs)
        adapter = load_file(self._adapter)
        logits = np.einsum("pw,cw->pc", means, adapter["head.weight"]) + adapter["head.bias"]
        return np.asarray(logits, np.float32)


class MultilingualModels:
    def __init__(self, folder: Path | None, cache: Path, progress: Progress) -> None:
        self.embedder = Embedder(MULTILINGUAL_EMBEDDER, folder, cache, progress)
        self.comparer = Comparer(folder, cache, MULTILINGUAL_NLI, MULTILINGUAL_ADAPTER)
