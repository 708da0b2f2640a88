"""`install hooks`, for every agent."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import INBOX, entry, program

from curator.agents import FOLDERS
from curator.agents.setups import SETUPS

COMMAND = str(Path(sys.executable).with_name("curator"))
CONFIG = '# Ours\nmodel = "m"  # fast\n\n[mcp_servers.docs]\ncommand = "docs"\n'


def lines_in(settings):
    if isinstance(settings, dict):
        yield from (settings[key] for key in ("command", "bash") if key in settings)
        settings = list(settings.values())
    for each in settings if isinstance(settings, list) else ():
        yield from lines_in(each)


def skills(repo):
    return sorted(path.parts[-4] for path in repo.root.glob(".*/skills/curator/SKILL.md"))


@pytest.mark.parametrize("way_out", [("undo",), ("install", "hooks", "--uninstall")])
@pytest.mark.parametrize("agent", FOLDERS)
def test_install_keeps_what_is_there_and_can_be_taken_back(repo, agent, way_out):
    for file in SETUPS[agent].files:
        if file.path.endswith(".json"):
            theirs = {"version": 1, "hooks": {"Stop": [{"command": "hi"}]}}
            repo.write(file.path, json.dumps(theirs, indent=4) + "\n")
        elif file.path.endswith(".toml"):
            repo.write(file.path, CONFIG)
    repo.commit("README.md", "Hello\n")
    before = repo.files()
    repo.ok("install", "hooks", agent)
    assert all("curator" in repo.read(file.path) for file in SETUPS[agent].files)
    assert any('"mcp"' in repo.read(file.path) for file in SETUPS[agent].files)
    assert len(skills(repo)) == 1 and repo.git("status", "--porcelain") == ""
    assert "Nothing to change" in repo.ok("install", "hooks", agent)
    repo.ok(*way_out)
    assert {n: t for n, t in repo.files().items() if not n.startswith("memory/")} == before


@pytest.mark.parametrize("agent", [name for name in FOLDERS if name != "opencode"])
def test_a_teammate_without_curator_notices_nothing(repo, agent):
    repo.ok("install", "hooks", agent, "--command", "no-such-program")
    lines = list(lines_in(json.loads(repo.read(SETUPS[agent].files[0].path))["hooks"]))
    assert len(lines) >= 4
    for line in lines:
        done = subprocess.run(line, shell=True, input=b"{}", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    repo.ok("install", "hooks", agent, "--uninstall")
    assert not [name for name in repo.files() if not name.startswith("memory/")]


@pytest.mark.parametrize("command", [COMMAND, "no-such-program"])
def test_the_opencode_plugin_passes_events_on(repo, tmp_path, command):
    repo.commit(INBOX, entry("Never edit a shipped migration", "a", files="[db/1.sql]"))
    repo.ok("install", "hooks", "opencode", "--command", command)
    repo.ok("recall", "--task", "anything")  # a real hook waits only so long for its index
    shutil.copy(repo.root / ".opencode/plugins/curator.js", tmp_path / "plugin.mjs")
    script = """
        const plugin = (await import("./plugin.mjs")).default
        const hooks = await plugin.server({directory: process.argv[1]})
        const out = {system: [], output: ""}, call = {sessionID: "s", tool: "read"}
        await hooks["experimental.chat.system.transform"](call, out)
        await hooks["tool.execute.after"]({...call, args: {filePath: "db/1.sql"}}, out)
        console.log(out)"""
    node = [program("node"), "--input-type=module", "-e", script, repo.root]
    out = subprocess.check_output(node, cwd=tmp_path, text=True, env=os.environ | repo.clock())
    assert ["record it" in out, "shipped migration" in out] == [command == COMMAND] * 2


def test_with_no_name_the_agents_in_use_are_added(repo):
    repo.write(".codex/config.toml", CONFIG)
    repo.write(".gemini/settings.json", "{ cut short")
    outcome = repo.call("install", "hooks")
    assert outcome.code == 0 and "gemini was left out" in outcome.err
    found = {name for name, setup in SETUPS.items() if (repo.root / setup.files[0].path).exists()}
    assert found == {"claude", "mcp", "codex", "gemini"}
    assert repo.read(".codex/config.toml").startswith(CONFIG)
    server = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["curator"]
    assert server == {"command": "curator", "args": ["mcp"]}


def test_the_hook_of_the_first_release_is_replaced(repo):
    old = {
        "SessionStart": [{"hooks": [{"type": "command", "command": "curator hook session-start"}]}]
    }
    repo.commit(".claude/settings.json", json.dumps({"hooks": old}))
    repo.ok("install", "hooks", "claude")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    (line,) = lines_in(hooks["SessionStart"])
    assert line.endswith("; exit 0") and "UserPromptSubmit" in hooks


def test_shared_files_are_written_once_and_stay_while_needed(repo):
    repo.ok("install", "hooks", "copilot")
    repo.ok("install", "hooks", "claude")
    assert skills(repo) == [".claude"]
    repo.ok("install", "hooks", "claude", "--uninstall")
    assert len(skills(repo)) == 1 and "curator" in repo.read(".mcp.json")
    repo.ok("install", "hooks", "copilot", "--uninstall")
    assert not skills(repo) and not (repo.root / ".mcp.json").exists()


def test_a_persons_own_skill_stays(repo):
    repo.commit(".claude/skills/curator/SKILL.md", "Mine\n")
    repo.ok("install", "hooks", "claude")
    repo.ok("install", "hooks", "claude", "--uninstall")
    assert repo.read(".claude/skills/curator/SKILL.md") == "Mine\n"


@pytest.mark.parametrize("text", ["model = ", "mcp_servers = 3"])
def test_toml_that_cannot_be_edited_is_refused(repo, text):
    repo.write(".codex/config.toml", text)
    outcome = repo.call("install", "hooks", "codex")
    assert outcome.code == 2 and ".codex/config.toml" in outcome.err
    assert not (repo.root / ".codex/hooks.json").exists()


def test_an_agent_that_loads_the_summary_several_times_is_warned_of(repo):
    assert "times" not in str(repo.ask("install", "agents", "claude")["alerts"])
    (alert,) = repo.ask("install", "agents", "copilot")["alerts"]
    assert "copilot loads the summary 3 times" in alert and "--uninstall claude copilot`" in alert


def test_skills_folders_may_be_links_to_one_another(repo):
    repo.write(".agents/skills/other/SKILL.md", "Other\n")
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/skills").symlink_to("../.agents/skills")
    for words in ("claude copilot", "claude copilot", "codex", "claude --uninstall"):
        repo.ok("install", "hooks", *words.split())
        assert "recall" in repo.read(".agents/skills/curator/SKILL.md")
