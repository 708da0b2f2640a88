"""Following an agent into a worktree and through a conversation, and whether its hooks can run."""

import json
import sys
from pathlib import Path

import pytest
from hook_samples import FILE, Session, tool
from support import INBOX, entry

from curator.agents import FOLDERS
from curator.agents.current_session import current_session

MIGRATION = "Never edit a migration that has shipped"
COMMAND = str(Path(sys.executable).with_name("curator"))
CLAUDE = ".claude/settings.json"


@pytest.fixture
def taught(repo):
    repo.commit(INBOX, entry(MIGRATION, "a", files='["migrations/*.sql"]'))
    repo.run()
    return repo


@pytest.mark.parametrize("moves", [True, False])
def test_lessons_follow_an_agent_into_a_worktree(taught, monkeypatch, moves):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(taught.root))
    tree = taught.root / ".claude/worktrees/fix"
    taught.git("worktree", "add", str(tree), "-b", "fix")
    session, folder = Session(taught), str(tree if moves else taught.root)
    session.send("session-start", cwd=str(tree))
    edit = tool("Write", file_path=FILE if moves else str(tree / FILE), content="b")
    assert MIGRATION in session.told("after-tool", cwd=folder, **edit)


def test_an_agent_is_not_followed_into_another_repository(taught, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(taught.root))
    taught.git("init", "other")
    taught.write("other/curator.toml", "")
    session = Session(taught)
    session.send("session-start")
    edit = tool("Write", file_path=str(taught.root / FILE), content="b")
    assert MIGRATION in session.told("after-tool", cwd=str(taught.root / "other"), **edit)


def test_a_lesson_counts_for_the_conversation_whose_call_it_is(repo, monkeypatch):
    for name in ("first", "second", "first"):
        Session(repo, "gemini", name).send("before-tool", **tool("mcp_curator_add"))
        assert current_session(repo.root, by_agent=True) == name
    codex = {"x-codex-turn-metadata": {"session_id": "third"}}
    assert current_session(repo.root, True, codex) == "third"
    assert repo.ask("add", MIGRATION)["session"].startswith("Tester")  # a person's own terminal
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert repo.ask("add", MIGRATION)["session"] == "first"


def test_opencode_s_settings_with_comments_get_the_server(repo):
    theirs = '{\n  // agreed\n  "model": "a//b"\n}\n'
    repo.commit("opencode.jsonc", theirs)
    repo.ok("install", "hooks", "opencode")
    assert '"curator"' in repo.read("opencode.jsonc")
    assert not (repo.root / "opencode.json").exists()
    repo.ok("install", "hooks", "opencode", "--uninstall")
    assert repo.read("opencode.jsonc") == theirs


def hook_alerts(repo):
    found = repo.ask("health")
    alerts = [each for each in found["alerts"] if each["code"].startswith("hooks-")]
    return found["reach"]["agents"], alerts


def test_fresh_hooks_are_healthy_and_old_ones_are_named(taught):
    taught.ok("install", "hooks", *FOLDERS, "--command", COMMAND)
    taught.write(CLAUDE, taught.read(CLAUDE).replace('"timeout": 10', '"timeout": 25'))
    assert hook_alerts(taught) == (list(FOLDERS), [])

    line = f"{COMMAND} hook session-start"
    taught.write(CLAUDE, json.dumps({"hooks": {"SessionStart": [{"hooks": [{"command": line}]}]}}))
    old = (Path(__file__).parent / "released/plugin-0.2.0.txt").read_text("utf-8")
    taught.write(".opencode/plugins/curator.js", old.replace('["curator"', f'["{COMMAND}"'))
    agents, (claude, opencode) = hook_alerts(taught)
    assert set(FOLDERS) - set(agents) == {"claude", "opencode"}
    assert claude["message"] == f"{CLAUDE}:1: this hook line is out of date: {line}"
    assert f"install hooks claude --command {COMMAND}" in claude["remedy"]
    assert opencode["code"] == "hooks-cannot-run"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (COMMAND, "/gone/curator", "not on PATH"),
        ('"hooks": {', '"disableAllHooks": true, "hooks": {', "turns every hook off"),
        ('"hooks": {', '"hooks" {', "cannot read"),
        ('"hooks": {', '/* ours */ "hooks": {', "only strict JSON"),
    ],
)
def test_an_agent_whose_hooks_cannot_run_is_not_connected(taught, old, new, reason):
    taught.ok("install", "hooks", "claude", "--command", COMMAND)
    taught.write(CLAUDE, taught.read(CLAUDE).replace(old, new))
    agents, [alert] = hook_alerts(taught)
    assert agents == [] and reason in alert["message"]
