"""What nobody has reviewed is not given as true, and does not outrank a person."""

from support import INBOX, entry

RULE = "Never push to main"


def test_search_gives_a_captured_lesson_only_when_asked_or_confirmed(repo):
    repo.commit(INBOX, entry(RULE, "a", confidence="auto"))
    assert repo.ask("search", RULE) == []
    for option in (["--all"], ["--confidence", "auto"]):
        assert len(repo.ask("search", RULE, *option)) == 1
    repo.ok("confirm", RULE)
    assert len(repo.ask("search", RULE)) == 1


def test_an_agent_cannot_call_its_own_lesson_validated(repo):
    repo.commit(INBOX, entry(RULE, "a", confidence="validated", author="agent"))
    assert repo.ask("search", RULE)[0]["confidence"] == "speculative"
    repo.ok("confirm", RULE)
    assert repo.ask("search", RULE)[0]["confidence"] == "validated"


def test_an_agent_cannot_retire_a_persons_pin(repo):
    repo.commit(INBOX, entry(RULE, "a", pinned="true"))
    repo.run()
    rule = repo.pattern(RULE)["id"]
    repo.append(entry("Ship straight from a laptop", "b", supersedes=rule, author="agent"))
    assert len(repo.run()["conflicts"]) == 1
    assert repo.pattern(RULE)["status"] != "superseded"
