"""What curator did not write is left alone, stays out of its commits and stops nothing."""

import gzip

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, occurrences

LESSON = "Always store money as integer cents"
FOREIGN = {
    "archive/daily/2024/03/01.md": b"- Private in March\n",
    f"archive/daily/2026/Q1/{OLD}.md": b"- Where a daily log would go\n",
    "archive/learnings/2024/x.md": b"caf\xe9",
    "archive/learnings/2024/01/x.md": b"\x00\xff",
    "archive/assets/2024/01/accounts.md": b"token ghp_" + b"aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5",
    "archive/cold/x.json.gz": b"not gzip",
    "archive/cold/2026-01.json.gz": gzip.compress(b'{"format":1,"records":[]}'),
    "memory/curator/.env": b"A=1\n",
    "memory/curator/.gitattributes": b"* -text\n",
    "memory/curator/ledger/2026/notes.jsonl": b"[]\n",
    "memory/curator/logs/2026/my-curation.log": b"\xff",
    "memory/curator/incidents/outage.md": b"caf\xe9",
    "context/daily/scan.md": b"\xff\xfe",
    "context/learnings/tool.used": b"\xff\xfe",
    SUMMARY: b"My own notes, caf\xe9\n",
}


@pytest.mark.parametrize("state", ["ignored", "untracked", "tracked"])
def test_foreign_files_are_left_alone(repo, state):
    repo.write(f"context/daily/{OLD}.md", "- Close file handles after reading\n")
    repo.commit(INBOX, occurrences(LESSON, date=OLD))
    for path, content in FOREIGN.items():
        repo.write(path, content)
    if state == "ignored":
        repo.write(".git/info/exclude", "\n".join(FOREIGN))
    elif state == "tracked":
        repo.commit()
    start = repo.git("rev-parse", "HEAD").strip()
    for command in ("run", "check", "archive --cold", "check", "scrub", "health", "undo", "undo"):
        repo.ok(*command.split())
        assert FOREIGN.items() <= repo.files(logs=True).items(), command
    committed = repo.git("log", "--name-only", "--format=", f"{start}..").split()
    assert any(path.startswith("archive/cold/") for path in committed)
    assert FOREIGN.keys().isdisjoint(committed)


def test_an_uncommitted_run_is_committed_later_though_its_folders_are_ignored(repo):
    repo.write(".gitignore", "archive/\n*.log\n")
    repo.write(f"context/daily/{OLD}.md", "- Close file handles after reading\n")
    repo.commit(INBOX, occurrences(LESSON, date=OLD))
    repo.run("--no-commit")
    repo.run()
    assert f"archive/daily/2026/Q1/{OLD}.md" in repo.changed()
    assert not repo.git("status", "--porcelain", "--ignored")


def test_a_file_named_archive_only_stops_archiving(repo):
    repo.write("archive", "#!/bin/sh\n")
    repo.commit(INBOX, occurrences(LESSON, date=OLD))
    assert "not a folder" in repo.run()["alerts"][0]
    assert LESSON in repo.read(MEMORY) and LESSON in repo.read(INBOX)


@pytest.mark.parametrize(
    "path",
    ["memory/memory.md", "Memory/notes.txt", "Archive/old.txt", "Context/a.txt", "agents.md"],
)
def test_no_name_is_added_that_differs_from_another_only_in_case(repo, path):
    repo.write(path, "# Notes\n\nOur own note.\n")
    repo.commit(
        "Context/learnings.md" if "Context" in path else INBOX, occurrences(LESSON, date=OLD)
    )
    before = repo.files()
    for command in ("run", "install agents", "check", "undo", "undo"):
        repo.ok(*command.split())
        names = [name.split("/") for name in repo.git("ls-files").split()]
        spellings = {"/".join(parts[:n]) for parts in names for n in range(1, len(parts) + 1)}
        assert len(spellings) == len({name.lower() for name in spellings})
        assert "Our own note." in repo.read(path) and not repo.status()
    assert {name: text for name, text in repo.files().items() if "/logs/" not in name} == before
    repo.ok("add", "Close file handles after reading")
    assert repo.run()["new_entries"] == 4


def test_a_link_checked_out_as_text_is_followed(repo):
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit("AGENTS.md", "# Rules\n")
    clone = repo.clone("clone", "-c", "core.symlinks=false")
    clone.ok("install", "agents", "claude")
    assert clone.git("show", "HEAD:CLAUDE.md") == clone.read("CLAUDE.md") == "AGENTS.md"
    assert "curator:begin" in clone.read("AGENTS.md") and not clone.status()


def test_an_instruction_file_that_is_the_memory_gets_no_region(repo):
    repo.write(MEMORY, "# Agents\n\nBe nice.\n")
    (repo.root / "AGENTS.md").symlink_to(MEMORY)
    repo.commit(INBOX, occurrences(LESSON))
    repo.ok("install", "agents")
    assert LESSON in repo.read("AGENTS.md") and "curator:begin" not in repo.read(MEMORY)
    repo.ok("undo")
    assert repo.read(MEMORY) == "# Agents\n\nBe nice.\n"
