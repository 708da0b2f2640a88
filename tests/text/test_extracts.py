import re

from hypothesis import given
from hypothesis import strategies as st

from curator.text.extracts import bullets_of, summary_of

CLAUSES = [
    "Run the migration before the deploy starts",
    "the pool holds `max connections, 20` at most",
    "but never on the primary during the day",
    "which took 40 minutes on the last release",
    "the team met on the stairs and talked about lunch",
]
SENTENCES = st.lists(st.sampled_from(CLAUSES), min_size=1, max_size=3).map(
    lambda c: ", ".join(c).capitalize() + "."
)


@given(SENTENCES, st.lists(SENTENCES, max_size=30))
def test_extracts_keep_to_their_limits_and_keep_negations_and_code(statement, said):
    text = f"### {statement}\n\n" + " ".join(said)
    bullets = bullets_of(statement, text).split("\n")
    assert len(bullets) <= 5 and all(len(b) <= 80 and b.count("`") % 2 == 0 for b in bullets)
    first, *others = re.sub("…\n- …", " ", "\n".join(bullets))[2:].split("\n- ")
    assert first == statement
    for other in others:
        rests = [s[len(other) - 1 :] for s in said if s.startswith(other[:-1])]
        assert any("never" not in rest for rest in rests)
    assert all(line in text for line in summary_of(statement, text).split("\n"))


def test_a_summary_has_two_code_blocks_one_list_and_no_metadata():
    code = "".join(f"```sh\nmake step{n}\n```\n\n" for n in range(4))
    lists = "".join(f"Do not run these:\n- one {n}\n- two {n}\n\n" for n in range(3))
    text = "### Build in steps\n\n```yaml\nsession: s1\nwhy: One step hid the error.\n```\n\n"
    text += code + lists
    summary = summary_of("Build in steps", text)
    assert (summary.count("```sh"), summary.count("Do not run these:")) == (2, 1)
    assert "One step hid the error." in summary and "s1" not in summary


def test_a_long_chinese_statement_runs_over_bullets():
    statement = "备份前先检查剩余空间" * 12
    assert re.sub("[-…\n ]", "", bullets_of(statement, statement)) == statement
