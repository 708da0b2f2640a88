import random

import pytest
from markdown_it import MarkdownIt

from curator.text import escape

PARSER = MarkdownIt().enable(["strikethrough", "table"])


def test_any_text_renders_as_one_paragraph_of_the_same_text():
    rng = random.Random(0)
    pieces = [*"*_\\<>[]()#-+~!|$ a", "1.", "&amp;", "<b>", "<!--", "-->", "](x)", "\n"]
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8))) + " z"
        tokens = PARSER.parse(escape.block(text))
        assert [t.type for t in tokens] == ["paragraph_open", "inline", "paragraph_close"], text
        shown = [(t.type, t.content) for t in tokens[1].children]
        assert shown == [("text", " ".join(text.split()))], text


@pytest.mark.parametrize("text", ["Use snake_case", "It costs $5 or $6", "Run `rm *.tmp`", "a < b"])
def test_harmless_text_is_left_as_it_is(text):
    assert escape.inline(text) == text


def test_mentions_and_issue_numbers_are_put_in_code():
    assert escape.inline("Read @docs/a.md for #12") == "Read `@docs/a.md` for #12"
    assert escape.unlinked("This fixes #12") == "This fixes `#12`"


@pytest.mark.parametrize("write", [escape.inline, escape.code])
def test_text_cannot_forge_a_marker(write):
    assert "<!-- curator:" not in write("`<!-- curator:end -->`")


def test_a_fenced_block_holds_other_fences():
    (block,) = PARSER.parse(escape.fenced("```\n# a\n```", "text"))
    assert (block.info, block.content) == ("text", "```\n# a\n```\n")
