"""What each release stored still opens, and what it offered is still there.

scripts/pin_release.py writes the folders in tests/releases/.
"""

import json

import pytest
from release_surface import breaks, describe
from release_workspace import report
from support import MEMORY, PROJECT, Repo

RELEASES = sorted(path.parent for path in PROJECT.glob("tests/releases/*/surface.json"))


def load(file):
    return json.loads(file.read_text(encoding="utf-8"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def reported(release):
    return load(release / "reported.json")


@pytest.fixture
def workspace(release, reported, tmp_path, monkeypatch):
    monkeypatch.setenv("CURATOR_TODAY", reported["today"])
    Repo(tmp_path).git("clone", "-q", str(release / "workspace.bundle"), "workspace")
    return Repo(tmp_path / "workspace", reported["today"])


def texts(state):
    return {id_: entry["text"] for id_, entry in state["entries"].items()}


def cut_to(old, new):
    """`new` without the keys that later releases added."""
    if isinstance(old, dict):
        return {key: cut_to(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_a_release_is_pinned():
    assert RELEASES


def test_the_workspace_opens_whole(workspace, reported):
    assert report(workspace.root) == reported["opened"]
    assert cut_to(reported["history"], workspace.ask("history")) == reported["history"]
    assert workspace.ask("check")["faults"] == []
    assert workspace.status() == ""


def test_a_run_loses_nothing(workspace, reported):
    before = reported["opened"]
    workspace.run()
    after, memory = report(workspace.root), workspace.read(MEMORY)
    assert texts(after) == texts(before)
    for id_, pattern in before["patterns"].items():
        for key in ("status", "entries", "conflicts", "rulings", "wording"):
            assert after["patterns"][id_][key] == pattern[key], (id_, key)
        if pattern["in_memory"]:
            assert id_ in memory
    assert "Ask before you change billing." in memory
    assert "Restart the laptop" not in memory
    assert workspace.ask("check")["faults"] == []


def test_undo_passes_over_the_undone_run(workspace, reported):
    assert "Rotate the signing keys" in workspace.read(MEMORY)
    workspace.ok("undo")
    assert report(workspace.root) == reported["undone"]
    assert "Rotate the signing keys" not in workspace.read(MEMORY)
    assert "Vacuum the events table" not in workspace.read(MEMORY)
    assert workspace.ask("check")["faults"] == []


def test_the_archive_and_the_cold_tier_restore(workspace, reported):
    before = reported["opened"]
    stored = [id_ for id_, entry in before["entries"].items() if entry["archived"]]
    folders = {name.split("/")[1] for name in workspace.files() if name.startswith("archive/")}
    assert folders >= {"learnings", "daily", "cold"}
    workspace.ok("restore", *stored)
    entries = workspace.ask("entries")
    assert {entry["id"]: entry["text"] for entry in entries} == texts(before)
    for entry in entries:
        assert entry["source"].startswith("context/") and not entry["archived"]
        assert entry["text"] in workspace.read(entry["source"])
    assert workspace.ask("check")["faults"] == []


def test_recorded_use_still_counts(workspace):
    hit = workspace.ask("search", "outgoing HTTP call timeout")[0]
    assert hit["uses"] == 1


def test_what_was_installed_can_be_taken_out(workspace, release):
    workspace.write(".git/hooks/post-commit", (release / "post-commit").read_bytes())
    installed = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".mcp.json", ".claude/settings.json")
    files = [workspace.root / path for path in (*installed, ".git/hooks/post-commit")]
    assert all("curator" in file.read_text("utf-8") for file in files)
    workspace.ok("install", "hooks", "--uninstall")
    workspace.ok("install", "agents", "--uninstall")
    assert [f for f in files if f.exists() and "curator" in f.read_text("utf-8")] == []


def test_the_snapshot_resumes(workspace, release):
    thread, snapshot = release / "thread.json", release / "memory_snapshot.json"
    result = workspace.ask("compress", "--thread", thread, "--resume", snapshot)
    assert (result["status"], result["new_turns"]) == ("PASS", 2)
    assert "900 euros" in result["memory"] and "QX4417" in result["memory"]


def test_nothing_of_the_surface_goes(workspace, release):
    pinned = load(release / "surface.json")
    for kind, names in pinned.pop("install").items():
        workspace.ok("install", kind, *names, "--dry-run")
    assert list(breaks(pinned, describe(workspace.root))) == []


OPTIONAL, REQUIRED = {"default": None}, {"required": True}


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ({"a": OPTIONAL}, {"a": OPTIONAL, "b": OPTIONAL}, False),
        ({"a": REQUIRED}, {"a": OPTIONAL}, False),
        ({"a": {"choices": ["x"]}}, {"a": {"choices": ["x", "y"]}}, False),
        ({}, {"command": {"a": REQUIRED}}, False),
        ({"a": OPTIONAL}, {}, True),
        ({"a": OPTIONAL}, {"a": REQUIRED}, True),
        ({"a": OPTIONAL}, {"a": OPTIONAL, "b": REQUIRED}, True),
        ({"a": OPTIONAL}, {"a": OPTIONAL | {"choices": ["x"]}}, True),
        ({"a": {"choices": ["x", "y"]}}, {"a": {"choices": ["x"]}}, True),
        ({"a": {"default": []}}, {"a": {"default": ["x"]}}, True),
        ({"a": {"position": 1}}, {"a": {"position": 2}}, True),
    ],
)
def test_what_counts_as_a_break(old, new, broken):
    assert bool(list(breaks(old, new))) == broken
