"""The main job: promotion, feedback, archiving, logs and quiet nights."""

import shutil

import pytest
import yaml
from support import EXAMPLE, INBOX, MEMORY, OLD, SUMMARY, entry, later, lessons, occurrences

from curator.errors import TransientError
from curator.memory import apply

TSX = "Run TypeScript tests with tsx"


def test_three_sessions_promote_and_two_do_not(repo):
    repo.write(INBOX, occurrences(TSX, 5, why="node fails") + occurrences("Pin the base image", 2))
    report = repo.run()
    id_ = repo.pattern(TSX)["id"]
    assert (report["patterns_extracted"], report["patterns_confirmed"]) == (2, 1)
    assert (
        f"- **{TSX}** (confirmed 5x) <!-- {id_} -->\n"
        "  - Why: node fails\n  - Evidence: s1, s2, s3 and 2 more\n"
    ) in repo.read(MEMORY)
    assert f"- {TSX}\n" in repo.read(SUMMARY)
    assert "base image" not in repo.read(MEMORY) + repo.read(SUMMARY)
    assert repo.status() == ""


def test_a_run_with_nothing_new_changes_only_the_logs(repo):
    repo.write(INBOX, occurrences(TSX) + occurrences("Store money in cents", date=OLD))
    repo.run()
    before = repo.files()
    repo.today = later(5)
    assert repo.run()["memory_summary_updated"] is False
    assert repo.files() == before
    (log,) = repo.changed()
    assert log.startswith(f"memory/curator/logs/2026/{later(5)}-") and log.endswith("-curation.log")


def test_the_same_input_gives_the_same_files_in_a_fresh_clone(repo):
    repo.commit(INBOX, occurrences(TSX) + occurrences("Store money in cents", date=OLD))
    twin = repo.clone("twin")
    repo.run()
    twin.run()
    assert twin.files() == repo.files()


def test_one_claim_668_times_in_one_session_is_not_promoted(repo):
    repo.write(INBOX, "".join(entry(TSX, "loop", notes=f"try {n}") for n in range(668)))
    repo.run()
    first = repo.ask("patterns")
    assert [(p["status"], p["sessions"]) for p in first] == [("candidate", ["loop"])]
    for _ in range(5):
        assert repo.run()["patterns_confirmed"] == 0
    assert repo.ask("patterns") == first


def test_feedback_b_gives_a_caveat_and_c_never_counts(repo):
    repo.write(
        INBOX,
        entry(TSX, "s0", OLD, feedback="c")
        + occurrences(TSX, 2, OLD)
        + entry("Retry payments forever", "s1", OLD, feedback="c"),
    )
    assert repo.run()["patterns_confirmed"] == 0
    assert repo.pattern("Retry")["status"] == "flagged"
    repo.append(entry(TSX, "s3", feedback="b", notes="Needs Node 20"))
    repo.run()
    assert "(confirmed 3x)" in repo.read(MEMORY) and "- Caveat: Needs Node 20" in repo.read(MEMORY)
    assert repo.read(INBOX).count("feedback: c") == 2


def test_a_newer_c_makes_the_pattern_contested(repo):
    repo.write(INBOX, occurrences(TSX, date=later(-5)))
    repo.run()
    repo.append(entry(TSX, "s9", feedback="c", notes="broke on Windows"))
    repo.run()
    assert repo.pattern(TSX)["status"] == "contested"
    assert "broke on Windows" in repo.read(MEMORY) and "Unsettled" in repo.read(SUMMARY)


def test_old_confirmed_entries_move_word_for_word_and_still_count(repo):
    stays = (
        entry(TSX, "pin", OLD, pinned="true")
        + entry(TSX, "big", OLD, importance=8)
        + entry(TSX, "young", later(-89))
        + entry("An old lonely lesson about caches", "s1", OLD)
    )
    moves = entry(TSX, "aged", later(-90), body="Odd  spacing\tand\n\n```sh\nls *\n```")
    repo.write(INBOX, "# Mine\n\n" + moves + stays)
    assert repo.run()["entries_archived"] == 1
    assert repo.read(INBOX) == "# Mine\n\n" + stays
    (archived,) = [e for e in repo.ask("entries") if e["archived"]]
    assert archived["text"] == moves and moves in repo.read(archived["source"])
    assert archived["source"].startswith("archive/learnings/2026/03/")
    assert len(repo.pattern(TSX)["sessions"]) == 4
    candidates = repo.ask("archive-candidates")
    assert [len(candidates[key]) for key in ("due", "stale", "protected")] == [0, 1, 2]


