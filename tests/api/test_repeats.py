"""The same words on several days, and dates with the wrong year."""

import pytest
from support import INBOX, MEMORY, OLD, TODAY, later, lessons

JOURNAL = "tasks/lessons.md"
BULLET = "- Restart the worker after editing the queue settings.\n"
OTHER = "- Pin the base image by digest.\n"
DAYS = ["2026-02-01", "2026-02-05", "2026-02-09"]


def append_on(repo, day, text, path=JOURNAL):
    repo.today = day
    repo.append(text, path)
    repo.commit()


def sessions(repo):
    return [name.removeprefix("Tester ") for name in repo.pattern("Restart")["sessions"]]


@pytest.mark.parametrize("run_each_day", [False, True])
@pytest.mark.parametrize("text", [BULLET, BULLET.replace("\n", "\r\n"), "\n" + BULLET.strip()])
def test_a_bullet_appended_on_three_days_is_three_sessions(repo, text, run_each_day):
    append_on(repo, OLD, "# Lessons\n\n")
    for day in DAYS:
        append_on(repo, day, text)
        if run_each_day:
            repo.run()
    repo.run()
    assert sessions(repo) == DAYS and "Restart the worker" in repo.read(MEMORY)
    assert len(repo.ask("entries")) == 1
    assert repo.run()["files"] == repo.changed() and len(repo.changed()) == 1  # its log alone


def test_a_formatter_keeps_the_day_of_each_copy(repo):
    for day in DAYS:
        append_on(repo, day, BULLET)
    repo.today = TODAY
    repo.commit(JOURNAL, repo.read(JOURNAL).replace("- ", "* "))
    assert sessions(repo) == DAYS


def test_a_move_a_merge_and_a_copied_file_are_no_sessions(repo):
    append_on(repo, OLD, "# Lessons\n\n")
    repo.git("checkout", "-q", "-b", "side")
    append_on(repo, DAYS[0], BULLET + OTHER)
    repo.git("checkout", "-q", "main")
    repo.today = DAYS[1]
    repo.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    repo.today = DAYS[2]
    repo.commit(JOURNAL, "# Lessons\n\n" + OTHER + BULLET)
    append_on(repo, "2026-03-01", "# Copied\n\n" + BULLET, "docs/learnings.md")
    repo.today = TODAY
    repo.write("learnings.md", BULLET)
    assert len(sessions(repo)) == 1


def test_a_pasted_list_and_a_copy_of_memory_are_no_sessions(repo):
    listed = BULLET + "".join(f"- {lesson}\n" for lesson in lessons(5))
    for day in DAYS:
        append_on(repo, day, listed)
    repo.ok("confirm", "Restart the worker")
    (bullet,) = [line for line in repo.read(MEMORY).split("\n") if "Restart" in line]
    append_on(repo, TODAY, f"{bullet}\n")
    assert sessions(repo) == DAYS[:1]


def test_a_deleted_copy_stops_counting(repo):
    for day in DAYS[:2]:
        append_on(repo, day, BULLET)
    repo.run()
    repo.commit(JOURNAL, BULLET)
    assert sessions(repo) == DAYS[:1]


def test_repeats_outlast_the_archive_and_a_restore(repo):
    for day in DAYS:
        append_on(repo, day, BULLET, INBOX)
    repo.today = TODAY
    assert repo.run()["entries_archived"] == 1
    assert sessions(repo) == DAYS
    repo.ok("restore", "Restart the worker")
    assert sessions(repo) == DAYS


def test_a_shallow_clone_leaves_the_count_to_a_whole_one(repo):
    for day in DAYS:
        append_on(repo, day, BULLET)
    clone = repo.clone("shallow", "--depth", "1")
    assert clone.run()["patterns_confirmed"] == 0
    clone.git("fetch", "-q", "--unshallow")
    assert sessions(clone) == DAYS


def log(repo, day, text=f"## Lessons\n\n{BULLET}"):
    repo.write(f"context/daily/{day}.md", f"# {day}\n\n{text}")


@pytest.mark.parametrize("text", [f"## Lessons\n\n{BULLET}", "Worked on the queue.\n"])
@pytest.mark.parametrize("name", ["2025-05-30", "2024-10-11"])
def test_a_misnamed_log_ages_from_its_commit(repo, name, text):
    append_on(repo, OLD, "x", "README.md")
    repo.today = "2026-05-30"
    log(repo, name, text)
    repo.commit()
    repo.today = TODAY
    assert repo.run()["archived"] == []
    assert {entry["day"] for entry in repo.ask("entries")} <= {"2026-05-30"}
    repo.today = later(90)
    assert [move["day"] for move in repo.run()["archived"]] == ["2026-05-30"]


def test_uncommitted_logs_with_the_wrong_year_keep_their_days_apart(repo):
    append_on(repo, OLD, "x", "README.md")
    repo.today = TODAY
    for day in ("2025-05-29", "2025-05-30", "2025-06-01"):
        log(repo, day)
    assert repo.run()["archived"] == []
    assert sessions(repo) == ["2026-05-29", "2026-05-30", TODAY]


def test_imported_logs_are_as_old_as_their_names(repo):
    append_on(repo, OLD, "x", "README.md")
    repo.today = TODAY
    days = ["2025-03-02", "2025-05-30"]
    for day in days:
        log(repo, day)
    repo.commit()
    assert [move["day"] for move in repo.run()["archived"]] == days
    assert sessions(repo) == days


def test_a_new_journal_with_one_date_from_before_the_project_is_as_old_as_its_commit(repo):
    append_on(repo, OLD, "x", "README.md")
    append_on(repo, TODAY, f"## 2024-03-22 - Queues\n**Action:** {BULLET[2:]}", ".jules/bolt.md")
    assert sessions(repo) == [TODAY]
