import pytest

from curator.text.advice import advises, is_imperative
from curator.text.filler import is_filler


@pytest.mark.parametrize(
    "sentence",
    [
        "Store prices as integer cents",
        "Squash before merging",
        "Mock external services",
        "Parameterize queries",
        "Gzip the bundle",
        "After a rename, grep for the old name.",
    ],
)
def test_an_imperative_is_advice(sentence):
    assert advises(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Cache invalidation",
        "Store prices are in cents",
        "Page text truncated to 8000 characters",
        "Upload of the bundle",
        "Yesterday the runner stalled",
    ],
)
def test_a_topic_or_a_claim_is_not(sentence):
    assert not advises(sentence)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Quiet day, nothing to report.", True),
        ("Iteration 12 completed successfully", True),
        ("Reviewed the queue; no new alerts", True),
        ("Moving on to the next story", True),
        ("Nothing is cached between jobs", False),
        ("No errors are logged when the disk is full", False),
        ("The build passed, but the image was empty", False),
        ("No secrets in logs", False),
    ],
)
def test_filler_only_says_how_a_session_went(line, expected):
    assert is_filler(line) is expected


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_an_order_is_read_in_any_letter_case(case):
    assert is_imperative(case("Store prices as cents."))
    assert not is_imperative(case("Store prices are in cents."))