def test_an_old_daily_log_moves_whole(repo):
    log = "# Day\n\nShipped.\n\n## Lessons\n\n- Lower the DNS lifetime before moving hosts.\n"
    repo.write(f"context/daily/{OLD}.md", log)
    repo.write(f"memory/{OLD}.md", log.replace("DNS", "cache"))
    ids = {e["id"] for e in repo.ask("entries")}
    repo.run()
    assert repo.read(f"archive/daily/2026/Q1/{OLD}.md") == log
    assert f"context/daily/{OLD}.md" not in repo.files() and f"memory/{OLD}.md" in repo.files()
    assert {e["id"] for e in repo.ask("entries")} == ids and len(ids) == 2


def test_foreign_files_are_cut_only_when_the_settings_say_so(repo):
    repo.commit("tasks/lessons.md", occurrences(TSX, date=OLD))
    assert repo.run()["entries_archived"] == 0
    repo.write("curator.toml", 'archive_sources = ["tasks/lessons.md"]\n')
    assert repo.run()["entries_archived"] == 3


@pytest.mark.parametrize(
    "path", ["LEARNINGS.md", ".learnings/ERRORS.md", ".Jules/bolt.md", "docs/solutions/a/b.md"]
)
def test_usual_places_are_found(repo, path):
    repo.write(path, entry(TSX, "s1"))
    assert [e["source"] for e in repo.ask("entries")] == [path]
    assert path in repo.ok("init")


def test_a_named_file_stays_a_source(repo):
    repo.commit("notes/mine.md", occurrences(TSX, 2))
    repo.run("notes/mine.md")
    repo.append(entry(TSX, "s3"), "notes/mine.md")
    assert repo.run()["patterns_confirmed"] == 1


def test_deleting_withdraws_from_a_candidate_but_confirmation_lasts(repo):
    a, b, c = lessons(3)
    repo.write(INBOX, occurrences(a, 2) + occurrences(b))
    repo.write("context/learnings/x.md", occurrences(c, 2))
    repo.run()
    repo.replace(INBOX, entry(a, "s2"), "")
    repo.replace(INBOX, occurrences(b), "")
    (repo.root / "context/learnings/x.md").unlink()
    repo.append(entry(c, "s3"))
    repo.run()
    assert repo.pattern(a)["sessions"] == ["s1"]
    assert repo.pattern(b)["status"] == "confirmed"
    assert repo.pattern(c)["sessions"] == ["s3"]


def test_a_malformed_entry_is_reported_and_stops_nothing(repo):
    bad = entry("Broken on purpose here", "s1", "2026-13-45")
    repo.write(INBOX, bad + occurrences(TSX, date=OLD))
    outcome = repo.call("run")
    assert outcome.code == 0 and f"{INBOX}:" in outcome.err
    assert TSX in repo.read(MEMORY) and repo.read(INBOX) == bad


def test_bom_and_crlf_give_the_same_ids_and_are_kept(repo):
    keep = entry("Pin the base image by digest", "s1")
    repo.write(INBOX, occurrences(TSX, date=OLD) + keep)
    ids = [e["id"] for e in repo.ask("entries")]
    repo.write(INBOX, "\ufeff" + repo.read(INBOX).replace("\n", "\r\n"))
    repo.write(MEMORY, "\ufeff# Ours\r\n")
    assert [e["id"] for e in repo.ask("entries")] == ids
    assert repo.run()["entries_archived"] == 3
    assert repo.read(INBOX) == "\ufeff" + keep.replace("\n", "\r\n")
    memory = repo.read(MEMORY)
    assert memory.startswith("\ufeff# Ours\r\n") and "\n" not in memory.replace("\r\n", "")


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_other_encodings_are_never_taken_for_empty(repo, encoding):
    repo.write(INBOX, entry("备份前先检查剩余空间", "s1").encode(encoding))
    before = repo.files()[INBOX]
    (alert,) = repo.run()["alerts"]
    assert alert.startswith(INBOX) and "UTF-8" in alert
    assert repo.files()[INBOX] == before and INBOX not in repo.changed()
    assert repo.call("check").code == 1


