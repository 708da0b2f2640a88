"""The logistic regressions that benchmarks/fit_weights.py fits."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

WEIGHTS = Path(__file__).with_name("weights.json")


class Weights(NamedTuple):
    """A weight for each feature. Three rows give the logits of unrelated, same and opposite."""

    gate: Sequence[float] = ()  # gives the log odds of being related
    verdict: Sequence[Sequence[float]] = ()
    triangles: Sequence[Sequence[float]] = ()


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS.read_bytes()))
