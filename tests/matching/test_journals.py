"""What sets real journals apart: long entries that are alike, measured results and corrections."""

import numpy as np
import pytest

from curator.matching.encoder import in_8_bits
from curator.matching.features import stances
from curator.matching.lexical import without_measurements
from curator.text.words import stem

SET = (
    "When checking membership inside the import loop, replace the `list` lookup with a "
    "`frozenset` built once, which made the import ~40% faster."
)


@pytest.mark.parametrize(
    ("statement", "advised", "against"),
    [
        ("Prefer tabs over spaces", "tab", "space"),
        ("Replace spaces with tabs, because the editor mangles them", "tab", "space"),
        ("Do not replace tabs with spaces", "tab", "space"),
        ("When indenting, use tabs instead of spaces", "tab", "space"),
        ("Instead of spaces, use tabs", "tab", "space"),
        ("Avoid spaces; tabs line up", "tab", "space"),
    ],
)
def test_a_statement_advises_one_thing_against_another(statement, advised, against):
    found = stances(statement)
    assert (found[stem(advised)], found[stem(against)]) == (1, -1)


@pytest.mark.parametrize(
    "setting",
    ["Keep coverage at ~80%", "Use 2x images", "Reducing the sample rate to 10% saved money"],
)
def test_a_chosen_number_is_no_measurement(setting):
    assert without_measurements(setting) == setting


def test_two_measurements_of_one_remedy_agree(memory):
    memory.night(SET, SET.replace("40", "30"))
    assert memory.patterns == [0, 0]


def test_a_correction_does_not_vote_for_what_it_corrects(remember):
    memory = remember()
    memory.night(
        SET,
        "In the import loop, build a `frozenset` once for membership checks instead of scanning "
        "the `list` on every row of the import.",
        "Do not replace the `list` lookup with a `frozenset` for membership checks in the import "
        "loop: the list is tiny, and building the set costs more.",
    )
    assert memory.patterns == [0, 0, 2]
    assert list(memory.links.conflicts) == [("0", "2")]


def test_rules_for_different_situations_do_not_conflict(remember):
    memory = remember()
    memory.night(
        "In unit tests, always mock the database so that they stay fast",
        "In integration tests, use the real database so that migrations are exercised",
    )
    assert memory.patterns == [0, 1]
    assert not memory.links.conflicts


def test_a_stranger_in_a_tiny_workspace_gives_no_third_vote(remember):
    memory = remember()
    memory.night("Do not print access tokens", "Use Varnish for pages", "Never print access tokens")
    assert memory.patterns == [0, 1, 0]


def test_a_run_that_stops_early_has_settled_the_repeated_lesson(remember):
    memory = remember("lexical")
    others = [f"Worker pool{n} drains queue{n}" for n in range(80)]
    found = memory.night(*others, *["Sign release tags"] * 3, deadline=0)
    assert len(found.matched) < 80
    assert memory.patterns[80:] == [80, 80, 80]


def test_neighbouring_weights_cannot_overflow_16_bits():
    matrix = np.random.default_rng(0).normal(size=(200, 64)).astype(np.float32)
    matrix[0] = 1
    whole, scale = in_8_bits(matrix)
    assert 255 * np.abs(whole[:, 0::2].astype(int) + whole[:, 1::2]).max() < 2**15
    assert (np.abs(whole * scale[:, None] - matrix) <= 0.51 * scale[:, None]).all()
