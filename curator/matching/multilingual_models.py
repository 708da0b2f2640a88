"""The two pretrained models of the multilingual matcher, each loaded only when a cache misses."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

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
_TOKENS = 64  # for each side of a pair
_erf = np.vectorize(math.erf, otypes=[np.float32])


class MultilingualModels:
    """An embedder, and an NLI model as it was published."""

    def __init__(self, folder: Path | None, cache: Path, progress: Progress) -> None:
        self.embedder = Embedder(EMBEDDER, folder, cache, progress)
        self._folder = folder
        self._cache = Cache(cache, f"logits-{NLI.revision[:12]}")

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Entailment, neutral and contradiction, for each premise and hypothesis of one line."""
        return self._cache.rows(["\n".join(texts) for texts in pairs], self._read).reshape(-1, 3)

    def _read(self, lines: Sequence[str]) -> Floats:
        ids = vocabulary(NLI, self._folder).ids
        pairs = (line.split("\n") for line in lines)
        sequences = [ids(a, _TOKENS) + ids(b, _TOKENS)[1:] for a, b in pairs]
        encoder = _encoder(self._folder)
        firsts = {index: states[0].copy() for index, states in encoder.states(sequences)}
        pooled = _layer(encoder, "pooler.dense", np.array([firsts[i] for i in range(len(lines))]))
        gelu = pooled * (1 + _erf(pooled / math.sqrt(2))) / 2
        return _layer(encoder, "classifier", gelu)


@cache
def _encoder(folder: Path | None) -> "Encoder":
    from curator.inference.encoder import Encoder

    return Encoder(NLI, folder)


def _layer(encoder: "Encoder", name: str, rows: Floats) -> Floats:
    weight, bias = (encoder.published(f"{name}.{x}").astype(np.float32) for x in ("weight", "bias"))
    return np.asarray(np.einsum("pi,oi->po", rows, weight) + bias, np.float32)
