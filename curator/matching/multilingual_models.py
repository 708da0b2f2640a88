"""The two pretrained models of the multilingual matcher, each loaded only when a cache misses."""

from pathlib import Path

from curator.inference.download import Model
from curator.matching.models import Comparer, Embedder
from curator.model import Progress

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


class MultilingualModels:
    def __init__(self, folder: Path | None, cache: Path, progress: Progress) -> None:
        self.embedder = Embedder(EMBEDDER, folder, cache, progress)
        self.comparer = Comparer(folder, cache, NLI, ADAPTER)
