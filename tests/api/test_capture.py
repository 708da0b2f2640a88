"""Lessons from commit messages, test reports and pull request text."""

import pytest
from support import later

from curator.capture.commits import lessons_in

SEED = "Seed the random generator in every simulation test."


@pytest.mark.parametrize(
    ("message", "found"),
    [
        (f"Add a thing\n\nLearning: {SEED}\nSigned-off-by: Tester", [SEED]),
        ("x\r\n\r\nLESSON: Close the pool\r\n before forking", ["Close the pool before forking"]),
        (
            f"## Summary\nStuff\n\n## Lessons learned\n- {SEED}\n- none\n\n## Tests\n- Run it all",
            [SEED],
        ),
        (
            "fix: totals\n\nCause: floats round.\nFix: store money as cents.",
            ["Store money as cents."],
        ),
        ("Fix typo", []),
        ("Bump requests to 2.32\n\nUse the newest version.", []),
        (
            "## Lessons\n<!-- Write what you learned -->\n\n## Checklist\n- [ ] Add the tests",
            [],
        ),
    ],
)
def test_only_lessons_are_taken(message, found):
    assert [lesson.text for lesson in lessons_in(message)] == found


def test_commits_are_captured_once_and_never_promote_alone(repo):
    repo.commit()
    token = "ghp" + "_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    for day in range(3):
        repo.today = later(day)
        repo.commit(message=f"Work\n\nLearning: {SEED} {token}")
    assert len(repo.ask("capture", "commits", "HEAD~3..")["added"]) == 3
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", f"More\n\nLearning: {SEED} {token}")
    assert repo.ask("capture", "commits")["added"] == []
    assert repo.run()["patterns_confirmed"] == 0 and token not in repr(repo.files())
    assert repo.ask("capture", "commits", "HEAD~4..")["added"] == []
    assert (
        repo.ask("entries")[0]["fields"].items()
        >= {"confidence": "auto", "source": "git-hook"}.items()
    )
    repo.ok("add", repo.ask("entries")[0]["statement"], "--session", "person")
    assert repo.run()["patterns_confirmed"] == 1
    assert repo.call("capture", "commits", "--", "--output=x").code == 2


def test_a_failure_counts_once_it_recurs_in_another_report(repo):
    output = "FAILED tests/test_db.py::test_pool[a] - TimeoutError: after 30 s\n1 failed in 31s"
    junit = (
        '<testsuite><testcase classname="tests.test_db" name="test_pool[b]">'
        '<failure message="TimeoutError: after 31 s"/></testcase><testcase name="ok"/></testsuite>'
    )
    reports = [output, output, "12 passed in 1s", junit, output + "!"]
    added = [count_added(repo, report) for report in reports]
    assert added == [0, 0, 0, 1, 0] and "tests.test_db.test_pool" in repo.ok("entries")
    assert [repo.call("capture", "tests", stdin=bad).code for bad in ("<a", "hello")] == [2, 2]


def count_added(repo, report):
    return int(repo.ok("capture", "tests", stdin=report).split("Added ")[1].split()[0])
