"""`curator init`: from nothing to agents that recall, and back."""

import json
import os

import pytest
from support import INBOX, entry

from curator import Curator

SETTINGS = ".claude/settings.json"
LESSON = "Never run `npm install` here"


def test_one_commit_sets_up_recall_and_undo_takes_it_back(repo):
    repo.write("LESSONS.md", entry(LESSON, "one"))
    repo.commit(SETTINGS, '{"model": "mine"}\n')
    before = repo.files()
    plan = repo.ask("init", "--dry-run")
    assert repo.files() == before
    report = repo.ask("init")
    assert report["setup"] == plan["setup"] and report["agents"] == ["claude"]
    assert {file["path"] for file in report["setup"]} < set(repo.changed())
    assert repo.git("rev-list", "--count", "HEAD") == "2\n" and not repo.status()
    assert "hooks" in json.loads(repo.read(SETTINGS))
    example = report["example"]
    assert repo.ask("recall", f"--{example['kind']}", example["text"]) == [example["lesson"]]
    assert "Nothing to change" in repo.ok("init")
    repo.ok("undo")
    assert repo.files() == before


def test_undo_keeps_an_inbox_that_was_written_in(repo):
    repo.ok("init", "--agent", "codex")
    repo.append(entry(LESSON, "one"))
    repo.ok("undo")
    assert LESSON in repo.read(INBOX)
    assert not [path for path in repo.files() if path.startswith(".codex")]


def test_one_agents_broken_settings_do_not_stop_the_others(repo):
    repo.write("GEMINI.md", "# Notes\n")
    repo.commit(SETTINGS, "{not json")
    report = repo.ask("init")
    assert report["agents"] == ["gemini"] and repo.read(SETTINGS) == "{not json"
    assert any(alert.startswith("claude was left out") for alert in report["alerts"])


def test_python_sets_up_what_the_command_does(repo):
    assert Curator(repo.root).init(dry_run=True).files == repo.ask("init", "--dry-run")["files"]
    plain = Curator(repo.root).init(dry_run=True, agents=False)
    assert [file.path for file in plain.setup] == [INBOX, "memory/curator/.gitattributes"]
    assert repo.ask("init", "--no-agents", "--dry-run")["files"] == plain.files


@pytest.mark.parametrize("flags", ["--agent emacs", "--agent claude --no-agents"])
def test_bad_choices_are_refused(repo, flags):
    assert repo.call("init", *flags.split()).code == 2 and not repo.files()


@pytest.mark.parametrize(("answer", "code"), [(b"n\n", 1), (b"\n", 0)])
def test_a_terminal_is_shown_the_plan_and_asked(repo, answer, code):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, answer)
    with repo.spawn("init", stdin=terminal, stdout=terminal) as process:
        process.communicate(timeout=120)
    os.close(terminal)
    shown = b""
    while b"Go ahead?" not in shown:
        shown += os.read(keyboard, 4096)
    os.close(keyboard)
    assert SETTINGS.encode() in shown.partition(b"Go ahead?")[0]
    assert process.returncode == code and (SETTINGS in repo.files()) == (code == 0)


def test_confirm_says_why_a_rule_of_an_instruction_file_is_not_promoted(repo):
    repo.commit("AGENTS.md", f"## Rules\n\n- {LESSON}\n")
    report = repo.ask("confirm", "npm install")
    assert not report["promoted"]
    assert any("agents load it from AGENTS.md" in alert for alert in report["alerts"])


def test_the_commit_of_install_names_what_was_installed(repo):
    repo.commit("LESSONS.md", entry(LESSON, "one"))
    repo.ok("install", "rules", "claude")
    assert ".claude/rules" in repo.git("log", "-1", "--format=%s")
