"""What each release stored still opens, whole and with the same ids.

scripts/pin_release.py writes the folders in tests/releases/.
"""

import json

import pytest
from release_workspace import CORRECTION, JOURNAL, JUDGED, PINNED, SAID, report
from support import MEMORY, PROJECT, SUMMARY, Repo

RELEASES = sorted(path.parent for path in PROJECT.glob("tests/releases/*/workspace.bundle"))
format_2 = pytest.mark.parametrize("release", [PROJECT / "tests/releases/179ba4b"], ids=["179ba4b"])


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


def test_both_older_formats_are_pinned():
    assert {release.name for release in RELEASES} >= {"d76812b", "179ba4b"}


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
        assert entry["source"].startswith(("context/", JOURNAL)) and not entry["archived"]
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


@format_2
def test_the_workspace_has_all_that_format_2_added(workspace):
    def stored(folder):
        return "".join(file.read_text("utf-8") for file in workspace.root.glob(folder))

    ledger = stored("memory/curator/ledger/*/*.jsonl")
    assert all(mark in ledger for mark in ('"format":2', '"fact":"pin"', '"fact":"opinion"'))
    archive = stored("archive/**/*.md")
    assert "format=2" in archive and '"r-' in archive
    assert all("curator:begin" in workspace.read(path) for path in ("AGENTS.md", JOURNAL))


@format_2
def test_standing_rules_and_the_judges_merge_outlast_a_run(workspace):
    workspace.run("--rematch")
    for path in (SUMMARY, "AGENTS.md"):
        text = workspace.read(path)
        for rule in (PINNED, "Seed random generators", CORRECTION, SAID):
            assert text.count(rule) == 1, (path, rule)
    entries = workspace.ask("entries")
    judged = [entry["pattern"] for entry in entries if entry["statement"] in JUDGED]
    assert len(judged) == 2 and len(set(judged)) == 1


@format_2
def test_undoing_the_shrink_gives_the_journal_back(workspace):
    first = workspace.git("log", "--format=%H", "--", JOURNAL).split()[-1]
    whole = workspace.git("show", f"{first}:{JOURNAL}")
    assert workspace.read(JOURNAL) != whole
    workspace.ok("undo")
    workspace.ok("undo")
    assert workspace.read(JOURNAL) == whole
    assert workspace.ask("check")["faults"] == []
