"""Ordinary accidents cost no text, and hang nothing."""

import os
import shutil

import pytest
from support import INBOX, OLD, SUMMARY, entry, later, occurrences

OLD_LESSON = occurrences("Always store money as integer cents", date=OLD)


@pytest.mark.parametrize("folder", ["archive", "memory/curator/ledger"])
def test_a_deletion_is_not_committed(repo, folder):
    repo.commit(INBOX, OLD_LESSON)
    repo.run()
    shutil.rmtree(repo.root / folder)
    assert "missing" in repo.call("run").err and repo.git("ls-files", folder)


@pytest.mark.parametrize("path", [SUMMARY, "AGENTS.md"])
def test_an_uncommitted_edit_of_generated_text_is_kept(repo, path):
    repo.commit(INBOX, OLD_LESSON)
    repo.ok("install", "agents")
    repo.replace(path, "- Always", "- Never deploy on Friday\n- Always")
    assert "Friday" in str(repo.run()["alerts"]) and "Friday" in repo.read(path)


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_footer_stays_and_undo_is_exact(repo, end):
    footer = "<!-- Add entries\nabove -->\n\n[d]: https://example.com/d\n".replace("\n", end)
    text = (entry("Use pnpm for installs", "z") + OLD_LESSON).replace("\n", end) + footer
    repo.commit(INBOX, text)
    repo.run()
    assert repo.read(INBOX).endswith(footer) and "cents" not in repo.read(INBOX)
    assert repo.ask("run", "--dry-run")["new_entries"] == 0
    repo.ok("undo")
    assert repo.read(INBOX) == text


def test_undoing_both_sides_of_a_merge_brings_entries_back_once(repo):
    repo.commit(INBOX, OLD_LESSON)
    repo.git("checkout", "-qb", "other")
    repo.run()
    repo.git("checkout", "-q", "main")
    repo.today = later(1)
    repo.run()
    repo.git("merge", "-q", "-X", "theirs", "other", "-m", "Merge")
    repo.ok("undo")
    repo.ok("undo")
    assert repo.read(INBOX) == OLD_LESSON


def test_the_hook_goes_beside_huskys_generated_folder(repo):
    repo.write(".husky/_/.gitignore", "*\n")
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.ok("install", "hooks", "git")
    assert "hook post-commit" in repo.read(".husky/post-commit")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.parametrize("path", ["curator.toml", "memory/MEMORY.md"])
def test_a_named_pipe_is_refused(repo, path):
    (repo.root / "memory").mkdir()
    os.mkfifo(repo.root / path)
    assert "regular file" in repo.call("run").err
