"""Freshness, use, tiers, the cold archive, restoring and defragmenting."""

import gzip
import json
import os
import random

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, TODAY, entry, later, lessons, occurrences

from curator.text.tokens import count_tokens

A, B, C = lessons(3)
LONG = " ".join(f"{text} because step {n} broke." for n, text in enumerate(lessons(60, 7)))


def top(repo, query, *options):
    return repo.ask("search", query, *options)[0]


def test_freshness_halves_by_type_and_rises_with_use(repo):
    repo.write(INBOX, entry(A, "s", later(-180)) + entry(B, "s", later(-180), type="decision"))
    repo.append(entry(C, "s", later(-180), last_verified=TODAY))
    assert [top(repo, text)["freshness"] for text in (A, B, C)] == [0.35, 0.175, 0.7]
    assert top(repo, B)["faded"] and not top(repo, C)["faded"]
    repo.ok("used", A, "--session", "t1")
    assert "Already" in repo.ok("used", A, "--session", "t1")
    repo.run()
    assert top(repo.clone("fresh"), A)["freshness"] == 0.85


@pytest.mark.parametrize(("setting", "moved"), [("", 0), ("protect_used = false", 3)])
def test_use_keeps_entries_out_of_the_archive_for_a_week(repo, setting, moved):
    repo.write("curator.toml", setting)
    repo.write(INBOX, occurrences(A, date=OLD))
    repo.ok("used", A)
    assert repo.run()["entries_archived"] == moved
    repo.today = later(8)
    assert repo.run()["entries_archived"] == 3 - moved


def test_time_alone_does_not_touch_the_summary_but_freshness_ranks_it(repo):
    repo.write("curator.toml", "summary_tokens = 300\narchive_days = 9999")
    texts = lessons(30)
    repo.write(INBOX, "".join(occurrences(t, date=later(-20 * n)) for n, t in enumerate(texts)))
    repo.run()
    summary = repo.read(SUMMARY)
    assert texts[11] in summary and texts[29] not in summary
    repo.today = later(400)
    assert not repo.run()["memory_summary_updated"]
    repo.ok("used", texts[29])
    repo.run()
    assert texts[29] in repo.read(SUMMARY)


def test_an_expired_lesson_leaves_until_something_backs_it_again(repo):
    repo.write(INBOX, occurrences(A, expires=later(10)))
    repo.run()
    repo.today = later(11)
    assert repo.run()["entries_archived"] == 3
    assert A not in repo.read(MEMORY) + repo.read(SUMMARY) and repo.ask("search", A) == []
    repo.append(entry(A, "s4", repo.today))
    assert repo.run()["rulings"] == [] and A in repo.read(MEMORY)


def test_a_renamed_or_deleted_file_is_named(repo):
    repo.write("src/db.py", "pool = 1\n")
    repo.write("src/old.py", "gone\n")
    repo.commit(
        INBOX,
        occurrences("Open connections in `src/db.py` only")
        + occurrences("Never import src/old.py from node.js"),
    )
    repo.run()
    assert repo.ask("health")["citations"] == []
    for move in (
        ("mv", "src/db.py", "src/pool.py"),
        ("mv", "src/pool.py", "src/store.py"),
        ("rm", "src/old.py"),
    ):
        repo.git(*move)
        repo.commit()
    out = repo.ok("health")
    assert "Open connections" in out and "src/db.py, which is now src/store.py" in out
    assert "src/old.py, which was deleted" in out and len(repo.ask("health")["citations"]) == 2


def test_each_tier_shows_less_and_the_original_stays_whole(repo):
    repo.write(INBOX, occurrences(A, body=LONG))
    shown = {}
    for days in (0, 30, 90, 365):
        repo.today = later(days)
        repo.run()
        hit = top(repo, A)
        shown[hit["tier"]] = hit["text"]
        assert LONG in repo.ok("show", hit["entry"], "--full")
        tier = repo.ask("health")["tiers"][hit["tier"]]
        assert tier["entries"] == 3 and (tier["tokens_saved"] > 0) == (days > 0)
    assert list(shown) == ["recent", "active", "archived", "cold"]
    assert len(shown["recent"]) > len(shown["active"]) > len(shown["archived"])
    assert shown["cold"] == shown["archived"]
    repo.write("curator.toml", "compression = false")
    assert LONG in top(repo, A)["text"]


def test_cold_files_are_reproducible_and_written_once(repo):
    repo.write(f"context/daily/{OLD}.md", "## Lessons\n\n- Lower the DNS lifetime first.\n")
    repo.write(INBOX, occurrences(A, date=OLD))
    repo.today = later(400)
    repo.run()
    repo.today = later(429)
    repo.run()
    assert not (repo.root / "archive/cold").exists()
    twin = repo.clone("twin")
    repo.today = twin.today = later(430)
    repo.run()
    twin.run()
    first = repo.files()["archive/cold/2026-01.json.gz"]
    assert repo.files() == twin.files() and len(json.loads(gzip.decompress(first))["records"]) == 4
    repo.append(entry(B, "s1", OLD))
    repo.ok("archive", B, "--cold")
    repo.ok("restore", A)
    cold = {name: data for name, data in repo.files().items() if name.startswith("archive/")}
    assert len(cold) == 2 and cold["archive/cold/2026-01.json.gz"] == first
    repo.ok("check")


