"""HEAD, the index and the work tree may each hold text. A command is done, or changes nothing."""

import errno
import os
import shutil

import pytest
from faults import with_fault
from support import INBOX, MEMORY, OLD, entry, later, occurrences, program

from curator.git import commit
from curator.git.recent import is_merging
from curator.git.run import Git

MONEY = "Always store money as integer cents"
DAYS = ("Run migrations before deploying", "Close file handles after reading", "Use pnpm, not npm")


@pytest.fixture
def seeded(repo):
    repo.write(MEMORY, "# Memory\n\nThe on-call rota is in the wiki.\n")
    repo.write("src/app.py", "print()\n")
    repo.commit(INBOX, occurrences(MONEY, date=OLD))
    return repo


def state(repo):
    return repo.git("rev-parse", "HEAD"), repo.git("ls-files", "-s", "-v"), repo.files(logs=True)


def refused(repo, *arguments, code=2):
    before = state(repo)
    outcome = repo.call(*arguments or ["run"])
    assert (outcome.code, state(repo)) == (code, before), outcome.err
    return outcome.err


def test_a_sparse_checkout_must_hold_the_memory(seeded):
    seeded.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add context" in refused(seeded)
    assert "not checked out" in refused(seeded, "add", "Sign every tag", "--to", "learnings.md")
    seeded.git("sparse-checkout", "set", "context", "memory")
    assert seeded.run()["promoted"] and seeded.status() == ""
    assert seeded.git("ls-tree", "HEAD", "src/app.py")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_a_file_that_git_overlooks_is_not_committed(seeded, flag):
    seeded.git("update-index", flag, MEMORY)
    seeded.append("A private note.\n", MEMORY)
    assert "--no-skip-worktree memory/MEMORY.md" in refused(seeded)


def test_staged_text_is_kept_or_the_run_is_refused(seeded):
    committed = seeded.read(MEMORY)
    seeded.append("Staged alone.\n", MEMORY)
    seeded.git("add", MEMORY)
    seeded.write(MEMORY, committed)
    assert "staged text" in refused(seeded)
    assert "staged text" in refused(seeded, "run", "--dry-run")
    seeded.git("restore", MEMORY)
    seeded.append("And more.\n", MEMORY)
    seeded.run()
    assert "Staged alone.\nAnd more." in seeded.git("show", f"HEAD:{MEMORY}")


def test_a_staged_removal_is_not_taken_back(seeded):
    seeded.git("rm", "-q", "--cached", INBOX)
    assert "removal is staged" in refused(seeded)


def test_conflicts_from_a_stash_are_not_committed(seeded):
    seeded.append("- Use fixtures in every test\n")
    seeded.git("stash", "-q")
    seeded.append("- Close every file handle\n")
    seeded.commit()
    seeded.git("stash", "pop", check=False)
    assert "unmerged" in refused(seeded)
    seeded.git("reset", "-q")
    assert "merge conflict is still marked" in refused(seeded)


def test_a_lesson_may_show_conflict_markers_in_code(seeded):
    seeded.append(entry("Search for markers first", "s", body="```\n<<<<<<< a\n>>>>>>> b\n```"))
    assert seeded.run()["commit"]


def test_a_bisect_is_an_operation_under_way(seeded):
    seeded.git("bisect", "start")
    assert "git bisect reset" in refused(seeded)


def test_a_submodule_is_not_written_to(repo, seeded, tmp_path):
    outer = type(repo).create(tmp_path / "outer")
    outer.git("submodule", "add", "-q", str(seeded.root), "memory")
    outer.commit("learnings.md", occurrences(MONEY))
    assert "memory: this is a submodule" in refused(outer)


