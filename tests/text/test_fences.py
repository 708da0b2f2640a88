import random

import pytest
from markdown_it import MarkdownIt

from curator.text import fences


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("```", ("", "```", "")),
        ("  ~~~~ YAML title\r\n", ("  ", "~~~~", "YAML title")),
        ("``", None),
        ("```one line``` of prose", None),
        ("see ```", None),
    ],
)
def test_a_fence_is_a_whole_line(line, expected):
    assert fences.parse(line) == expected


def test_the_language_is_the_first_word_in_lower_case():
    assert fences.parse("``` YAML title=x").language == "yaml"


def test_only_the_same_character_at_least_as_long_closes():
    lines = ["````", "```", "~~~~", "`````", "````"]
    assert fences.closing_index(lines, 0, fences.parse(lines[0])) == 3
    assert fences.closing_index(lines, 2, fences.parse(lines[2])) is None


def test_an_unclosed_block_runs_to_the_end():
    assert list(fences.in_code(["a", "```", "b"])) == [False, True, True]


def test_code_blocks_are_where_a_markdown_parser_finds_them():
    rng, parser = random.Random(0), MarkdownIt()
    choices = ["```", "````", "~~~", "~~~~", "  ```", "    ```", "\t~~~", "``", "```a```", "a", ""]
    for _ in range(500):
        lines = rng.choices(choices, k=rng.randint(1, 10))
        blocks = [t.map for t in parser.parse("\n".join(lines) + "\n") if t.type == "fence"]
        expected = [any(start <= n < end for start, end in blocks) for n in range(len(lines))]
        assert list(fences.in_code(lines)) == expected, lines
        assert list(fences.in_code([f"{line}\r\n" for line in lines])) == expected, lines


def test_no_text_can_close_the_fence_made_for_it():
    rng, parser = random.Random(0), MarkdownIt()
    for _ in range(300):
        text = "".join(rng.choices(["`", "```", "~~~", "\n", " ", "a"], k=20)) + "\n"
        ticks = fences.backticks_for(text)
        assert [token.content for token in parser.parse(f"{ticks}\n{text}{ticks}\n")] == [text]
