"""Recall by cards, `recall --replay` and `mute`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INBOX, entry

from curator.cards.card import card_of, render_card
from curator.cards.expressions import compiled, encoded
from curator.recall.triggers.filing import literals

MONEY = "Keep money in integer cents"
CARD = {
    "files": ["src/**/*.{py,pyi}", "!**/tests/**"],
    "code": [r"\b(price|amount)\w*\s*[*+]"],
    "topics": [["refund"], ["price", "round"]],
    "commands": ["make reprice"],
    "errors": ["ledger is off by 3 cents"],
    "wrong": [r"\bfloat\(price"],
    "unless": ["# display only"],
}


def teach(repo, statement, **keys):
    repo.commit(INBOX, repo.files().get(INBOX, b"").decode() + entry(statement, "s"))
    (id_,) = (each["id"] for each in repo.ask("entries") if each["statement"] == statement)
    repo.commit(f"memory/cards/{id_}.md", render_card(card_of({"entry": id_, **keys})).decode())


@pytest.fixture
def taught(repo):
    teach(repo, MONEY, **CARD)
    return repo


def told(repo, *query):
    return [each["statement"] for each in repo.ask("recall", *query)]


def test_each_trigger_and_its_near_miss(taught):
    edit = ("--code", "a = 1\r\nb = price * 2\r\n", "--file")
    for fires, quiet in [
        ((*edit, "src/shop/cart.py"), (*edit, "src/tests/cart.py")),
        ((*edit, "src/cart.pyi"), ("--file", "src/cart.pyi")),
        (("--task", "Rounding of unitPrice"), ("--task", "a workaround for the price")),
        (("--task", "issue Refunds"), ("--task", "keep money in integer cents")),
        (("--command", "cd a && make -j2 reprice"), ("--command", "make test")),
        (("--error", "E: ledger is off by 12 cents"), ("--error", "ledger is off")),
    ]:
        assert (told(taught, *fires), told(taught, *quiet)) == ([MONEY], []), fires


def test_a_repeated_mistake_comes_first_in_recall_and_in_a_hook(taught):
    teach(taught, "Log each total", code=["total", "price", "float"])
    code = "total = float(price)"
    rows = taught.ask("recall", "--file", "src/a.py", "--code", code)
    assert [(row["statement"], row["violation"]) for row in rows] == [
        (MONEY, True),
        ("Log each total", False),
    ]
    assert told(taught, "--code", f"{code}  # display only") == ["Log each total"]
    edit = {"file_path": str(taught.root / "src/a.py"), "old_string": "x", "new_string": code}
    event = json.dumps({"session_id": "s", "tool_name": "Edit", "tool_input": edit})
    assert MONEY in taught.call("hook", "after-tool", "--agent", "claude", stdin=event).out


def test_a_lone_match_in_a_long_edit_gives_way_to_a_better_one(taught):
    teach(taught, "Log each total", code=["total", "logger"])
    short, long = "total = price * 2; logger", "x = 1\n" * 3_000
    assert told(taught, "--code", short) == ["Log each total", MONEY]
    assert told(taught, "--code", long + short) == ["Log each total"]
    assert told(taught, "--code", f"{long}price * 2\n{long}") == [MONEY]


_PIECES = ["ab", "Abc", "c", "|", "(", "(?i:", ")", "?", "*", "+", "{2}", "[ab]", r"\b", ".", "é"]


@given(st.lists(st.sampled_from(_PIECES), max_size=8), st.text("abcABCé", max_size=8))
def test_the_index_passes_over_no_expression_that_matches(pieces, code):
    expression = "".join(pieces)
    try:
        matches = compiled(expression).search(encoded(code))
    except ValueError:
        return
    assert not matches or any(part.casefold() in code.casefold() for part in literals(expression))


def test_a_replay_tells_only_what_was_known_and_changes_nothing(repo):
    assert repo.ask("recall", "--replay", "5") == {"commits": [], "most_shown": [], "unanswered": 0}
    repo.commit("src/before.py", "price * 2\n")
    teach(repo, MONEY, **CARD)
    repo.commit("src/after.py", "price * 2\nfloat(price)\n")
    repo.commit("src/other.py", "count = 2\n")
    before = repo.files()
    replay = repo.ask("recall", "--replay", "50")
    assert [row["commit"] for row in replay["commits"]] == repo.git("rev-list", "HEAD").split()
    flags = [[each["violation"] for each in row["lessons"]] for row in replay["commits"]]
    assert flags == [[], [True], [], [], []]
    assert [(row["statement"], row["commits"]) for row in replay["most_shown"]] == [(MONEY, 1)]
    assert "1 note on 1 of 2 commits" in repo.ok("recall", "--replay", "2")
    assert repo.files() == before


def test_a_mute_holds_in_its_files_or_everywhere_until_it_is_lifted(taught):
    def heard(repo=taught):
        edits = (("--code", "price * 2", "--file", path) for path in ("src/old/a.py", "src/a.py"))
        return [bool(told(repo, *query)) for query in (*edits, ("--task", "refund"))]

    assert taught.call("mute", MONEY, "--file", "!src").code == 2
    assert "in src/old/**" in taught.ok("mute", MONEY, "--file", "src/old/**")
    assert heard() == heard(taught.clone("clone")) == [False, True, True]
    taught.ok("mute", MONEY)
    assert heard() == [False, False, False]
    assert taught.call("mute", MONEY, "--remove", "--file", "src/a.py").code == 2
    taught.ok("mute", MONEY, "--remove")
    assert heard() == [True, True, True]
