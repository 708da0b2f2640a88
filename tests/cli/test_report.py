"""What a run and an undo tell a person at a terminal."""

import re

from support import INBOX, OLD, entry, lessons, occurrences

A, B = lessons(2)
OPPOSED = entry("Always rebase the branch", "a") + entry("Never rebase the branch", "b")


def test_a_promotion_that_rests_on_a_weak_match_names_the_entry(repo, weak_match):
    repo.write(INBOX, weak_match)
    odd = repo.ask("entries")[-1]
    assert f"weak match (67%): check {odd['id']} at {INBOX}:" in repo.ok("run", "--dry-run")
    repo.append(entry("Never dismiss a toast", "s3"))
    assert [mention["note"] for mention in repo.run()["promoted"]] == [None]


def test_a_dry_run_gives_incidents_and_the_archive_a_line_each(repo):
    repo.write(INBOX, occurrences(A, date=OLD) + OPPOSED + occurrences(B, 2))
    brief, whole = repo.ok("run", "--dry-run"), repo.ok("run", "--dry-run", "-v")
    for folder in ("archive", "memory/curator/incidents"):
        assert re.search(f"^File {folder}/.* would be written$", brief, re.MULTILINE)
        assert f"+++ b/{folder}" not in brief and f"+++ b/{folder}" in whole
    assert f"+- **{A}**" in brief and "Worth a look" in brief
    assert brief.endswith("Dry run: nothing was changed.\n")


def test_a_quiet_run_says_so(repo):
    repo.write(INBOX, occurrences(A))
    assert ["Nothing new" in repo.ok("run") for _ in range(2)] == [False, True]


def test_undo_says_how_to_get_a_deleted_bullet_back(repo):
    repo.write(INBOX, occurrences(A))
    (promoted,) = repo.run()["promoted"]
    repo.delete_bullet(A)
    repo.run()
    assert f"`curator confirm {promoted['id']}` brings it back" in repo.ok("undo")


def test_a_run_lists_its_conflicts_and_does_not_warn_of_them_too(repo):
    repo.write(INBOX, OPPOSED + occurrences(A, 2))
    outcome = repo.call("run")
    assert "Conflicts (1)" in outcome.out and "open conflict" not in outcome.err
    assert "1 open conflict" in repo.call("confirm", A).err
