"""The two pretrained models of the multilingual matcher, each loaded only when a cache misses."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from curator.inference.download import Model
from curator.matching.cache import Cache
from curator.matching.models import Embedder, vocabulary
from curator.matching.terms import Floats
from curator.model import Progress

if TYPE_CHECKING:
    from curator.inference.encoder import Encoder

_REMEDY = (
    "Name a folder that holds it with `--models DIR`, "
    "or match only English by meaning with `--matcher models`."
)
EMBEDDER = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    _REMEDY,
)
NLI = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    _REMEDY,
)
ADAPTER = Path(__file__).with_name("multilingual_adapter.safetensors")
_TOKENS = 64  # for each side of a pair


def pair_ids(first: str, second: str, folder: Path | None) -> list[int]:
    """Two texts as the NLI model's one input."""
    ids = vocabulary(NLI, folder).ids
    return ids(first, _TOKENS) + ids(second, _TOKENS)[1:]


class MultilingualModels:
    """An embedder, and an NLI model that is adapted to lessons."""

    def __init__(self, folder: Path | None, cache: Path, progress: Progress) -> None:
        self.embedder = Embedder(EMBEDDER, folder, cache, progress)
        self._folder, self._cache_folder = folder, cache

    @cached_property
    def _cache(self) -> Cache:
        digest = hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:12]
        return Cache(self._cache_folder, f"logits-{digest}")

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Unrelated, same and opposite, for each ordered pair of texts of one line."""
        return self._cache.rows(["\n".join(texts) for texts in pairs], self._read).reshape(-1, 3)

    def _read(self, lines: Sequence[str]) -> Floats:
        pairs = (line.split("\n") for line in lines)
        means = _encoder(self._folder).means([pair_ids(a, b, self._folder) for a, b in pairs])
        adapter = load_file(ADAPTER)
        logits = np.einsum("pw,cw->pc", means, adapter["head.weight"]) + adapter["head.bias"]
        return np.asarray(logits, np.float32)


@cache
def _encoder(folder: Path | None) -> "Encoder":
    from curator.inference.encoder import Encoder

    return Encoder(NLI, folder, load_file(ADAPTER))
