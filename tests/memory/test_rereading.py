"""Entries that a release divided otherwise keep their ids, sessions and decisions.

Release d76812b wrote divided.bundle. It read three bold titles apart from their text, and two
numbered rules as part of a write-up, and a person ruled on the pieces.
"""

import pytest
from support import MEMORY, PROJECT, Repo

THUMBNAIL_TEXT, INDEX_TITLE, WRITE_UP = "fa80f65e4f57", "f3055714bb16", "ada6f9d3428d"  # confirmed
EXPORT_TITLE, INDEX_TEXT = "cf67ce9abfa5", "581f1c4dbaea"  # rejected


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATOR_TODAY", "2026-12-27")
    bundle = PROJECT / "tests/releases/d76812b/divided.bundle"
    Repo(tmp_path).git("clone", "-q", str(bundle), "workspace")
    return Repo(tmp_path / "workspace", "2026-12-27")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_decisions_carry_to_the_new_entries(workspace, line_end):
    for path in ("learnings.md", "tasks/lessons.md"):
        workspace.write(path, workspace.read(path).replace("\n", line_end).encode())
    workspace.append("\n5. **Close the cursor after each batch.**\n", "tasks/lessons.md")
    assert workspace.run()["new_entries"] == 3
    texts = {e["id"][2:]: e["text"] for e in workspace.ask("entries")}
    assert "HEIC" in texts[THUMBNAIL_TEXT] and "swap the alias" in texts[INDEX_TITLE]
    assert "columns were stale" in texts[EXPORT_TITLE] and "migration" not in texts[WRITE_UP]
    patterns = {p["id"][2:]: p for p in workspace.ask("patterns")}
    for id_ in (THUMBNAIL_TEXT, INDEX_TITLE, WRITE_UP):
        assert patterns[id_]["status"] == "confirmed" and id_ in workspace.read(MEMORY)
    assert patterns[EXPORT_TITLE]["status"] == patterns[INDEX_TEXT]["status"] == "rejected"
    assert patterns[EXPORT_TITLE]["statement"] == "Restart the export worker after a deploy"
    assert workspace.ask("check")["faults"] == []
    assert workspace.run()["new_entries"] == 0


def test_the_run_that_rereads_can_be_undone(workspace):
    workspace.run()
    workspace.ok("undo")
    workspace.run()
    assert all(id_ in workspace.read(MEMORY) for id_ in (THUMBNAIL_TEXT, INDEX_TITLE, WRITE_UP))