@pytest.mark.parametrize("options", [[], ["--cold"]])
@pytest.mark.parametrize(
    ("path", "content"),
    [
        (INBOX, entry(A, "s1", OLD, body="Odd\tbytes  é").replace("\n", "\r\n").rstrip()),
        (INBOX, f"## {OLD} - US-002\n- **Learnings:**\n  - {A}\n"),
        (f"context/daily/{later(-1)}.md", f"# Day\n\nBusy.\n\n## Lessons\n\n- {A}\n"),
    ],
)
def test_restore_is_byte_for_byte_and_can_be_undone(repo, options, path, content):
    repo.write(path, content)
    (before,) = repo.ask("entries")
    repo.ok("confirm", A)
    repo.ok("archive", before["id"], *options)
    archived = repo.files()
    assert top(repo, A)["tier"] == ("cold" if options else "archived")
    repo.ok("restore", before["id"])
    assert repo.read(path) == content
    repo.ok("undo")
    assert repo.files() == archived
    repo.ok("restore", before["id"])
    assert repo.run()["entries_archived"] == 0
    (after,) = repo.ask("entries")
    assert (after["id"], after["text"], after["archived"]) == (before["id"], before["text"], False)
    repo.ok("check")


def test_stale_entries_move_only_when_asked_and_foreign_files_never(repo):
    repo.write(INBOX, entry(A, "s1", OLD) + entry(B, "s1"))
    repo.commit("LEARNINGS.md", entry(C, "s1", OLD))
    assert repo.run()["entries_archived"] == 0
    assert [move["statement"] for move in repo.ask("archive", "--stale")["archived"]] == [A]
    assert repo.call("archive", C).code == repo.call("restore", B).code == 2


def test_the_cause_is_given_when_nothing_can_be_archived(repo):
    repo.write(INBOX, entry(A, "s1", later(-5)))
    assert "(`archive_days`), and the oldest is 5 days old" in repo.ok("archive-candidates")
    repo.commit("LEARNINGS.md", entry(B, "s1", OLD))
    for command in (["archive-candidates"], ["archive", "--stale", "--dry-run"]):
        assert "only reads hold 1 old entry (LEARNINGS.md)" in repo.ok(*command)
    repo.write("curator.toml", 'archive_sources = ["LEARNINGS.md"]\n')
    repo.git("rm", "-q", "--cached", "LEARNINGS.md")
    assert not repo.ask("archive-candidates")["stale"]
    repo.append(entry(C, "s1", OLD, feedback="c"))
    assert [m["reason"] for m in repo.ask("archive-candidates")["protected"]] == ["feedback c"]


def test_another_tools_entry_is_graded_by_its_words_alone(repo):
    repo.commit("LEARNINGS.md", "- Pin the base image.\n- The queue is kept in one table.\n")
    (low,) = repo.ask("defrag", "quality")["low_quality"]
    assert (low["line"], low["lacks"]) == (2, ["advice", "reason"])


def test_defrag_reports_then_applies_as_one_commit_that_undo_reverts(repo, real_models):
    old, new = "Pin the Docker base image by digest", "Pin Docker base images by their digest"
    repo.write(
        INBOX, entry(old, "s1", later(-9), why="Tags move.") + entry("It was slow again", "s1", OLD)
    )
    repo.append(entry("Rebuild the Docker base image every week", "s2", why="Patches land."))
    repo.append(entry("Always squash commits", "a") + entry("Never squash commits", "b"))
    repo.append(entry(new, "s3", why="A rebuild broke."))
    repo.run("--matcher", "lexical")
    repo.ok("confirm", old, new)
    repo.run("--rematch")
    gone, before = repo.pattern(new)["id"], repo.files()
    report = repo.ask("defrag")
    (same,) = report["duplicates"]
    assert same["meaning"] > 0.7 and 0.5 < same["words"] < 1 and repo.files() == before
    assert "advice" in report["low_quality"][0]["lacks"] and len(report["stale"]) == 1
    assert repo.ask("defrag", "quality")["duplicates"] == []
    applied = repo.ask("defrag", "--apply", "--strategy", "keep-newer")
    assert applied["score_after"] == repo.ask("health")["score"] > applied["score_before"]
    shown = repo.ask("show", gone)
    assert (shown["pattern"]["statement"], shown["pattern"]["sessions"]) == (new, ["s1", "s3"])
    (related,) = shown["related"]
    assert repo.ask("show", related["id"])["related"][0]["id"] == shown["id"]
    assert len(repo.ask("pending")["conflicts"]) == 1
    repo.ok("undo")
    assert repo.files() == before
    repo.ok("defrag", "duplicates", "--apply")
    assert "Why: Tags move. A rebuild broke." in repo.read(MEMORY)


@pytest.mark.slow
def test_three_years_lose_nothing_and_keep_the_cap(repo):
    """A run every 30 days; set NIGHTS_APART=1 for every night, which takes minutes."""
    step, chance, texts = int(os.environ.get("NIGHTS_APART", "30")), random.Random(0), lessons(90)
    repo.write("curator.toml", "summary_tokens = 200")
    written = []
    for night in range(0, 3 * 365, step):
        repo.today = later(night)
        for _ in range(chance.randint(0, 1 + step // 3)):
            written.append(entry(chance.choice(texts), f"s{len(written)}", repo.today))
            repo.append(written[-1])
        repo.run()
        assert count_tokens(repo.read(SUMMARY)) <= 200
        if night % 120 == 0 and (stored := [e for e in repo.ask("entries") if e["archived"]]):
            repo.ok("restore", chance.choice(stored)["id"])
        if night % 210 == 0:
            repo.ok("defrag", "--apply")
    repo.ok("check")
    assert all(tier["entries"] for tier in repo.ask("health")["tiers"].values())
    repo.ok("restore", *(e["id"] for e in repo.ask("entries") if e["archived"]))
    assert [repo.read(INBOX).count(text) for text in written] == [1] * len(written)
