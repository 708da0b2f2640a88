"""The development set of the benchmark, which the screening must get right."""

import runpy
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_every_example_is_judged_as_labelled():
    mistakes = runpy.run_path(str(BENCHMARKS / "score_screening.py"))["mistakes"]
    results = list(mistakes(BENCHMARKS / "data/screening/dev.txt"))
    assert len(results) > 100
    assert [(section, text) for section, text, wrong in results if wrong] == []
