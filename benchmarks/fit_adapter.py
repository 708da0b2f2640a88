"""Refit curator/matching/adapter.safetensors: a low-rank change to the NLI model, and its head.

The first pass learns from varied lessons, and the second from narrow journals, whose lessons are
alike and yet differ. Needs `torch`. Run fit_weights.py afterwards.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from corpora import FOR_ADAPTER, FOR_SECOND_PASS, OPPOSITE, SAME, UNRELATED, Corpus, load
from safetensors.numpy import load_file, save_file
from torch.nn import functional

from curator.matching.download import Model
from curator.matching.encoder import Weights
from curator.matching.models import ADAPTER, EMBEDDER, NLI, Embedder, gist, pair_ids
from curator.matching.terms import TermIndex, best

LAYERS, FROZEN, HEADS, WIDTH, REACH = 12, 4, 12, 768, 128
RANK, GAIN, RATE, BATCH = 8, 4.0, 5e-4, 16
ADAPTED = ["attention.self.query_proj", "attention.self.value_proj", "attention.output.dense"]
ADAPTED += ["intermediate.dense", "output.dense"]
NEIGHBOURS = 5
SECOND_RATE, SECOND_NEIGHBOURS, REHEARSED = 3e-4, 2, 700

Example = tuple[list[int], int]


class Adapted(torch.nn.Module):
    """The DeBERTa of export_graphs.py, with padding."""

    def __init__(self, model: Model = NLI, frozen: int = FROZEN) -> None:
        super().__init__()
        weights = Weights(model.file("model.safetensors", None), {})
        self.fixed, self.frozen = _Tensors(weights), frozen
        self.head = torch.nn.Linear(WIDTH, 3)
        torch.nn.init.zeros_(self.head.weight)
        self.changes = {}
        for name in (
            f"encoder.layer.{n}.{part}" for n in range(frozen, LAYERS) for part in ADAPTED
        ):
            outputs, inputs = self.fixed[f"{name}.weight"].shape
            down = torch.randn(RANK, inputs) / (3 * inputs) ** 0.5
            self.changes[name] = torch.zeros(outputs, RANK).requires_grad_(), down.requires_grad_()
        table = self.fixed["encoder.rel_embeddings.weight"][256 - REACH : 256 + REACH]
        table = self.norm(table, "encoder.LayerNorm")
        self.distances = {
            name: self.published(table, name).view(-1, HEADS, WIDTH // HEADS).permute(1, 2, 0)
            for n in range(LAYERS)
            for name in (f"encoder.layer.{n}.attention.self.{p}_proj" for p in ("query", "key"))
        }

    def published(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.fixed[f"{name}.weight"], self.fixed[f"{name}.bias"]
        return functional.linear(states, weight, bias)

    def linear(self, states: torch.Tensor, name: str) -> torch.Tensor:
        if name not in self.changes:
            return self.published(states, name)
        up, down = self.changes[name]
        return self.published(states, name) + states @ down.T @ (GAIN * up).T

    def norm(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.fixed[f"{name}.weight"], self.fixed[f"{name}.bias"]
        return functional.layer_norm(states, (WIDTH,), weight, bias, 1e-7)

    def attention(self, states: torch.Tensor, name: str, real: torch.Tensor) -> torch.Tensor:
        batch, length, _ = states.shape
        query, key, value = (
            self.linear(states, f"{name}.{part}_proj")
            .view(batch, length, HEADS, -1)
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        apart = (torch.arange(length)[:, None] - torch.arange(length)).expand(batch, HEADS, -1, -1)
        window = slice(REACH - length, REACH + length)
        ahead = (query @ self.distances[f"{name}.key_proj"][..., window]).gather(3, length + apart)
        behind = (key @ self.distances[f"{name}.query_proj"][..., window]).gather(3, length - apart)
        scores = ((query @ key.mT) + ahead + behind.mT) * (3 * WIDTH / HEADS) ** -0.5
        shares = scores.masked_fill(~real[:, None, None], -1e4).softmax(-1)
        return (shares @ value).transpose(1, 2).reshape(batch, length, WIDTH)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        real = ids > 0
        states = self.layers(self.frozen_states(ids), range(self.frozen, LAYERS), real)
        return self.head((states * real[..., None]).sum(1) / real.sum(1, keepdim=True))

    def frozen_states(self, ids: torch.Tensor) -> torch.Tensor:
        states = self.fixed["embeddings.word_embeddings.weight"][ids]
        return self.layers(self.norm(states, "embeddings.LayerNorm"), range(self.frozen), ids > 0)

    def layers(self, states: torch.Tensor, numbers: range, real: torch.Tensor) -> torch.Tensor:
        for name in (f"encoder.layer.{n}" for n in numbers):
            attended = self.attention(states, f"{name}.attention.self", real)
            attended = self.linear(attended, f"{name}.attention.output.dense")
            states = self.norm(states + attended, f"{name}.attention.output.LayerNorm")
            wide = functional.gelu(self.linear(states, f"{name}.intermediate.dense"))
            narrow = self.linear(wide, f"{name}.output.dense")
            states = self.norm(states + narrow, f"{name}.output.LayerNorm")
        return states

    def load(self) -> None:
        arrays = {name: torch.tensor(array).float() for name, array in load_file(ADAPTER).items()}
        self.head.load_state_dict({part: arrays[f"head.{part}"] for part in ("weight", "bias")})
        for name, (up, down) in self.changes.items():
            up.data, down.data = arrays[f"{name}.weight.up"] / GAIN, arrays[f"{name}.weight.down"]

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {f"head.{name}": array.numpy() for name, array in self.head.state_dict().items()}
        for name, (up, down) in self.changes.items():
            arrays[f"{name}.weight.up"] = (GAIN * up).detach().half().numpy()
            arrays[f"{name}.weight.down"] = down.detach().half().numpy()
        return {name: array.copy() for name, array in arrays.items()}


class _Tensors(dict):
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def __missing__(self, name: str) -> torch.Tensor:
        return self.setdefault(name, torch.tensor(self.weights.published(name)).float())


def near_pairs(corpus: Corpus, embedder: Embedder, neighbours: int) -> set[frozenset[int]]:
    texts = [gist(item) for item in corpus.items]
    vectors, terms = embedder.vectors(texts), TermIndex(texts)
    return {
        frozenset((a, b))
        for a, text in enumerate(texts)
        for b in best(0.75 * (vectors @ vectors[a]) + 0.25 * terms.cosines(text), neighbours + 1)
    }


def narrow_examples(corpus: Corpus, embedder: Embedder, rng: random.Random) -> list[Example]:
    """As `examples`, by statement alone. Opposites are few, so they come in both orders."""
    near, found = near_pairs(corpus, embedder, SECOND_NEIGHBOURS), []
    for (a, first), (b, second) in combinations(enumerate(corpus.items), 2):
        label = corpus.label(first, second)
        if label is not None and (label != UNRELATED or frozenset((a, b)) in near):
            texts = rng.sample([first.statement, second.statement], 2)
            orders = [texts, texts[::-1]] if label == OPPOSITE else [texts]
            found += [(pair_ids(*order, None), label) for order in orders]
    return found


def examples(corpus: Corpus, embedder: Embedder, rng: random.Random) -> list[Example]:
    """Every related pair, and the unrelated pairs that look most alike, each in a random order."""
    items, texts = corpus.items, [gist(item) for item in corpus.items]
    near = near_pairs(corpus, embedder, NEIGHBOURS)

    def varied(index: int, other: int) -> str:
        """Real entries come with and without an explanation, so both kinds get the other form."""
        item = items[index]
        if rng.random() > 0.1:
            return texts[index]
        if texts[index] != item.statement:
            return item.statement
        alike = [
            x for x in items if corpus.label(item, x) == SAME and x not in (item, items[other])
        ]
        return gist(item._replace(prose=rng.choice(alike).statement)) if alike else texts[index]

    found = []
    for a in range(len(items)):
        for b in range(a):
            label = corpus.label(items[a], items[b])
            if label is not None and (label != UNRELATED or frozenset((a, b)) in near):
                first, second = rng.sample([varied(a, b), varied(b, a)], 2)
                found.append((pair_ids(first, second, None), label))
    return found


def batches(found: list[Example], rng: random.Random) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """Batches of like length. Few distinct shapes keep torch's kernel cache warm."""
    by_length = defaultdict(list)
    for ids, label in rng.sample(found, len(found)):
        length = -(-len(ids) // 4) * 4
        by_length[length].append((ids + [0] * (length - len(ids)), label))
    made = [
        tuple(map(torch.tensor, zip(*group[start : start + BATCH], strict=True)))
        for group in by_length.values()
        for start in range(0, len(group), BATCH)
    ]
    return rng.sample(made, len(made))


def train(model: Adapted, found: list[Example], rate: float, rng: random.Random) -> None:
    steps = batches(found, rng)
    print(f"{len(found)} pairs: {np.bincount([label for _, label in found])}", flush=True)
    learnt = [*model.parameters(), *(part for parts in model.changes.values() for part in parts)]
    optimiser = torch.optim.AdamW(learnt, rate, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1, 1.5 * (1 - step / len(steps)))
    )
    losses = []
    for ids, labels in steps:
        loss = functional.cross_entropy(model(ids), labels, reduction="sum") / BATCH
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt, 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % 25 == 0:
            print(f"step {len(losses)}/{len(steps)}: loss {np.mean(losses[-25:]):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--second-pass", action="store_true", help="start from the saved adapter")
    second_only = parser.parse_args().second_pass
    rng = random.Random(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as cache:
        embedder = Embedder(EMBEDDER, None, Path(cache), lambda *_: None)
        varied = [x for path in FOR_ADAPTER for x in examples(load(path), embedder, rng)]
        narrow = [x for path in FOR_SECOND_PASS for x in narrow_examples(load(path), embedder, rng)]
    model = Adapted()
    if second_only:
        model.load()
    else:
        train(model, varied, RATE, rng)
    first = model.arrays()
    # Some of the first pass comes again, so that it is not forgotten.
    train(model, narrow + rng.sample(varied, REHEARSED), SECOND_RATE, rng)
    # Alone, the second pass is too strict for real journals. Halfway keeps the gains of both.
    second = model.arrays()
    save_file({name: (first[name] + second[name]) / 2 for name in first}, ADAPTER)


if __name__ == "__main__":
    main()
