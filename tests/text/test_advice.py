import pytest

from curator.text.advice import is_advice, is_claim, is_report, leans_back
from curator.text.filler import why_no_lesson


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Never edit generated files.", True),
        ("Cache the parsed schema.", True),
        ("When a job hangs, restart the runner.", True),
        ("Timestamps should be in UTC.", True),
        ("提交前必须运行测试", True),
        ("Cache invalidation", False),
        ("The runner has two cores.", False),
    ],
)
def test_advice_says_what_to_do(sentence, expected):
    assert is_advice(sentence) is expected


def test_a_claim_says_something_and_a_topic_does_not():
    assert is_claim("SQLite ignores column types")
    assert not is_claim("Database connection pooling")
    assert not is_claim("How the scheduler works")


def test_a_report_that_also_advises_is_not_a_mere_report():
    assert is_report("Added a retry to the uploader.")
    assert not is_report("Added a retry; always cap the attempts.")


def test_a_pronoun_needs_the_sentence_before():
    assert leans_back("Close it first.")
    assert not leans_back("Close the cursor first.")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("None so far.", "placeholder"),
        ("`make test`", "bare command"),
        ("All 42 tests pass", "status line"),
        ("Design review: security team signed off", "status line"),
        ("Second pass — both maintainers approved", "status line"),
        ("Surprises this sprint: none to report", "status line"),
        ("Default branch: main", "reference fact"),
        ("Deploys stay blocked until the owner has approved", None),
        ("Merge only once two people approve", None),
        ("The proxy drops idle connections after a minute.", None),
    ],
)
def test_why_a_line_is_no_lesson(text, reason):
    assert why_no_lesson([text], vouched=False) == reason


def test_a_lessons_heading_vouches_for_a_report():
    said = ["Replaced the polling loop with a webhook."]
    assert why_no_lesson(said, vouched=False) == "status line"
    assert why_no_lesson(said, vouched=True) is None
