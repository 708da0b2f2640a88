"""Lessons that cite what the repository has lost."""

import json

import pytest
from support import INBOX, MEMORY, SUMMARY, entry, occurrences

from curator.git.run import Git
from curator.memory.code_search import cited_in, is_own

LESSON = "Aggregate lap times with `_fast_agg` instead of `DataFrame.groupby_apply`"
CODE = "def _fast_agg(laps):\n    return sum(laps)\n"
NOTE = "`_fast_agg` is no longer in the repository"


@pytest.fixture
def taught(repo):
    repo.write("src/laps.py", CODE)
    repo.commit(INBOX, occurrences(LESSON))
    repo.run()
    return repo


def rename(repo):
    # Longer names that hold the old one are other names, and a change log is not the code.
    repo.write("CHANGELOG.md", "Renamed _fast_agg.\n")
    repo.commit("src/laps.py", CODE.replace("_fast_agg", "_fast_agg_v2") + "my_fast_agg = 1\n")


def gone(repo):
    return [cited["path"] for cited in repo.ask("health")["citations"]]


def prompt_reply(repo, session):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(repo.root)}
    event["prompt"] = "Aggregate the lap times with _fast_agg"
    return repo.ok("hook", "prompt", "--agent", "claude", stdin=json.dumps(event))


def test_the_lesson_is_withheld_and_noted_until_the_name_is_back(taught):
    repo = taught
    repo.ok("install", "agents")
    before, id_ = repo.read(MEMORY), repo.pattern("lap times")["id"]
    question = ("recall", "--task", "Aggregate lap times with _fast_agg")
    assert gone(repo) == [] and LESSON in repo.ok(*question)
    rename(repo)
    assert "lap times" not in repo.ok(*question) and gone(repo) == ["_fast_agg"]
    assert "_fast_agg, which is no longer" in repo.ok("show", id_)
    assert repo.ask("search", "lap times")[0]["outdated"] == NOTE
    assert repo.run()["rulings"] == []
    for path in (MEMORY, SUMMARY, "AGENTS.md"):
        assert repo.read(path).count(NOTE) == 1
    files = repo.files()
    repo.run()
    assert repo.files() == files
    assert repo.ask("show", id_)["caveats"] == [] and repo.ask("check")["ok"]
    repo.commit("src/compat.py", "_fast_agg = sum\n")
    assert repo.run()["rulings"] == []
    assert repo.read(MEMORY) == before and NOTE not in repo.read(SUMMARY)
    assert LESSON in repo.ok(*question)


def test_a_hook_gives_a_persons_lesson_with_the_note_without_git(repo, monkeypatch):
    repo.write("src/laps.py", CODE)
    repo.commit(INBOX, entry(LESSON, "s1"))
    repo.ok("reword", repo.ask("entries")[0]["id"], f"{LESSON}, always")
    rename(repo)
    repo.ok("recall", "--task", "anything")
    repo.commit()
    monkeypatch.setattr(Git, "run", lambda *_, **__: pytest.fail("a hook ran git"))
    repo.ok("hook", "session-start", "--agent", "claude", stdin="{}")
    assert NOTE in prompt_reply(repo, "a")


def test_standing_rules_carry_the_note_within_the_cap(repo):
    repo.write("src/laps.py", CODE)
    repo.write("curator.toml", "summary_tokens = 100\n")
    repo.write(MEMORY, "# Memory\n\n- Never cache what `_fast_agg` returns\n")
    repo.commit(INBOX, entry(LESSON, "s1", pinned="true"))
    rename(repo)
    repo.run()
    bullets = [line for line in repo.read(SUMMARY).splitlines() if line.startswith("- ")]
    assert bullets and all(NOTE in line for line in bullets)
    assert gone(repo) == ["_fast_agg"] * 2 and repo.ask("check")["ok"]
    assert NOTE not in repo.read(MEMORY)  # a person's own bullet stays as it was written


def test_a_lesson_that_comes_with_the_deletion_is_not_flagged(repo):
    repo.write("src/old.py", "")
    repo.commit("src/laps.py", CODE)
    repo.git("rm", "-q", "src/old.py")
    repo.write(INBOX, occurrences("Do not bring back `_fast_agg` or src/old.py"))
    rename(repo)
    assert gone(repo) == []


