"""`uninstall`: one commit out, and back again."""

import json
import shlex
import subprocess

import pytest
from support import prepared

from curator.agents import FOLDERS

GUIDE = "# Guide\r\n\r\nBuild with make.\r\n"
SETTINGS = '{\n    "model": "m"\n}\n'
JOURNAL = "# Lessons\n\n" + "".join(
    f"- Always check the {thing} of each {place} against its manifest before a sailing departs.\n"
    for thing in ("ramp", "hatch", "radio", "winch", "anchor")
    for place in ("ferry", "tug", "barge", "pilot boat")
)
THEIRS = {
    "AGENTS.md": GUIDE,
    ".claude/settings.json": SETTINGS,
    ".husky/post-commit": "echo done\n",
    "archive/theirs.txt": "Not curator's\n",
    "tasks/lessons.md": JOURNAL,
}
RULE = "Keep fares in integer cents"


def outside_memory(repo):
    return {n: t for n, t in repo.files().items() if not n.startswith(("memory/", "context/"))}


@prepared
def installed(repo):
    for path, text in THEIRS.items():
        repo.write(path, text)
    repo.commit()
    repo.git("config", "core.hooksPath", ".husky")
    repo.ok("init", "--no-agents")
    repo.ok("add", RULE, "--file", "fares/*.py", "--session", "one")
    repo.ok("confirm", RULE)
    repo.ok("install", "hooks", "git", *FOLDERS, "--command", "true", "--capture-sessions")
    repo.commit()
    repo.ok("install", "agents", "claude", "cursor")
    repo.ok("install", "workflow", "--from", "git+https://example.com/curator")
    repo.ok("shrink", "tasks/lessons.md", "--tokens", "200")
    assert repo.read("tasks/lessons.md") != JOURNAL


@pytest.mark.parametrize("way_back", ["undo", "revert"])
def test_one_commit_leaves_what_people_wrote_and_can_be_taken_back(installed, way_back):
    before, head = installed.files(), installed.git("rev-parse", "HEAD")
    assert installed.call("uninstall").code == 2
    assert "+- Always check" in installed.ok("uninstall", "--dry-run")
    assert installed.files() == before

    installed.ok("uninstall", "--yes")

    assert {path: (installed.root / path).read_bytes().decode() for path in THEIRS} == THEIRS
    assert outside_memory(installed).keys() == THEIRS.keys()
    assert RULE in installed.read("memory/MEMORY.md")
    assert (installed.git("rev-parse", "HEAD^"), installed.status()) == (head, "")
    assert "Nothing to change" in installed.ok("uninstall", "--yes")
    if way_back == "undo":
        installed.ok("undo")
    else:
        installed.git("revert", "--no-edit", "HEAD")
    assert (installed.files(), installed.status()) == (before, "")


def test_it_says_what_is_left_and_its_commands_delete_just_that(installed):
    edited = [".agents/skills/curator/SKILL.md", ".github/workflows/curator.yml", ".mcp.json"]
    for path in edited:
        installed.append("# Ours\n", path)
    installed.commit()
    installed.replace("AGENTS.md", RULE, "Keep every fare in whole cents")

    named, lessons, records, _local = installed.ask("uninstall", "--yes")["left"]

    assert (named["paths"], named["command"]) == (edited, None)
    assert "Keep every fare in whole cents" in installed.read("memory/MEMORY.md")
    assert installed.read("AGENTS.md").split() == GUIDE.split()
    for each in (lessons, records):
        subprocess.run(shlex.split(each["command"]), cwd=installed.root, check=True)
    assert set(installed.git("ls-files").split()) == {*THEIRS, *edited}


def test_uncommitted_work_in_a_shrunk_file_is_neither_committed_nor_lost(installed):
    installed.append("- Never sail in fog.\n", "tasks/lessons.md")
    before = installed.files()
    refused = installed.call("uninstall", "--yes")
    assert refused.code == 2 and "tasks/lessons.md" in refused.err
    assert installed.files() == before


def test_a_shrunk_instruction_file_comes_back_without_its_region(repo):
    text = "# Guide\n\n## Gotchas\n\n- Never round a fare.\n- Always read the whole issue first.\n"
    repo.write("fares/pay.py", "cents = 1\n")
    repo.commit("CLAUDE.md", text)
    [asked] = (q for q in repo.ask("refine")["questions"] if "fare" in q["text"])
    answers = repo.root.parent / "answers.jsonl"
    answers.write_text(json.dumps({"entry": asked["entry"], "files": ["fares/**"]}))
    repo.ok("refine", "--answers", answers)
    repo.ok("install", "hooks", "claude")
    repo.ok("shrink", "CLAUDE.md")
    assert "Never round" not in repo.read("CLAUDE.md")
    repo.ok("install", "agents", "claude")
    before = repo.files()

    repo.ok("uninstall", "--yes")
    assert repo.read("CLAUDE.md") == text
    repo.ok("undo")
    assert repo.files() == before


def test_gits_own_hook_goes_too(repo):
    repo.commit("README.md", "Hello\n")
    repo.ok("install", "hooks", "git")
    assert "post-commit hook" in repo.ok("uninstall", "--yes")
    assert not (repo.root / ".git/hooks/post-commit").exists()
