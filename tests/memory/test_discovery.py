"""Lesson files that no setting names."""

# ruff: noqa: SIM905

import pytest

from curator.journal.usual import is_usual

LESSON = "# Lessons\n\n- Always restart the {} worker after editing its settings.\n"


@pytest.mark.parametrize(
    "path",
    """LESSONS.md Gotchas.md docs/LESSONS_LEARNED.md docs/agent-lessons.md .claude/napkin.md
    MEMORY.md memory-bank/systemPatterns.md .claude/memory/feedback_db.md api/tasks/lessons.md
    apps/web/.Jules/bolt.md .omo/notepads/tests/learnings.md web/docs/solutions/build/cache.md
    tools/ralph/progress.md .claude/lessons/ci.md bot/memory/2026-01-02.md""".split(),
)
def test_usual_paths(path):
    assert is_usual(path)


@pytest.mark.parametrize(
    "path",
    """node_modules/a/LESSONS.md third_party/a/GOTCHAS.md templates/app/GOTCHAS.md docs/memory.md
    lessons/01-intro.md course/lessons.md docs/machine-learning.md memory-bank/activeContext.md
    .claude/memory/README.md docs/archive/lessons.md tests/data/learnings.md lessons.py
    .claude/commands/learnings.md docs/solutions/TEMPLATE.md""".split(),
)
def test_other_paths(path):
    assert not is_usual(path)


def sources(repo):
    return {entry["source"] for entry in repo.ask("entries")}


def test_usual_files_are_read_and_never_changed(repo):
    paths = {"GOTCHAS.md", "api/.claude/napkin.md"}
    for number, path in enumerate(paths):
        repo.commit(path, LESSON.format(number))
    repo.write("web/LESSONS.md", LESSON.format("new"))
    assert sources(repo) == {*paths, "web/LESSONS.md"}
    repo.run()
    assert not paths & set(repo.changed())
    repo.write("curator.toml", 'exclude = ["api", "web"]\n')
    assert "api/.claude/napkin.md" not in {e["source"] for e in repo.ask("entries") if e["line"]}


def test_private_foreign_and_broken_files_stop_nothing(repo):
    repo.write(".gitignore", "/LESSONS.md\n")
    repo.write("LESSONS.md", LESSON.format("private"))
    repo.write("sub/LESSONS.md", LESSON.format("other"))
    repo.write("sub/memory/curator/ledger/2026/page.jsonl", "")
    repo.write("docs/gotchas.md", LESSON.encode("utf-16"))
    repo.commit("GOTCHAS.md", LESSON.format("mail"))
    outcome = repo.call("run")
    alerts = outcome.out + outcome.err
    assert sources(repo) == {"GOTCHAS.md"}
    assert "docs/gotchas.md:1: not read" in alerts
    assert 'sources = ["LESSONS.md"]' in alerts
    assert not repo.git("grep", "LESSONS.md", "HEAD", "--", "memory", check=False)


@pytest.mark.parametrize("command", ["init --no-agents", "run"])
def test_the_suggested_line_adds_the_likely_files(repo, command):
    files = {"mine.md": "a", "docs/retro [1].md": "b", "NOTES.md": "c"}
    for path, name in files.items():
        repo.write(path, LESSON.format(name).replace("Lessons", "Lessons learned"))
    repo.write("docs/setup.md", "# Setup\n\n- Always install the hooks first.\n")
    repo.write("docs/format.md", f"- Always write so:\n\n```\n{repo.read('NOTES.md')}```\n")
    for path in ("benchmarks/data/shop-lessons.md", "docs/troubleshooting.md"):
        repo.write(path, LESSON.format("other"))
    repo.commit("curator.toml", 'sources = ["mine.md"]\n')
    (alert,) = repo.ask(*command.split())["alerts"]
    repo.write("curator.toml", alert.partition("curator.toml: ")[2])
    assert sources(repo) == set(files)


def test_only_the_first_run_suggests(repo):
    repo.write("docs/retro.md", LESSON.format("a"))
    repo.commit("LESSONS.md", LESSON.format("b"))
    assert repo.run()["alerts"] and not repo.run()["alerts"]