def test_a_locked_index_changes_nothing(seeded, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    seeded.write(".git/index.lock", "")
    error = refused(seeded, code=1)
    assert "index.lock" in error and "Nothing was changed" in error


def test_a_commit_is_taken_back_if_the_index_is_locked_meanwhile(seeded, monkeypatch):
    monkeypatch.setattr(commit, "_PAUSES", (0,))
    seeded.hook("pre-commit", "touch .git/index.lock")
    assert "Nothing was changed" in refused(seeded, code=1)


def test_a_file_that_a_hook_adds_is_not_left_staged_as_deleted(seeded):
    seeded.write("mine.txt", "staged")
    seeded.git("add", "mine.txt")
    seeded.hook("pre-commit", "echo 1 > stamp; git add stamp")
    seeded.run()
    assert seeded.status() == "A  mine.txt\n"


def test_a_hook_that_rewrites_the_message_does_not_undo_the_run(seeded):
    seeded.hook("commit-msg", 'echo "chore: memory" > "$1"')
    assert seeded.run()["promoted"] and seeded.status() == ""


def test_a_damaged_journal_is_set_aside(seeded):
    seeded.run()
    (private,) = (seeded.root / ".git/curator").iterdir()
    (private / "journal").write_bytes(b"")
    assert seeded.ask("entries")
    (private / "journal").write_bytes(b"\xc1")
    (private / "scratch").mkdir()
    (private / "scratch/0").write_text("an old file")
    assert "are kept in" in refused(seeded, code=1)
    assert [file.read_text() for file in private.glob("kept-*/scratch/0")] == ["an old file"]
    assert seeded.run()["status"] == "success"


def test_without_hard_links_a_kill_at_each_write_loses_nothing(seeded, monkeypatch):
    def link(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", link)
    whole = seeded.clone("whole")
    whole.run()
    for point in range(2, 200, 3):
        clone = seeded.clone(f"killed-{point}")
        if not with_fault(clone, ["run"], point, "kill"):
            break
        clone.run()
        assert (clone.files(), clone.status()) == (whole.files(), "")
    assert 10 < point < 190


def test_what_a_killed_run_left_is_not_rolled_back_once_the_user_has_committed_it(seeded):
    for point in range(2, 200, 6):
        clone = seeded.clone(f"killed-{point}")
        assert with_fault(clone, ["run"], point, "kill")
        if ".jsonl" in clone.status():
            break
    clone.commit()
    clone.run()
    clone.ok("check")
    assert clone.status() == ""
    assert len(clone.ask("entries")) == 3 and MONEY not in clone.read(INBOX)


@pytest.fixture
def three_days(repo):
    for day, text in enumerate(DAYS):
        repo.today = later(day)
        repo.append(f"- {text}\n")
        repo.commit()
    return repo


def sessions(repo):
    return {found["session"] for found in repo.ask("entries")}


def test_a_shallow_clones_guess_is_corrected_by_the_whole_history(three_days):
    shallow = three_days.clone("shallow", "--depth=1")
    assert "git fetch --unshallow" in shallow.run()["alerts"][0]
    assert len(sessions(shallow)) == 1
    shallow.git("fetch", "-q", "--unshallow")
    assert shallow.run()["alerts"] == []
    assert sessions(shallow) == sessions(three_days) and len(sessions(shallow)) == 3


def test_a_partial_clone_works_without_its_remote(three_days):
    three_days.git("config", "uploadpack.allowFilter", "true")
    partial, away = three_days.clone("partial", "--filter=blob:none"), f"{three_days.root}-away"
    three_days.root.rename(away)
    partial.ok("add", "Sign every release tag", "--session", "x")
    for command in (["health"], ["show", "pnpm"], ["run"]):
        partial.ok(*command)
    shutil.move(away, three_days.root)
    partial.run()
    assert sessions(partial) == {*sessions(three_days), "x"}


def test_history_is_read_without_the_blobs_of_other_files(repo):
    repo.commit("large.bin", "x" * 5000)
    blob = repo.git("rev-parse", "HEAD:large.bin").strip()
    repo.git("rm", "-q", "large.bin")
    for day, text in enumerate(DAYS):
        repo.today = later(day)
        repo.append(f"- {text}\n" + "<!-- padding -->\n" * 200)
        repo.commit()
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert len(sessions(repo)) == 3


def test_an_old_git_is_named(seeded, monkeypatch, tmp_path):
    old = tmp_path / "bin/git"
    old.parent.mkdir()
    script = f'case "$*" in *" version") echo git version 2.30.2;; *) {program("git")} "$@";; esac'
    old.write_text(f"#!/bin/sh\n{script}\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", f"{old.parent}{os.pathsep}{os.environ['PATH']}")
    assert "git 2.31 or newer, not 2.30" in refused(seeded)


def test_a_finished_rebase_is_no_merge_under_way(repo):
    repo.commit("a.txt", "base")
    repo.git("branch", "side")
    repo.commit("a.txt", "ours")
    repo.git("checkout", "-q", "side")
    repo.commit("a.txt", "theirs")
    repo.git("rebase", "@{-1}", check=False)
    assert is_merging(Git(repo.root))
    repo.write("a.txt", "both")
    repo.git("add", "a.txt")
    repo.git("-c", "core.editor=true", "rebase", "--continue")  # which leaves REBASE_HEAD behind
    assert not is_merging(Git(repo.root))
