"""A person's edit of a card, and its preview."""

import pytest
from support import INBOX, entry

from curator import Curator
from curator.errors import ChangedError, RefusedError

CENTS = "Keep money in integer cents"


@pytest.fixture
def curator(repo):
    repo.commit("pay.py", "due = float(price)\n")
    repo.commit("tests/cart.py", "due = round(price)\n")
    repo.commit(INBOX, entry(CENTS, "a"))
    return Curator(repo.root, matcher="lexical")


def test_an_edit_is_previewed_committed_kept_and_undone(repo, curator):
    answer = {"entry": curator.entries()[0].id, "wrong": [r"float\(price"]}
    curator.answer([answer])
    (card,) = curator.show(CENTS).cards
    text = card.text.replace("float", "(float|round)").replace("wrong:", "# Both lose\nwrong:")
    assert [each.path for each in curator.preview_card(CENTS).findings] == ["pay.py"]
    tried = curator.preview_card(CENTS, text, card=card.id)
    assert [each.lessons[0].file for each in tried.fired] == ["tests/cart.py", "pay.py"]
    assert [each.path for each in curator.lint()] == ["pay.py"]

    curator.edit_card(CENTS, text, card=card.id)
    curator.answer([answer | {"wrong": ["Decimal"]}])
    assert curator.lint() == tried.findings
    assert repo.git("show", f"HEAD:{card.path}") == text
    with pytest.raises(ChangedError):
        curator.edit_card(CENTS, card.text, card=card.id)
    for _ in range(2):
        curator.undo()
    assert curator.show(CENTS).cards == [card]


def test_a_new_card_is_verified_like_a_file(repo, curator, monkeypatch):
    head = f"---\nentry: {curator.entries()[0].id}\n"
    for text, reason in [
        (f"{head}code: ['(?<=a)b']\n---\n", "Line 3: .*does not compile"),
        (f"{head}wrong: ['.*']\n---\n", "no code at all"),
        ("---\nentry: e-0123456789ab\n---\n", "must be an entry of this lesson"),
        ("", "between two `---` lines"),
    ]:
        with pytest.raises(RefusedError, match=reason):
            curator.edit_card(CENTS, text)
    text = f"{head}code: ['price']\n---\nUse cents.\n"
    with monkeypatch.context() as agent, pytest.raises(RefusedError, match="agent's shell"):
        agent.setenv("CLAUDECODE", "1")
        curator.edit_card(CENTS, text)
    assert curator.recall_replay(5).unanswered == 1
    curator.edit_card(CENTS, text)
    assert [each.statement for each in curator.recall(code="price")] == ["Use cents."]
    assert curator.show("Use cents").cards[0].by_person
    curator.undo()
    assert curator.show(CENTS).cards == []
