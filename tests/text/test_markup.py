"""Plain text, the normal form and sentences."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.text.markup import normal_form, plain
from curator.text.sentences import sentences


@pytest.mark.parametrize("text", ["<div> in __init__.py", "2*3*4", "src/**/*.py", "`a *b* &lt;`"])
def test_plain_keeps_what_is_not_markup(text):
    assert plain(text) == text


def test_plain_resolves_markup():
    assert plain("- **Use** a\\_b &amp;\n  [docs](a.md)") == "Use a_b & docs (a.md)"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Keep __init__.py *empty*", "Keep **init**.py\r\n_empty_"),
        ("* one\n* a * b", "- one\n- a \\* b"),
        ("1. one\n1. two", "1. one\n2. two"),
        ("|a|b|\n|-|-|\n|1||", "| a   | b   |\n| --- | --- |\n| 1   |     |"),
        ("```js\nf(x=>x*.50,'a')\n```", '```js\nf((x) => x * 0.5, "a");\n```'),
        ("caf\u00e9 先备份", "cafe\u0301 先\n备份"),
    ],
)
def test_formatting_keeps_the_words(before, after):
    assert normal_form(before) == normal_form(after)


def test_meaning_changes_the_words():
    texts = ["a < b", "a > b", "a == b", "a != b", "a && b", "a || b", "a + b", "a * b", "a -b"]
    texts += ["a --b", "a -B", "a b", "a 18", "a 1.8", "C", "C#", "C++"]
    assert len(set(map(normal_form, texts))) == len(texts)


@settings(derandomize=True, max_examples=200, database=None)
@given(st.lists(st.sampled_from(["Use", "e.g.", "`a. B`", "v1.2", "it.", "(x.", "y)", "Why?"])))
def test_sentences_lose_nothing_and_never_split_code(tokens):
    found = sentences(" ".join(tokens))
    assert " ".join(found) == " ".join(tokens)
    assert all(sentence.count("`") % 2 == 0 for sentence in found)


def test_sentences():
    text = "Use e.g. v1.2 of a.py. Then stop! 先备份。再部署。"
    assert sentences(text) == ["Use e.g. v1.2 of a.py.", "Then stop!", "先备份。", "再部署。"]
