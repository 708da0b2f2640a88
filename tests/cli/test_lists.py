"""How search, show, health and add print lessons."""

import re

from support import INBOX, OLD, entry, lessons, occurrences

from curator.archive.tiers import beyond

A, B = lessons(2)


def test_an_old_entry_in_its_own_file_is_not_called_archived(repo):
    long = f"{A}, and then {B.lower()}, and tell the rest of the team"
    repo.commit("LEARNINGS.md", occurrences(long, date=OLD))
    assert "The next run puts it in the summary" in repo.ok("show", A)
    repo.run()
    assert re.search(r"\n  p-\w+, confirmed 3x\n", repo.ok("search", A))
    for command in (["health"], ["show", A]):
        out = repo.ok(*command)
        assert " old" in out and not re.search("(?<!may be )archived|speculative|…", out)
    assert repo.ok("search", A).count("Check the") == 1
    assert repo.ask("search", A)[0]["tier"] == "archived"


def test_search_gives_the_reason_and_no_metadata(repo):
    repo.ok("add", f"{A}\nFirst this.\nThen that.", "--why", "Note: it's slow", "--tag", "ci")
    _, _, *rest = repo.ok("search", A).strip().splitlines()
    assert rest == ["  Why: Note: it's slow", "  Details: First this.", "  Then that."]


def test_an_example_of_yaml_is_not_taken_for_metadata():
    example = ["```yaml", "retries: 3", "```"]
    assert beyond(A, "\n".join([f"### {A}", *example])) == example


def test_add_does_not_offer_what_it_contradicts(repo):
    repo.write(INBOX, entry("Always rebase the branch", "a"))
    out = repo.ok("add", "Never rebase the branch")
    assert "It contradicts" in out and "--same-as" not in out
    assert repo.call("add", "none").err.startswith("error: The text is not a lesson")
