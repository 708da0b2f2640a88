"""A check is tried on history, and only a person enforces it."""

import json

import pytest
from support import INBOX, entry

from curator.recall.index import open_index

MONEY = "Keep money in integer cents, with `to_cents`"
WRONG = r"\bfloat\(\w*price"


@pytest.fixture
def lesson(repo):
    repo.commit("src/pay.py", "due = float(price)\n")
    repo.commit("src/tax.py", "rate = 7\n")
    repo.write("src/pay.py", "due = to_cents(price)\n")
    repo.write("tests/test_pay.py", "assert due != float(price)\n")
    repo.commit(INBOX, entry(MONEY, "a"))
    return repo.ask("entries")[0]["id"]


def answer(repo, entry_id, **keys):
    text = json.dumps({"entry": entry_id, **keys})
    return json.loads(repo.ok("refine", "--answers", "-", "--json", stdin=text))


def card(repo):
    [path] = [path for path in repo.files() if path.startswith("memory/cards/")]
    return path


def blocking(repo):
    """The rules of the index's enforced rows."""
    repo.ask("recall", "--task", "anything")
    index = open_index(repo.root)
    return [row.statement for row in map(index.lesson, range(index.size())) if row.enforced]


def test_show_gives_the_proof_and_the_mistakes_before_and_after(repo, lesson):
    answer(repo, lesson, wrong=[WRONG], files=["src/**"])
    repo.commit("src/cart.py", "total = float(unit_price)\n")
    repo.commit("src/cart.py", "total = float(unit_price) * 2\n")  # not written anew
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.commit()
    [check] = repo.ask("show", lesson)["checks"]
    assert (check["proved"], check["enforced"]) == (True, False)
    assert (check["before"], check["after"]) == ({"commits": 2, "fired": 1},) * 2
    assert [found["path"] for found in check["mistakes"]] == ["src/cart.py", "src/pay.py"]
    assert "1 of 2 commits before the lesson" in repo.ok("show", lesson)


def test_an_expression_that_blames_the_fix_goes_and_one_that_is_only_unproved_stays(repo, lesson):
    [refused] = answer(repo, lesson, wrong=[r"\(price\)"])["refused"]
    assert "due = to_cents(price)" in refused["reason"]
    assert not answer(repo, lesson, wrong=[r"\(price\)"], unless=["to_cents"])["dropped"]
    assert len(answer(repo, lesson, wrong=[r"\(price\)", r"Decimal\("])["dropped"]) == 1
    [check] = repo.ask("show", lesson)["checks"]
    assert (check["wrong"], check["proved"]) == ([r"Decimal\("], False)


def test_old_code_that_is_committed_with_its_lesson_disproves_nothing(repo):
    repo.write("src/pay.py", "due = float(price)\n")
    repo.commit(INBOX, entry(MONEY, "a"))
    lesson = repo.ask("entries")[0]["id"]
    assert answer(repo, lesson, wrong=[WRONG])["accepted"] == [lesson]
    assert not repo.ask("show", lesson)["checks"][0]["proved"]


def test_enforce_is_a_persons_decision_that_undo_takes_back(repo, lesson, monkeypatch):
    assert "has no check" in repo.call("enforce", lesson).err
    answer(repo, lesson, wrong=[WRONG])
    before = repo.files()
    assert "due = float(price)" in repo.ok("enforce", lesson, "--dry-run")
    assert "has changed" in repo.call("enforce", lesson, "--check", "0123abcd").err
    assert (repo.files(), blocking(repo)) == (before, [])
    repo.ok("enforce", lesson)
    assert (blocking(repo), repo.status()) == ([MONEY], "")
    assert repo.ask("enforce", lesson)["commit"] is None
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        for arguments in (["enforce", lesson], ["enforce", lesson, "--remove"], ["undo"]):
            assert "agent's shell" in repo.call(*arguments).err
    repo.ok("undo")
    assert (repo.files(), blocking(repo), repo.status()) == (before, [], "")


def test_only_the_one_line_of_a_persons_card_changes(repo, lesson):
    path = "memory/cards/mine.md"
    text = f"\ufeff---\r\n# mine\r\nentry: {lesson}\r\nwrong:\r\n- '{WRONG}'\r\n---\r\nCents.\r\n"
    repo.write(path, text)
    assert "Commit it first" in repo.call("enforce", lesson).err
    repo.commit()
    repo.ok("enforce", lesson)
    assert repo.files()[path] == text.replace("'\r\n", "'\r\nenforce: true\r\n").encode()
    repo.ok("enforce", lesson, "--remove")
    assert repo.files()[path] == text.encode()


def test_an_edited_card_blocks_only_as_it_is_committed(repo, lesson):
    answer(repo, lesson, wrong=[WRONG])
    repo.replace(card(repo), "wrong:", "enforce: true\nwrong:")
    repo.ok("run")
    assert blocking(repo) == []
    repo.commit()
    assert blocking(repo) == [MONEY]
    repo.replace(card(repo), "price", "")
    assert blocking(repo) == []


def test_no_answer_widens_replaces_or_silences_an_enforced_check(repo, lesson):
    answer(repo, lesson, wrong=[WRONG])
    repo.ok("enforce", lesson)
    repo.append(entry("Never hold an amount as a decimal", "b") + entry("Deploy on Fridays", "c"))
    repo.commit()
    ids = {found["statement"][0]: found["id"] for found in repo.ask("entries")}
    repo.ok("reject", ids["D"])
    answer(repo, lesson, wrong=["rate"], same_as=[ids["D"]])
    assert blocking(repo) == [MONEY]
    answer(repo, lesson, lesson=False)
    answer(repo, ids["N"], rule="Use no decimal.", wrong=["rate"], enforce=True, same_as=[lesson])
    assert blocking(repo) == [MONEY]
    checks = repo.ask("show", lesson)["checks"]
    assert {c["wrong"][0]: c["enforced"] for c in checks} == {WRONG: True, "rate": False}
