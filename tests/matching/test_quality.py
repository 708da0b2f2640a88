"""A floor under the real models' quality, on corpora that nothing was fitted on."""

import importlib
from dataclasses import replace
from pathlib import Path

import pytest

from curator.matching import Matcher


@pytest.fixture
def score(monkeypatch, model_cache):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    scorer = importlib.import_module("score_matching")

    def score(name, lessons=None, nights=1):
        corpus = scorer.load(next(path for path in scorer.HELD_OUT if path.stem == name))
        kept = set(sorted(set(corpus.lessons.values()))[:lessons])
        kept = kept.union(*(two for two in corpus.opposes if two & kept))
        corpus = replace(
            corpus,
            items=[item for item in corpus.items if corpus.lessons[item.id] in kept],
            lessons={entry: lesson for entry, lesson in corpus.lessons.items() if lesson in kept},
            opposes={two for two in corpus.opposes if two <= kept},
        )
        outcome = scorer.matched(corpus, Matcher("models", model_cache), nights)
        return scorer.tally(corpus, *outcome)

    return score


@pytest.mark.slow
@pytest.mark.parametrize("nights", [1, 10])
def test_short_lessons(score, nights):
    counts = score("systems", lessons=40, nights=nights)
    assert counts["found"] >= 0.35 * counts["recurring"] > 0
    assert counts["reviewed"] >= 0.6 * counts["recurring"]
    assert counts["sound"] >= 0.85 * counts["large"]
    assert counts["merged"] <= 1
    assert counts["conflicts"] >= 0.85 * counts["opposites"] > 0
    assert counts["conflicts"] >= 0.7 * counts["reported"]
    assert counts["suggestions"] <= 0.1 * counts["entries"]


def test_a_journal(score):
    counts = score("shop-accessibility")
    assert counts["found"] >= 1
    assert counts["sound"] == counts["large"]
    assert counts["merged"] == 0
    assert counts["conflicts"] == counts["reported"] >= 1
