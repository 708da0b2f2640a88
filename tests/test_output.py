"""What the commands tell a person at a terminal."""

import os
import re

import pytest
from support import INBOX, OLD, entry, lessons, program, sightings

from curator.api.install import hooks
from curator.render.readable import beyond

A, B = lessons(2)
OPPOSED = entry("Always rebase the branch", "a") + entry("Never rebase the branch", "b")


@pytest.mark.parametrize(("tagged", "warns"), [("cache", True), ("cache/env", False)])
def test_hooks_warn_when_curator_is_only_in_a_cache(repo, tmp_path, monkeypatch, tagged, warns):
    folder = tmp_path / "cache/env/bin"
    folder.mkdir(parents=True)
    (folder / "curator").touch(0o755)
    (tmp_path / tagged / "CACHEDIR.TAG").touch()
    (tmp_path / "git").symlink_to(program("git"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{tmp_path}")
    outcome = repo.call("install", "hooks", "git")
    assert (outcome.code, "will not be on PATH" in outcome.err) == (0, warns)


def test_hooks_warn_of_a_missing_mcp_extra(repo, monkeypatch):
    monkeypatch.setattr(hooks, "find_spec", lambda _: None)
    assert "`mcp` extra" not in repo.call("install", "hooks", "claude").err
    assert "`mcp` extra" in repo.call("install", "hooks", "mcp").err


def test_a_promotion_that_rests_on_a_weak_match_names_the_entry(repo, weak_match):
    repo.write(INBOX, weak_match)
    odd = repo.ask("entries")[-1]
    assert f"weak match (67%): check {odd['id']} at {INBOX}:" in repo.ok("run", "--dry-run")
    repo.append(entry("Never dismiss a toast", "s3"))
    assert [mention["note"] for mention in repo.run()["promoted"]] == [None]


def test_an_old_entry_in_its_own_file_is_not_called_archived(repo):
    long = f"{A}, and then {B.lower()}, and tell the rest of the team"
    repo.write("LEARNINGS.md", sightings(long, date=OLD))
    assert "The next run puts it in the summary" in repo.ok("show", A)
    repo.run()
    for command in (["health"], ["show", A], ["search", A]):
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


def test_a_dry_run_gives_incidents_and_the_archive_a_line_each(repo):
    repo.write(INBOX, sightings(A, date=OLD) + OPPOSED + sightings(B, 2))
    brief, whole = repo.ok("run", "--dry-run"), repo.ok("run", "--dry-run", "-v")
    for folder in ("archive", "memory/curator/incidents"):
        assert re.search(f"^File {folder}/.* would be written$", brief, re.MULTILINE)
        assert f"+++ b/{folder}" not in brief and f"+++ b/{folder}" in whole
    assert f"+- **{A}**" in brief and "Worth a look" in brief
    assert brief.endswith("Dry run: nothing was changed.\n")


def test_a_quiet_run_says_so(repo):
    repo.write(INBOX, sightings(A))
    assert ["Nothing new" in repo.ok("run") for _ in range(2)] == [False, True]


def test_undo_says_how_to_get_a_deleted_bullet_back(repo):
    repo.write(INBOX, sightings(A))
    (promoted,) = repo.run()["promoted"]
    repo.delete_bullet(A)
    repo.run()
    assert f"`curator confirm {promoted['id']}` brings it back" in repo.ok("undo")
