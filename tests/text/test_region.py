import pytest

from curator.errors import RefusedError
from curator.text.regions import (
    BEGIN,
    END,
    find_region,
    outside_region,
    with_region,
    without_region,
)

PATH = "AGENTS.md"


@pytest.mark.parametrize(
    "text", ["", "\ufeff", "Mine\n", "\ufeffMine\r\n", f"~~~\n{BEGIN}\n~~~\n", "```a``` b\n"]
)
def test_a_region_can_be_added_replaced_and_removed_without_a_trace(text):
    added = with_region(PATH, text, "- old\n")
    replaced = with_region(PATH, added, "- new\n")
    assert replaced == added.replace("old", "new") != added
    assert without_region(PATH, replaced) == text


def test_a_region_takes_the_line_ends_of_its_file():
    assert "\n" not in with_region(PATH, "Mine\r\n", "- a\n- b\n").replace("\r\n", "")


def test_a_formatters_changes_are_left_alone():
    text = f"{BEGIN}\n* Pin the\n  seed\n{END}\n"
    assert with_region(PATH, text, "- Pin the seed\n") == text


def test_markers_in_a_code_block_are_an_example():
    assert find_region(PATH, f"\ufeff````\n```\n{BEGIN}\n{END}\n````\n") is None


def test_text_outside_keeps_its_line_numbers():
    assert outside_region(PATH, f"a\n{BEGIN}\nx\n{END}\nb\n") == "a\n\n\n\nb\n"


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (f"a\n{BEGIN}\n", 2, "curator needs one"),
        (f"{END}\n\n{BEGIN}\n", 3, "curator needs one"),
        (f"{BEGIN}\n<<<<<<< HEAD\n{END}\n", 2, "a merge conflict"),
    ],
)
def test_a_damaged_region_is_refused_with_its_line(text, line, reason):
    with pytest.raises(RefusedError, match=f"^{PATH}:{line}: {reason}") as refusal:
        find_region(PATH, text)
    assert (refusal.value.path, refusal.value.line) == (PATH, line)
