import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.matching import near_copy, trigram_similarity
from curator.matching.near_copies import plain_opposites


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use pnpm, not npm", "use `pnpm` not npm."),
        ("Don't commit the lock file", "Do not commit the lock file"),
        ("Pin every dependency in CI", "Pin every dependancy in CI"),
        ("Run the migrations first", "Run the migratoins first"),
        ("Run the migrations first", "Run the migrtions first"),
        ("Vérifier le schéma", unicodedata.normalize("NFD", "vérifier le schéma !")),
        ("提交前，先运行测试。", "提交前先运行测试!"),
    ],
)
def test_near_copies(a, b):
    assert near_copy(a, b)
    assert not plain_opposites(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Install packages with npm", "Install packages with pnpm"),
        ("Build the site with nextjs", "Build the site with nestjs"),
        ("Store orders in mysql", "Store orders in mssql"),
        ("Write the driver in C++", "Write the driver in C#"),
        ("Write the driver in C", "Write the driver in C#"),
        ("Compare values with ==", "Compare values with !="),
        ("Call grep with -f here", "Call grep with -F here"),
        ("Set the retry limit to 1", "Set the retry limit to -1"),
        ("Wait 1.5 seconds", "Wait 15 seconds"),
        ("Call `setState` once", "Call `setStat` once"),
        ("Treat the input as typical", "Treat the input as atypical"),
        ("提交前运行测试", "提交前不运行测试"),
        ("Всегда запускайте тесты", "Никогда не запускайте тесты"),
        ("...", "???"),
    ],
)
def test_small_differences_that_matter(a, b):
    assert not near_copy(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use pnpm, not npm", "Use npm, not pnpm"),
        ("Mock the clock", "Don't mock the clock"),
        ("Lint before pushing", "Lint after pushing"),
        ("Prefer tabs over spaces", "Prefer spaces over tabs"),
    ],
)
def test_plain_opposites(a, b):
    assert plain_opposites(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Never mock the clock", "Do not mock the clock"),
        ("Run lint before tests", "Before tests run lint"),
        ("Run lint before tests", "Run tests after lint"),
        ("Run lint and tests", "Run tests and lint"),
        ("Shard 1 listens on port 8001", "Shard 2 listens on port 8002"),
    ],
)
def test_rewordings_are_not_opposites(a, b):
    assert not plain_opposites(a, b)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30))
def test_any_two_texts(a, b):
    assert near_copy(a, a)
    assert near_copy(a, b) == near_copy(b, a)
    assert plain_opposites(a, b) == plain_opposites(b, a)
    assert not (near_copy(a, b) and plain_opposites(a, b))
    assert 0 <= trigram_similarity(a, b) == trigram_similarity(b, a) <= trigram_similarity(a, a)


def test_the_import_loads_no_numpy():
    script = "import sys, curator.matching; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
