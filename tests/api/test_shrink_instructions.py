"""`shrink AGENTS.md` moves only what every agent will still be told."""

import json

import pytest
from support import MEMORY, SUMMARY, prepared

MONEY = "- Never store money as a float; keep integer cents.\n"
REFUND = "- Always issue a refund through the ledger, never by editing the invoice.\n"
TEXT = f"""# Shop

## Commands

- `make test`: all the tests

## Gotchas

{MONEY}- Always read the whole issue before you begin.
- Always run `make schema` after changing a model.
{REFUND}- Never log a customer's address.
- Never round a tax twice.
</gotchas>
"""
CARDS = {
    "money": {"files": ["billing/**"]},
    "whole issue": {"always": True},
    "make schema": {"files": ["models/**"]},
    "tax": {"topics": [["tax"]]},
    "refund": {"topics": [["refund"]]},
}


def answer(repo):
    rows = [
        json.dumps({"entry": question["entry"], "same_as": [], **card})
        for question in repo.ask("refine")["questions"]
        for words, card in CARDS.items()
        if words in question["text"]
    ]
    file = repo.root.parent / "answers.jsonl"
    file.write_text("\n".join(rows))
    assert not repo.ask("refine", "--answers", file)["refused"]


@prepared
def shop(repo):
    repo.write("billing/pay.py", "cents = 1\n")
    repo.write("models/user.py", "name = 1\n")
    repo.commit("AGENTS.md", TEXT)
    answer(repo)


def shrink(repo):
    [row] = repo.ask("shrink", "AGENTS.md")["files"]
    return row


def losers(row):
    return {each["line"]: each["agents"] for each in row["kept"] if each["agents"]}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_lessons_with_triggers_move_and_undo_is_exact(shop, end):
    shop.commit("AGENTS.md", TEXT.replace("\n", end))
    shop.ok("install", "hooks", "codex")
    shop.ok("install", "agents", "agents")
    before = shop.read("AGENTS.md")
    row = shrink(shop)
    after = before.replace(MONEY.replace("\n", end), "").replace(REFUND.replace("\n", end), "")
    assert shop.read("AGENTS.md") == after != before
    assert [each["reason"] for each in row["kept"]] == [
        "habit",
        "command",
        "unanswered",
        "reference",
    ]
    assert row["saved_per_session"] == {"codex": row["tokens_before"] - row["tokens_after"]}
    assert "integer cents" in shop.read(MEMORY) and "cents" not in shop.read(SUMMARY)
    assert "integer cents" in shop.ok("recall", "--file", "billing/pay.py")
    assert set(shop.run("--dry-run")["files"]).isdisjoint(["AGENTS.md", MEMORY, SUMMARY])
    shop.ok("undo")
    assert shop.read("AGENTS.md") == before and not shop.git("status", "--porcelain")


def test_what_an_agent_would_lose_stays(shop):
    assert losers(shrink(shop)) == {9: ["unknown"], 12: ["unknown"]}
    shop.ok("install", "hooks", "cursor")
    shop.commit("CLAUDE.md", "@AGENTS.md\n")
    assert losers(shrink(shop)) == {9: ["claude"], 12: ["claude", "cursor"]}
    assert shop.read("AGENTS.md") == TEXT
    shop.ok("install", "hooks", "claude")
    assert "cursor would no longer get" in shop.ok("shrink", "AGENTS.md")
    assert shop.read("AGENTS.md") == TEXT.replace(MONEY, "")


def test_rule_files_reach_an_agent_that_has_no_hooks(shop):
    shop.ok("install", "rules", "cursor")
    assert losers(shrink(shop)) == {12: ["cursor"]}
    assert shop.read("AGENTS.md") == TEXT.replace(MONEY, "")
    assert "integer cents" in shop.git("grep", "cents", "HEAD", "--", ".cursor/rules")
    shop.ok("undo")
    assert shop.git("grep", "-l", "integer cents", "--", "*.md*", ":!memory") == "AGENTS.md\n"


def test_it_takes_a_person_who_names_the_file_as_committed(shop, monkeypatch):
    shop.ok("install", "hooks", "codex")
    shop.commit("web/AGENTS.md", TEXT)
    assert shop.ask("shrink")["files"] == shop.ask("shrink", "web")["files"] == []
    shop.append("A draft.\n", "AGENTS.md")
    assert "uncommitted" in shop.call("shrink", "AGENTS.md").err
    shop.write("AGENTS.md", TEXT)
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "agent's shell" in shop.call("shrink", "AGENTS.md").err
    assert shop.read("AGENTS.md") == TEXT


def test_lessons_return_to_their_places_unless_rejected(shop):
    shop.ok("install", "hooks", "codex")
    shrink(shop)
    shop.ok("reject", "refund")
    shop.commit("AGENTS.md", shop.read("AGENTS.md").replace("# Shop", "# Our shop"))
    shop.ok("uninstall", "--yes")
    assert shop.read("AGENTS.md") == TEXT.replace("# Shop", "# Our shop").replace(REFUND, "")


def test_a_nested_file_that_is_emptied_keeps_its_scope_and_gets_its_lesson_back(repo):
    text = f"## Gotchas\n\n{MONEY}"
    repo.write("web/billing/pay.py", "cents = 1\n")
    repo.commit("web/AGENTS.md", text)
    answer(repo)
    repo.ok("install", "hooks", "codex")
    repo.ok("shrink", "web/AGENTS.md")
    assert repo.read("web/AGENTS.md") == "## Gotchas\n\n"
    assert repo.ask("recall", "--file", "web/billing/pay.py")
    assert not repo.ask("recall", "--file", "billing/pay.py")
    repo.ok("restore", "money")
    assert repo.read("web/AGENTS.md") == text
