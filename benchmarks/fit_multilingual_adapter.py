"""Refit curator/matching/multilingual_adapter.safetensors, as fit_adapter.py does for English.

Needs `torch`. Run fit_multilingual.py afterwards.
"""

import random

import torch
from corpora import CACHE, DATA, FOR_ADAPTER, OPPOSITE, SAME, UNRELATED, load
from fit_adapter import Adapted, Example, train
from language_pairs import development, pairs
from safetensors.numpy import save_file

from curator.matching.models import (
    MULTILINGUAL_ADAPTER,
    MULTILINGUAL_NLI,
    MultilingualModels,
    pair_ids,
)

FROZEN, RATE, EPOCHS = 8, 1e-3, 2
ENGLISH = {UNRELATED: 300, SAME: 250, OPPOSITE: 200}  # pairs; what they teach crosses languages
LONGEST = 36  # tokens in an English pair


class Remembering(Adapted):
    """Runs the frozen layers once for each pair, however many epochs there are."""

    def __init__(self) -> None:
        super().__init__(MULTILINGUAL_NLI, FROZEN)
        self.known: dict[tuple[int, ...], torch.Tensor] = {}

    def frozen_states(self, ids: torch.Tensor) -> torch.Tensor:
        rows = list(map(tuple, ids.tolist()))
        if new := sorted(set(rows) - self.known.keys()):
            self.known.update(zip(new, super().frozen_states(torch.tensor(new)), strict=True))
        return torch.stack([self.known[row] for row in rows])


def examples(rng: random.Random) -> list[Example]:
    embedder = MultilingualModels(None, CACHE, lambda *_: None).embedder
    found = []
    for corpus in development(kept_back=False):
        for texts, label, _ in pairs(corpus, embedder):
            orders = [rng.sample(texts, 2)] if label == UNRELATED else [texts, texts[::-1]]
            found += [(pair_ids(*order, None, MULTILINGUAL_NLI), label) for order in orders]
    corpora = [load(path) for path in FOR_ADAPTER if path.parent == DATA / "short"]
    english = [pair for corpus in corpora for pair in pairs(corpus, embedder)]
    for label, count in ENGLISH.items():
        chosen = sorted((x for x in english if x.label == label), key=lambda x: -x.cosine)
        if label != UNRELATED:  # of unrelated pairs, the most alike teach the most
            rng.shuffle(chosen)
        encoded = (pair_ids(*rng.sample(pair.texts, 2), None, MULTILINGUAL_NLI) for pair in chosen)
        found += [(ids, label) for ids in encoded if len(ids) <= LONGEST][:count]
    return found


def main() -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    found, model = examples(rng), Remembering()
    print(f"{sum(len(ids) for ids, _ in found)} tokens", flush=True)
    train(model, found * EPOCHS, RATE, rng)
    save_file(model.arrays(), MULTILINGUAL_ADAPTER)


if __name__ == "__main__":
    main()
