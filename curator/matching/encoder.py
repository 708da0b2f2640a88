"""Running a BERT or DeBERTa encoder on onnxruntime, from its publisher's safetensors.

graphs/ holds a graph without weights for each shape of model (see benchmarks/export_graphs.py).
"""

import json
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Read as onnxruntime loads. Left on, it reports each model's use to its maker from a thread.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from curator.errors import CuratorError
from curator.matching.download import Model

try:
    import onnxruntime
except ImportError as error:
    raise CuratorError(
        f"The models cannot run here, because onnxruntime does not load ({error}). It has no "
        "build for Alpine or Python 3.15, nor for Python 3.14 on Intel Macs. Install curator with "
        "`uv tool install --python 3.13`, or match near copies alone with `--matcher lexical`."
    ) from error

Floats = NDArray[np.float32]

GRAPHS = Path(__file__).with_name("graphs")
_BATCH_TOKENS = 512
_THREADS = min(os.cpu_count() or 1, 8)
_CHARACTERS_PER_TOKEN = 12  # more than any real text has, so a cut here loses nothing


class Vocabulary:
    """A model's tokenizer."""

    def __init__(self, model: Model, folder: Path | None) -> None:
        path = model.file("tokenizer.json", folder)
        try:
            self.tokenizer = Tokenizer.from_file(str(path)).compile()
        except Exception as error:  # tokenizers raises the base class
            raise model.unusable(f"{path} is damaged ({error})") from error

    def ids(self, text: str, limit: int) -> list[int]:
        """At most `limit` tokens, the opening and closing marks included."""
        text = text[: limit * _CHARACTERS_PER_TOKEN]
        encoding = self.tokenizer.encode(
            text, encode_special_tokens=True, padding=None, truncation=None
        )
        *body, closing = encoding.ids
        return [*body[: limit - 1], closing]


class Encoder:
    """A model's last hidden states.

    An `adapter` changes a matrix NAME by the product of its `NAME.up` and `NAME.down`.
    """

    def __init__(
        self, model: Model, folder: Path | None, adapter: Mapping[str, NDArray[Any]] | None = None
    ) -> None:
        config, path = (model.file(name, folder) for name in ("config.json", "model.safetensors"))
        self._path = path
        try:
            with zipfile.ZipFile(_graph_for(model, config)) as archive:
                graph, wanted = archive.read("graph.onnx"), archive.read("weights.txt").decode()
            weights = Weights(path, adapter or {})
            self._words = weights.table("embeddings.word_embeddings.weight")
            # onnxruntime borrows these arrays, so they must live as long as the session.
            self._values = {
                name: onnxruntime.OrtValue.ortvalue_from_numpy(array)
                for name, array in weights.prepared(wanted.split())
            }
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise model.unusable(f"the files in {path.parent} are damaged ({error})") from error
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Batches are too small to share among threads, so `states` gives each thread its own.
        options.intra_op_num_threads = 1
        options.add_external_initializers(list(self._values), list(self._values.values()))
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def published(self, name: str) -> NDArray[Any]:
        """An array that the graph does not use, such as a classifier's."""
        return Weights(self._path, {}).published(name)

    def states(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[int, Floats]]:
        """Each sequence's index, and a vector for each of its tokens.

        A batch holds sequences of one length, so that none is padded or swayed by the others.
        """
        by_length = defaultdict(list)
        for index, sequence in enumerate(sequences):
            by_length[len(sequence)].append(index)
        batches = []
        for length, indexes in sorted(by_length.items(), reverse=True):
            size = max(1, _BATCH_TOKENS // length)
            batches += [indexes[start : start + size] for start in range(0, len(indexes), size)]

        def run(batch: list[int]) -> Any:
            words = self._words[np.array([sequences[index] for index in batch])]
            return self._session.run(None, {"words": np.asarray(words, np.float32)})[0]

        with ThreadPoolExecutor(_THREADS) as threads:
            for batch, states in zip(batches, threads.map(run, batches), strict=True):
                yield from zip(batch, states, strict=True)

    def means(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """A row for each sequence: the mean of its tokens' vectors."""
        means = np.empty((len(sequences), self._words.shape[1]), np.float32)
        for index, states in self.states(sequences):
            means[index] = states.mean(axis=0)
        return means


class Weights:
    """A safetensors file's arrays, by their names without the architecture's prefix."""

    def __init__(self, path: Path, adapter: Mapping[str, NDArray[Any]]) -> None:
        self._path = path
        stored = safe_open(path, "np").keys()
        self._names = {name.removeprefix("bert.").removeprefix("deberta."): name for name in stored}
        self._adapter = adapter

    def published(self, name: str) -> NDArray[Any]:
        # Opened each time, because the pages of an open file would add up to the whole model.
        with safe_open(self._path, "np") as file:
            return np.asarray(file.get_tensor(self._names[name]))

    def table(self, name: str) -> NDArray[Any]:
        """Mapped and not read: a vocabulary is half of a model, and few of its rows are used."""
        with self._path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            stored = json.loads(file.read(size))[self._names[name]]
        kind, start = {"F16": "<f2", "F32": "<f4"}[stored["dtype"]], stored["data_offsets"][0]
        return np.memmap(self._path, kind, "r", 8 + size + start, tuple(stored["shape"]))

    def prepared(self, wanted: Sequence[str]) -> Iterator[tuple[str, NDArray[Any]]]:
        """The arrays that a graph names. `NAME.int8` comes with `NAME.scale`, a factor per row."""
        with ThreadPoolExecutor(_THREADS) as threads:
            for arrays in threads.map(self._prepared, wanted):
                yield from arrays.items()

    def _prepared(self, name: str) -> dict[str, NDArray[Any]]:
        source = name.removesuffix(".int8")
        array = self.published(source).astype(np.float32)
        if source == name:
            return {name: array}
        if f"{source}.up" in self._adapter:
            up, down = (self._adapter[f"{source}.{part}"] for part in ("up", "down"))
            array += np.einsum("or,ri->oi", up.astype(np.float32), down.astype(np.float32))
        whole, scale = in_8_bits(array)
        return {name: np.ascontiguousarray(whole.T), f"{source}.scale": scale}


def in_8_bits(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and a factor for each row.

    An x86 processor without VNNI adds the products of each two neighbouring weights in 16 bits,
    and clips what does not fit. Inputs reach 255, so the sum of the two must stay within 128.
    """
    sums = matrix[:, 0::2] + matrix[:, 1::2]
    largest = np.maximum(np.abs(matrix).max(axis=1), np.abs(sums).max(axis=1))
    scale = np.maximum(largest, 1e-8) / 127
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def graph_name(config: Mapping[str, Any]) -> str:
    return f"{config['model_type']}-{config['num_hidden_layers']}x{config['hidden_size']}"


def _graph_for(model: Model, config: Path) -> Path:
    name = graph_name(json.loads(config.read_bytes()))
    known = {path.stem: path for path in sorted(GRAPHS.glob("*.zip"))}
    if name not in known:
        raise model.unusable(f"it is a {name}, and curator runs only {', '.join(known)}")
    return known[name]
