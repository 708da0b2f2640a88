"""`refine --json`: what a question holds, and what it never does."""

import json

from support import INBOX, entry

MONEY = "Keep money in integer cents with `to_cents`, never in a float"
AGAIN = "Prices are whole cents, so a float must not hold them"


def test_a_question_shows_the_change_the_code_and_the_nearest_entries(repo):
    repo.commit(INBOX, entry(AGAIN, "a"))
    repo.commit("src/pay.py", "def charge(order):\n    return float(order.price)\n")
    repo.write("src/pay.py", "def charge(order):\n    return to_cents(order.price)\n")
    repo.git("add", "src/pay.py")
    repo.commit(INBOX, entry(AGAIN, "a") + entry(MONEY, "b"))
    head = repo.git("rev-parse", "HEAD")

    first, second = repo.ask("refine")["questions"]

    assert second["change"]["files"] == [
        {
            "path": "src/pay.py",
            "removed": "return float(order.price)",
            "added": "return to_cents(order.price)",
        }
    ]
    assert [name["name"] for name in second["names"]] == ["to_cents"]
    assert second["near"] == [{"entry": first["entry"], "text": AGAIN}]
    assert (repo.git("rev-parse", "HEAD"), repo.status()) == (head, "")


def test_no_question_holds_a_secret_or_what_git_ignores(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    repo.commit(".gitignore", "learnings.md\n!context/learnings.md\n")
    repo.write("learnings.md", entry("Bill the Quillfeather account in integer cents", "c"))
    repo.commit("src/pay.py", f"price = to_cents(price, token='{token}')\n")
    repo.commit(INBOX, entry(MONEY, "a") + entry(AGAIN, "b"))
    assert len(repo.ask("entries")) == 3

    asked = repo.ask("refine")

    assert len(asked["questions"]) == 2
    assert "src/pay.py: price = to_cents" in json.dumps(asked)
    assert token not in json.dumps(asked)
    assert "Quillfeather" not in json.dumps(asked)
