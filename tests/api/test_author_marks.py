"""Filler and superseded entries stay entries, but are not given as advice."""

from support import MEMORY, entry, occurrences

RULE = "Restart the proxy after each renewal"
SUMMARY = "memory/MEMORY_SUMMARY.md"


def test_marking_the_latest_entry_retires_a_promoted_lesson(repo):
    repo.append(occurrences(RULE))
    repo.run()
    assert RULE in repo.read(SUMMARY)
    repo.append(entry(RULE, "later", status="superseded"))
    repo.run()
    assert RULE not in repo.read(SUMMARY)
    assert RULE not in repo.ok("search", "proxy renewal")


def test_a_mark_does_not_undo_a_confirmation(repo):
    repo.append(entry(RULE, "one"))
    repo.run()
    repo.ok("confirm", repo.pattern("proxy")["id"])
    repo.append(entry(RULE, "two", status="superseded"))
    repo.run()
    assert RULE in repo.read(SUMMARY)
    assert "marked it as superseded" in repo.read(MEMORY)


def test_filler_is_promoted_only_by_a_person(repo):
    repo.append(occurrences("Session ended normally."))
    repo.run()
    filler = repo.pattern("normally")
    assert filler["status"] == "candidate"
    repo.ok("confirm", filler["id"])
    repo.run()
    assert "normally" in repo.read(SUMMARY)