def test_a_file_that_went_before_the_lesson_came_counts_unless_git_ignores_it(repo):
    repo.write("src/old.py", "")
    repo.commit("app.env", "")
    repo.git("rm", "-q", "src/old.py", "app.env")
    repo.commit(".gitignore", "app.env\n")
    repo.commit(INBOX, entry("Keep fees in src/old.py and their rates in app.env", "s1"))
    assert gone(repo) == ["src/old.py"]


def test_a_rewording_mends_it_and_a_deleted_note_stays_out(taught):
    rename(taught)
    taught.run()
    taught.replace(MEMORY, f"  - May be outdated: {NOTE}\n", "")
    taught.run()
    assert NOTE not in taught.read(MEMORY) and LESSON in taught.read(MEMORY)
    taught.replace(MEMORY, "`_fast_agg`", "`_fast_agg_v2`")
    taught.run()
    assert gone(taught) == [] and NOTE not in taught.read(SUMMARY)


def test_a_path_may_be_cited_without_its_first_folders(repo):
    for path in ("app/db/pool_setup.py", "app/db/kept.py", "app/jobs/nightly.py"):
        repo.write(path, f"# {path}\n")
    repo.commit(INBOX, occurrences("Edit `pool_setup.py` and db/kept.py before `jobs/`"))
    repo.git("mv", "app/db/pool_setup.py", "app/db/pool.py")
    repo.git("rm", "-qr", "app/jobs")
    repo.commit()
    found = {c["path"]: c["moved_to"] for c in repo.ask("health")["citations"]}
    assert found == {"pool_setup.py": "app/db/pool.py", "jobs": None}


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_without_the_history_fetches_nothing_and_keeps_what_was_written(taught, option):
    taught.git("config", "uploadpack.allowFilter", "true")
    rename(taught)
    clone = taught.clone("early", option)
    objects = clone.git("count-objects", "-v")
    assert gone(clone) == [] and clone.git("count-objects", "-v") == objects
    taught.run()
    clone = taught.clone("late", option)
    clone.run()
    assert NOTE in clone.read(SUMMARY) and clone.read(MEMORY) == taught.read(MEMORY)


def test_what_commits_held_is_asked_once(taught, monkeypatch):
    rename(taught)
    assert gone(taught) == ["_fast_agg"]
    asked, run = [], Git.run
    monkeypatch.setattr(Git, "run", lambda git, *a, **k: asked.append(a) or run(git, *a, **k))
    assert gone(taught) == ["_fast_agg"]
    assert not [a for a in asked if a[0] == "diff-tree" or "--batch" in a]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Call `self.flush(now)` first", ["self", "flush"]),
        (
            "Prefer loadUser and save_user to reload() on GitHub",
            ["loadUser", "save_user", "reload"],
        ),
        ("Run `make clean BUILD_DIR=out`", ["BUILD_DIR"]),
        ("See https://example.com/some_page.html and `src/old_name.py`", []),
    ],
)
def test_identifiers_are_told_by_their_shape(text, words):
    assert [cited.name for cited in cited_in(text) if not cited.is_path] == words


@pytest.mark.parametrize(
    ("word", "code", "own"),
    [
        ("flush", "func (s *Store) flush() {", True),
        ("retries", "    self.retries = 3\r\n", True),
        ("loadUser", "  public User loadUser(long id) {", True),
        ("API_TOKEN", "token = process.env.API_TOKEN", True),
        ("max_rows", "limits:\n  max_rows: 5", True),
        ("set_index", "frame.set_index('id')", False),
        ("keep_alive", "connect(\n    keep_alive=True,\n)", False),
        ("useMemo", "import { useMemo } from 'react'\nuseMemo(f)", False),
        ("enumerate", "for n, row in enumerate(rows):", False),
        ("old_helper", "x = 1  # as old_helper did", False),
    ],
)
def test_the_projects_names_are_told_from_a_librarys(word, code, own):
    assert is_own(word, code.encode()) is own
