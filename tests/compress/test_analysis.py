"""The pure rules that read a sentence: numbers, days, times, stems and kinds."""

import datetime as dt

import pytest

from curator.agents.conversation import Turn
from curator.compress.compressor import analyse
from curator.compress.model import stems
from curator.compress.tiers import Tiers
from curator.compress.tiers.quantities import clock_of, day_of, is_relative, number_of
from curator.compress.tiers.weighing import topics_of
from curator.text.words import stem

MONDAY = dt.date(2026, 3, 2)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,290.50", 1290.5),
        ("$2k", 2000),
        ("256kb", 256),
        ("£1.5 million", 1_500_000),
        ("Twenty-five nights", 25),
        ("one hundred and five", 105),
        ("twelve hundred dollars", 1200),
        ("seven thirty", 7),
        ("someone", 0),
    ],
)
def test_the_first_number(text, number):
    assert number_of(text) == number


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("day after tomorrow", "2026-03-04"),
        ("Tuesday next week", "2026-03-10"),
        ("the 12th", "2026-03-12"),
        ("the 1st", "2026-04-01"),
        ("3rd of next month", "2026-04-03"),
        ("two weeks", "2026-03-16"),
        ("December 20", "2025-12-20"),
        ("March 9, 2027", "2027-03-09"),
        ("31st of February", "None"),
        ("3/4/2026", "None"),
        ("next month", "None"),
    ],
)
def test_the_day_that_is_meant(text, day):
    assert str(day_of(text, MONDAY)) == day


def test_only_a_relative_day_needs_the_time_of_its_turn():
    assert is_relative("tomorrow") and day_of("tomorrow", None) is None
    assert not is_relative("2026-03-02") and day_of("2026-03-02", None) == MONDAY


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("7:30 pm", "half past seven in the evening"),
        ("18:45", "quarter to 7 pm"),
        ("08:15", "quarter past eight in the morning"),
        ("noon", "12 pm"),
    ],
)
def test_two_ways_to_say_one_time(one, other):
    assert clock_of(one) == clock_of(other)


def test_morning_and_evening_differ():
    assert [clock_of(t) for t in ("7 am", "7 pm", "7:00")] == [(420, "am"), (420, "pm"), (420, "")]


def test_stems_join_the_forms_of_a_word_and_leave_out_fillers():
    assert stems("Retries") == stems("retry") != stems("retreat")
    assert stems("Please, I'd like the user's migrations") == [stem("user"), stem("migration")]


def read(text, role="user"):
    return analyse(Tiers, [Turn(0, role, text)]).sentences


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Never log tokens.", "constraint"),
        ("Keep the bundle below 300 kB.", "constraint"),
        ("Leave the vendored code untouched.", "constraint"),
        ("Steer clear of the billing tables.", "constraint"),
        ("Check with me before you deploy.", "constraint"),
        ("Quit rewrapping my paragraphs.", "preference"),
        ("We'll use SQLite.", "decision"),
        ("Put the retry bug on the backlog.", "task"),
        ("My name is Dana.", "person"),
        ("Don't worry about the warning.", "detail"),
        ("Should we never log tokens?", "detail"),
        ("Maybe we must drop the cache.", "detail"),
    ],
)
def test_what_a_sentence_does(text, kind):
    assert [sentence.section for sentence in read(text)] == [kind]


def test_the_assistant_sets_no_constraint():
    assert [sentence.section for sentence in read("Never log tokens.", "assistant")] == ["detail"]


def test_code_blocks_are_not_read():
    text = "Use tabs.\n     ````\n```\nNever do this.\n     ````\nIt builds.\n~~~\nLeft open."
    assert [sentence.text for sentence in read(text)] == ["Use tabs.", "It builds."]


def test_code_anywhere_turns_the_booking_mode_off():
    wish = Turn(0, "user", "I need a hotel in Lisbon.")
    assert topics_of([wish])[0].is_request
    assert not topics_of([wish, Turn(1, "assistant", "Run `book`.")])[0].is_request
