import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from curator.cards.card import card_of, card_path, parse_card, render_card
from curator.cards.expressions import count_matching, covers, encoded
from curator.cards.globs import path_patterns
from curator.errors import RefusedError

FILE = r"""---
entry: e-5d1e0c2a9b41
by: claude
files: ['src/billing/**/*.py', '!**/tests/**']
topics: [[refund], [price, round]]
wrong: ['\bfloat\(\w*(price|amount)']
---
Keep money in integer cents.
"""
texts = st.text(st.characters(exclude_categories=("Cs",)), min_size=1).filter(str.strip)


@given(st.text(st.characters(exclude_categories=("Cs",)), max_size=80), st.lists(texts, max_size=3))
@example("", ["a\x85b", "a\u2028b", "a\n---\nb"])
def test_a_card_reads_back_as_it_was_written(rule, errors):
    card = card_of({"entry": "e-1", "rule": rule, "errors": errors})
    assert parse_card("card.md", render_card(card)) == card


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n"),
        "\ufeff" + FILE,
        "\n\n" + FILE + "\n\n",
        FILE.replace("files:", "Files:"),
        FILE.replace("integer cents", "integer\ncents"),
        FILE.replace("[[refund], [price, round]]", "[refund, price round]"),
    ],
)
def test_a_card_as_people_save_it_is_the_same_card(saved):
    assert parse_card("card.md", saved.encode()) == parse_card("card.md", FILE.encode())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"\bfloat", "(?<!x)float", "card.md:6: .*RE2"),
        ("'!**/tests/**'", "*.py", "card.md:4: .*single quotes"),
        ("by:", "author:", "card.md:3: .*`author` is no key"),
        ("[refund]", "[]", "card.md:5: .*empty item"),
        ("---\nentry", "entry", "card.md:1: .*`---`"),
    ],
)
def test_a_damaged_card_is_refused_with_its_line(old, new, message):
    with pytest.raises(RefusedError, match=message):
        parse_card("card.md", FILE.replace(old, new).encode())


def test_a_card_is_named_after_its_rule_and_never_leaves_its_folder():
    card = card_of({"entry": "e-1", "rule": "Keep ../money in cents"})
    assert card_path(card, "").startswith("memory/cards/keep-money-in-cents-")


@pytest.mark.parametrize(
    ("globs", "path", "expected"),
    [
        (["*.css"], "web/site.css", True),
        (["src/**/*.{ts,tsx}"], "src/a/b.tsx", True),
        (["src/**/*.{ts,tsx}"], "lib/src/b.ts", False),
        (["./src"], "src/a.py", True),
        (["src/**", "!**/tests/**"], "src/tests/a.py", False),
        (["!**/tests/**"], "src/a.py", True),
        (["app/[id]/page.tsx"], "app/[id]/page.tsx", True),
        ([], "a.py", True),
    ],
)
def test_globs_are_as_in_gitignore_with_braces(globs, path, expected):
    assert covers(path_patterns(globs), path) is expected


def test_expressions_match_at_each_line_whatever_its_end():
    assert count_matching([r"^b$", r"a\s+b", "d"], encoded("a\r\nb\r\nc\ud800")) == 2
