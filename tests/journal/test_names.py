import pytest

from curator.journal.names import section_kind


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("What these tags mean", "noise"),
        ("Meaning of the priorities", "noise"),
        ("What idempotent means", None),
        ("🧠 Key Learnings", "lessons"),
        ("Docker gotchas", "topic"),
    ],
)
def test_a_heading_says_what_its_section_holds(heading, kind):
    assert section_kind(heading) == kind
