"""Phone numbers that have no cue. The numbers are made up."""

import pytest

from curator.compress.privacy import Policy, scrub
from curator.screening import redact


def scrubbed(text):
    return scrub([("user", text)], Policy(), None, False).texts[0]


@pytest.mark.parametrize(
    ("sentence", "number"),
    [
        ("You can get me on {}.", "020 7946 0958"),
        ("Nobody picks up at {}, sorry", "(02) 5550 1234"),
        ("{} is the front desk", "0113 496 0123"),
        ("{}-Work", "555 010 4477"),
        ("{}-Home", "555 010 4477"),
    ],
)
def test_it_is_masked_in_a_conversation_and_left_in_a_journal(sentence, number):
    text = sentence.format(number)
    assert scrubbed(text) == sentence.format("[PHONE_1]")
    assert redact(text) == text  # or the id of a stored entry would change


@pytest.mark.parametrize(
    "text",
    [
        "Sizes 256 512 1024",
        "Order 020 7946 0958 has shipped",
        "Due 01-02-2026, or on 03 04 2026",
        "Modes 0644 0755 0600 0700",
        "Bytes 01 02 03 04 05",
        "See logs/020-7946-0958.txt and 020-7946-0958-final",
    ],
)
def test_other_numbers_stay(text):
    assert scrubbed(text) == text


@pytest.mark.parametrize(
    ("first", "second", "placeholder"),
    [
        ("+44 (0)20 7946 0958", "020 7946 0958", "[PHONE_1]"),
        ("0044 20 7946 0958", "+442079460958", "[PHONE_1]"),
        ("1-415-555-0123", "(415) 555-0123", "[PHONE_1]"),
        ("415-555-0123 ext. 12", "+1 415 555 0123 x12", "[PHONE_1]"),
        ("415-555-0123 ext. 12", "415-555-0123 ext. 13", "[PHONE_2]"),
    ],
)
def test_one_number_has_one_placeholder(first, second, placeholder):
    assert scrubbed(f"Call {first}, call {second}.") == f"Call [PHONE_1], call {placeholder}."
