"""A reviewer's correction, which nobody labelled as a lesson."""

import pytest

from curator.capture.commits import lessons_in


@pytest.mark.parametrize(
    ("comment", "text"),
    [
        ("Always pass timeout= to the client.", "Always pass timeout= to the client."),
        ("nit: please use `pathlib` here, not `os.path`", "Use `pathlib` here, not `os.path`"),
        ("Thanks! We never log request bodies.", "We never log request bodies."),
        ("Don't catch bare exceptions. They hide interrupts.", "Don't catch bare exceptions."),
        ("Every migration must be reversible.", "Every migration must be reversible."),
        ("Looks good to me.", None),
        ("Please rename this variable.", None),
        ("Don't merge yet, I am still testing.", None),
        ("Should we always retry?", None),
        ("Never mind, I misread the diff.", None),
        ("> Always retry on errors\n\nI disagree.", None),
        ("## Changes\n- Use a queue instead of a list", None),
    ],
)
def test_a_review_correction(comment, text):
    found = lessons_in(comment, is_review=True)
    assert [lesson.text for lesson in found] == ([text] if text else [])