def test_dry_run_shows_the_diff_and_changes_nothing(repo):
    repo.write(INBOX, occurrences(TSX))
    before = repo.files(logs=True)
    assert f"+- **{TSX}**" in repo.ok("run", "--dry-run")
    assert repo.files(logs=True) == before


def test_no_commit_leaves_the_files_for_the_next_run(repo):
    repo.commit(INBOX, occurrences(TSX))
    assert repo.run("--no-commit")["commit"] is None
    assert MEMORY in repo.status()
    repo.run()
    assert repo.status() == ""


def test_a_timeout_commits_what_was_judged_and_the_next_run_goes_on(repo):
    repo.write(INBOX, "".join(occurrences(text) for text in lessons(300)))
    first = repo.run("--timeout", "0")
    assert first["status"] == "partial" and 0 < first["unjudged"] < 900 and repo.status() == ""
    assert first["patterns_confirmed"] + repo.run()["patterns_confirmed"] == 300


@pytest.mark.parametrize(("failures", "code"), [(1, 0), (2, 1)])
def test_a_transient_failure_is_tried_once_more(repo, monkeypatch, failures, code):
    repo.commit(INBOX, occurrences(TSX))
    faults = [TransientError("The disk hiccuped.")] * failures

    def read_back(*_):
        if faults:
            raise faults.pop()

    monkeypatch.setattr(apply, "_read_back", read_back)
    assert repo.call("run").code == code
    assert (MEMORY in repo.files()) == (code == 0)
    assert [r["status"] for r in repo.ask("history")] == ["failed" if code else "success"]
    assert repo.ask("health")["status"] == ("critical" if code else "warning")


def test_the_log_is_the_json_record_and_keeps_text_as_text(repo):
    sessions = ["no", "0123", "12:30"]
    repo.write(INBOX, "".join(entry("Quote it: always", f'"{name}"') for name in sessions))
    report = repo.run()
    (log,) = [text for name, text in repo.files(logs=True).items() if name.endswith(".log")]
    record = yaml.safe_load(log)
    assert {file["path"] for file in record.pop("changed")} <= set(report["files"])
    assert record.pop("format") == 1 and record.items() <= report.items()
    assert record["promoted"][0]["sessions"] == sessions


def test_a_missing_model_is_an_error_that_offers_the_lexical_matcher(repo, tmp_path, real_models):
    repo.write(
        INBOX, entry("Seed the zorble tables first", "s1") + entry("Seed zorbles early", "s2")
    )
    outcome = repo.call("run", "--models", tmp_path)
    assert outcome.code == 1 and "--matcher lexical" in outcome.err
    assert MEMORY not in repo.files()


@pytest.mark.parametrize("today", ["2026-12-25", "2040-01-01"])
def test_the_worked_example_promotes_holds_back_flags_and_archives(repo, today, real_models):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    repo.today = today
    repo.commit()
    repo.run()
    assert {p["status"] for p in repo.ask("patterns")} == {"confirmed", "candidate", "flagged"}
    assert "[2/3] " in repo.ok("pending")
    assert any(name.startswith("archive/learnings/2025/") for name in repo.files())


def test_a_lesson_between_two_code_spans_is_no_bare_command(repo):
    repo.write(INBOX, entry("`new Foo` leaks; use `make_unique`", "a") + entry("`make all`", "b"))
    assert (repo.run()["entries"], repo.run()["skipped"]) == (1, {"bare command": 1})
