"""Which of a person's turns state a standing rule. The turns are model-written."""

import json
import random

import pytest

from curator.agents.conversation import Turn
from curator.compress.command import lasting
from curator.recall.corrections import has_rule, typed_lines

RULE = "Never import from the legacy package."


def learnt(text, is_coding):
    return [statement for statement, _ in lasting([Turn(0, "user", text)], is_coding)]


@pytest.mark.parametrize(
    "text",
    [
        "from now on squash your fixups",
        "i told you, the fixtures live in conftest",
        "why didnt you run the type checker",
        "DON’T WRAP EVERYTHING IN A CLASS",
        "we use loguru in this repo",
        "use httpx, not requests",
    ],
)
def test_a_rule_or_a_reproach_is_noticed(text):
    assert has_rule(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "add a retry to the uploader",
        "don't touch the parser yet",
        "the banner should always be visible",
        "the query never returns",
        'change the label to "Never show this again"',
        f"what is this?\n```\n{RULE}\n```",
        f"> {RULE}\n\nis that true?",
        f"it says:\nWARNING: {RULE}\nlint.py:12: {RULE}",
    ],
)
def test_tasks_reports_and_pasted_text_are_not(text):
    assert not has_rule(text)


def test_a_long_paste_is_read_only_at_its_ends():
    log = "one more line of output\n" * 5000
    assert has_rule(log + RULE) and has_rule(f"\ufeff- {RULE}\r\n{log}")
    assert not has_rule(f"{log}{RULE}\n{log}")


def test_any_text_gives_only_its_own_words():
    pieces = [*RULE.split(), "```", "\n", "\r\n", '"', "(", "?", "\0", "é", "- ", "remember that"]
    chance = random.Random(1)
    for _ in range(300):
        text = " ".join(chance.choices(pieces, k=chance.randrange(25)))
        assert all(word in text for line in typed_lines(text) for word in line.split())


@pytest.mark.parametrize("is_coding", [True, False])
@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("I told you last week, use structlog, not print.", ["Use structlog, not print."]),
        ("Like I said on Monday: no raw SQL in views.", ["No raw SQL in views."]),
        ("I told you yesterday to use tabs, not spaces.", ["Use tabs, not spaces."]),
        ("Do not push to main.", ["Do not push to main."]),
        ("Commit this but do not push, I want to read it first.", []),
        ("Don't merge the branch.", []),
        ("Do not deploy to staging until I am back.", []),
        ("Why didn't you run the tests?", []),
        ("Put that in AGENTS.md.", []),
    ],
)
def test_only_a_rule_that_stands_alone_is_learnt(text, statements, is_coding):
    assert learnt(text, is_coding) == statements


def test_a_coding_sessions_order_is_not_taken_for_a_taste():
    assert learnt("No, use the second branch.", is_coding=True) == []
    assert learnt("I usually take the aisle seat.", is_coding=False) != []


def test_compress_learns_a_coding_sessions_rule_and_not_its_orders(repo):
    said = [
        "Move the views in app/api.py to the new router.",
        "No, use the second helper in app/util.py.",
        "Why is there a print in app/api.py? I told you last week, use structlog, not print.",
        "Commit it but do not push, I want to read it first.",
    ]
    turns = [
        {"role": role, "text": text}
        for each in said
        for role, text in (("user", each), ("assistant", "Changed `app/api.py`."))
    ]
    repo.write("thread.json", json.dumps(turns))
    repo.call("compress", "--thread", "thread.json", "--out", "out", "--learn")
    assert [entry["statement"] for entry in repo.ask("entries")] == ["Use structlog, not print."]
