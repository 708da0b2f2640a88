"""A lesson that no file holds is not shown, unless it stands in MEMORY.md."""

import json

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, entry, lessons, occurrences

JOURNAL = "context/notes.md"
WRONG = "Always run `terraform apply` with `-parallelism=64` to avoid waiting."
KEPT = "Use pnpm instead of npm for installs."


def told(repo):
    """All that reaches an agent about WRONG, with no run."""
    start = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": str(repo.root)}
    return (
        repo.ok("hook", "session-start", "--agent", "claude", stdin=json.dumps(start))
        + repo.ok("recall", "--command", "terraform apply")
        + repo.ok("search", "terraform apply waiting")
    )


@pytest.fixture(autouse=True)
def journal(repo):
    repo.write("curator.toml", f'sources = ["{JOURNAL}"]\n')
    repo.commit(INBOX, entry(KEPT, "s0"))


REMOVALS = {
    "deleted": lambda repo: (repo.root / JOURNAL).unlink(),
    "emptied": lambda repo: repo.write(JOURNAL, ""),
    "reverted": lambda repo: repo.git("revert", "--no-edit", ":/Wrong"),
    "excluded": lambda repo: repo.append(f'exclude = ["{JOURNAL}"]\n', "curator.toml"),
}


@pytest.mark.parametrize("how", REMOVALS)
def test_a_removed_lesson_is_silent_at_once_and_named_once(repo, how):
    others = "".join(entry(lesson, "s1") for lesson in lessons(5))
    repo.commit(JOURNAL, entry(WRONG, "s1", pinned="true", correction="true") + others, "Wrong")
    repo.run()
    assert "parallelism" in told(repo) and "parallelism" in repo.read(SUMMARY)
    REMOVALS[how](repo)
    assert "parallelism" not in told(repo)
    assert WRONG in repo.ok("run").partition("No longer shown")[2]
    assert "parallelism" not in repo.read(SUMMARY)
    assert repo.run()["withdrawn"] == []
    assert KEPT in repo.ok("search", "pnpm")


def test_what_an_earlier_release_kept_in_force_is_named_once(repo):
    repo.commit(JOURNAL, entry(WRONG, "s1"))
    repo.run()
    repo.git("rm", "-q", JOURNAL)
    repo.run()
    (page,) = [p for p in (repo.root / "memory").rglob("*.jsonl") if '"gone"' in p.read_text()]
    page.write_text(page.read_text().replace('"gone"', '"gone","counts":true'))
    repo.commit()
    assert "parallelism" not in told(repo)
    assert [lesson["statement"] for lesson in repo.run()["withdrawn"]] == [WRONG]
    assert repo.run()["withdrawn"] == []


def test_deleted_occurrences_do_not_help_to_promote(repo):
    repo.commit(JOURNAL, occurrences(WRONG, 2))
    repo.run()
    repo.git("rm", "-q", JOURNAL)
    repo.append(entry(WRONG, "again"))
    assert repo.run()["promoted"] == []


def test_a_bullet_outlives_its_entries_but_their_pin_does_not(repo):
    repo.commit(JOURNAL, occurrences(WRONG, pinned="true"))
    repo.run()
    before = repo.read(MEMORY)
    repo.git("rm", "-q", JOURNAL)
    assert repo.run()["withdrawn"] == []
    assert repo.read(MEMORY) == before and "parallelism" in told(repo)
    assert '"pinned": true' not in repo.ok("search", "terraform apply", "--json")


@pytest.mark.parametrize("feedback", ["b", "c"])
def test_a_deleted_caveat_or_objection_leaves_a_confirmed_lesson(repo, feedback):
    repo.append(occurrences(WRONG))
    repo.run()
    repo.commit(JOURNAL, entry(WRONG, "late", feedback=feedback, notes="only on Fridays"))
    repo.run()
    assert "Fridays" in told(repo)
    repo.git("rm", "-q", JOURNAL)
    assert "Fridays" not in told(repo) and "parallelism" in told(repo)


def test_a_rejection_holds_when_the_text_comes_back(repo):
    repo.commit(JOURNAL, entry(WRONG, "s1"))
    repo.ok("reject", "parallelism")
    repo.git("rm", "-q", JOURNAL)
    repo.run()
    repo.append(occurrences(WRONG, prefix="again"))
    assert "parallelism" not in told(repo)
    assert repo.run()["promoted"] == []


def test_an_archived_lesson_lasts_as_long_as_its_archive_file(repo):
    repo.commit(INBOX, entry(WRONG, "s1", OLD))
    repo.run()
    repo.ok("archive", "parallelism")
    assert "parallelism" in told(repo)
    repo.git("rm", "-qr", "archive")
    repo.commit()
    assert "parallelism" not in told(repo)
    assert "is missing" in repo.call("check", "--json").out


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("`DATABASE_URL`", "`REDIS_URL`"),
        ("MAX_RETRIES_TOTAL", "MAX_RETIRES_TOTAL"),
        ("`user_id`", "`user.id`"),
        ("the locale", "the region"),
    ],
)
def test_lessons_that_differ_in_a_name_stay_apart(repo, one, other):
    text = "Always set {} in the environment before starting the background workers locally"
    for name, session in ((one, "a"), (other, "b")):
        assert repo.ask("add", text.format(name), "--session", session)["joins"] is None
    assert repo.ask("add", text.format(other) + ".", "--session", "c")["session_count"] == 2
    assert repo.run()["promoted"] == []
