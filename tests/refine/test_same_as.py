"""What an answer's `same_as` and `opposes` do to the patterns."""

import json

import pytest
from support import INBOX, entry

from curator.matching import models

TEXTS = "Keep money in cents", "Prices are whole numbers", "Never bill in floats", "Log in UTC"
# The lexical matcher takes these for one lesson with typos, and so stands in for a wrong merge.
ALIKE = [f"Validate the {word} first" for word in ("certificate", "certifcate", "certificatte")]


def written(repo, texts):
    repo.commit(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    return [found["id"] for found in in_inbox(repo)]


def in_inbox(repo):
    return sorted((e for e in repo.ask("entries") if e["source"] == INBOX), key=lambda e: e["line"])


def answer(repo, same_as, opposes=()):
    rows = [{"entry": id_, "same_as": others} for id_, others in same_as.items()]
    rows += [{"entry": a, "opposes": [b]} for a, b in opposes]
    repo.ok("refine", "--answers", "-", stdin="".join(json.dumps(row) + "\n" for row in rows))


def groups(repo):
    """After a run, as the entries' places in their file. One more run must change nothing."""
    repo.ok("run")
    assert not any("ledger" in path for path in repo.ask("run", "--dry-run")["files"])
    found = {}
    for n, each in enumerate(in_inbox(repo)):
        found.setdefault(each["pattern"], []).append(n)
    return list(found.values())


def promoted(repo):
    return repo.files().get("memory/MEMORY.md", b"").decode().count("confirmed 3x")


def test_answers_join_and_oppose_with_no_model_and_a_later_one_parts(repo, monkeypatch):
    repo.commit("AGENTS.md", "# Rules\n\n- Always write the changelog before a release.\n")
    a, b, c, d = written(repo, TEXTS)
    monkeypatch.setenv("CURATOR_MATCHER", "models")
    for network in (models.Comparer, models.Embedder):
        monkeypatch.setattr(network, "__init__", lambda *_: pytest.fail("a model was loaded"))
    answer(repo, {a: [b], b: [], c: [b], d: []})
    assert (groups(repo), promoted(repo)) == ([[0, 1, 2], [3]], 1)

    answer(repo, {c: [], d: [a]}, opposes=[(b, d)])
    assert (groups(repo), promoted(repo)) == ([[0, 1], [2], [3]], 0)
    assert sum(bool(pattern["conflicts"]) for pattern in repo.ask("patterns")) == 2


@pytest.mark.parametrize("run_first", [True, False])
def test_an_empty_list_undoes_the_matchers_merge_but_keeps_copies(repo, run_first):
    ids = written(repo, [*ALIKE, ALIKE[2]])
    if run_first:
        assert groups(repo) == [[0, 1, 2, 3]]
    answer(repo, {ids[2]: [], ids[3]: []})
    assert groups(repo) == [[0, 1], [2, 3]]
    assert not any(pattern["status"] == "confirmed" for pattern in repo.ask("patterns"))


def test_the_matcher_still_places_an_entry_that_came_after_the_answer(repo):
    answer(repo, {written(repo, ALIKE[:1])[0]: []})
    written(repo, ALIKE[:2])
    assert groups(repo) == [[0, 1]]


def test_a_persons_merge_split_and_rejection_stand(repo):
    a, b, c, d, e, f, g = written(repo, [*TEXTS, *ALIKE])
    repo.ok("merge", a, b)
    repo.ok("split", g)
    repo.ok("reject", e)
    repo.ok("confirm", c)
    repo.ok("confirm", d)
    answer(repo, {a: [], c: [d], e: [], g: [e, f]}, opposes=[(b, a)])
    assert groups(repo) == [[0, 1], [2], [3], [4, 5], [6]]


def test_a_lesson_that_was_promoted_twice_becomes_one(repo):
    ids = written(repo, [TEXTS[0]] * 3 + [TEXTS[1]] * 3)
    assert (len(groups(repo)), promoted(repo)) == (2, 2)
    answer(repo, {ids[0]: [ids[3]]})
    assert len(groups(repo)) == 1
    assert repo.files()["memory/MEMORY.md"].decode().count("confirmed 6x") == 1


def test_an_entry_that_is_turned_round_leaves_the_lesson_that_named_it(repo):
    a, b = written(repo, ["Always squash the commits of a branch", "One commit for each branch"])
    answer(repo, {a: [], b: [a]})
    edited = written(repo, ["Never squash the commits of a branch", "One commit for each branch"])
    assert edited == [a, b]
    answer(repo, {a: []})
    assert groups(repo) == [[0], [1]]


def test_a_check_is_told_in_its_own_words_until_a_person_words_the_lesson(repo):
    a, b = written(repo, TEXTS[:2])
    rows = (
        {"entry": a, "rule": "Keep money in cents.", "wrong": [r"float\("], "same_as": [b]},
        {"entry": b, "rule": "Do not round prices.", "wrong": [r"round\("], "same_as": [a]},
    )
    repo.ok("refine", "--answers", "-", stdin="".join(json.dumps(row) + "\n" for row in rows))

    def told(code):
        return [row["statement"] for row in repo.ask("recall", "--file", "a.py", "--code", code)]

    assert told("x = float(p)") == ["Keep money in cents."]
    assert told("x = round(p)") == ["Do not round prices."]
    assert len(told("x = round(float(p))")) == 1
    repo.commit("a.py", "x = round(float(p))\n")
    assert len(repo.ask("lint")) == 1
    repo.ok("reword", repo.ask("patterns")[0]["id"], "Money is whole cents.")
    assert told("x = round(p)") == ["Money is whole cents."]
