"""Awkward repositories, and the user's own work."""

import pytest
from support import INBOX, MEMORY, OLD, Repo, occurrences

TEXT = occurrences("Run TypeScript tests with tsx", date=OLD)


def subfolder(repo, monkeypatch):
    (repo.root / "src/deep").mkdir(parents=True)
    return Repo(repo.root / "src/deep"), repo


def worktree(repo, monkeypatch):
    repo.git("worktree", "add", "-q", "../linked")
    return (Repo(repo.root.parent / "linked"),) * 2


def shallow(repo, monkeypatch):
    repo.commit()
    return (repo.clone("shallow", "--depth=1"),) * 2


def detached(repo, monkeypatch):
    repo.git("checkout", "-q", "--detach")
    return repo, repo


def no_commit_yet(repo, monkeypatch):
    fresh = Repo.create(repo.root.parent / "fresh")
    fresh.write(INBOX, TEXT)
    return fresh, fresh


def no_identity(repo, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.delenv(f"GIT_{role}_NAME")
        monkeypatch.delenv(f"GIT_{role}_EMAIL")
    return repo, repo


def split_index(repo, monkeypatch):
    repo.git("update-index", "--split-index", "--index-version=4")
    return repo, repo


def nested_workspace(repo, monkeypatch):
    repo.write("service/curator.toml", "")
    repo.commit(f"service/{INBOX}", TEXT)
    return (Repo(repo.root / "service"),) * 2


@pytest.mark.parametrize(
    "arrange",
    [
        subfolder,
        worktree,
        shallow,
        detached,
        no_commit_yet,
        no_identity,
        split_index,
        nested_workspace,
    ],
)
def test_run_works(repo, monkeypatch, arrange):
    repo.commit(INBOX, TEXT)
    start, workspace = arrange(repo, monkeypatch)
    assert start.run()["entries_archived"] == 3
    assert "with tsx" in workspace.git("show", f"HEAD:./{MEMORY}")
    assert workspace.status() == ""


def test_run_refuses_in_mid_merge(repo):
    repo.commit(INBOX, TEXT)
    repo.git("checkout", "-q", "-b", "side")
    repo.commit("a", "side")
    repo.git("checkout", "-q", "main")
    repo.commit("a", "main")
    repo.git("merge", "side", check=False)
    before = repo.files(logs=True)
    outcome = repo.call("run")
    assert outcome.code == 2 and "merge" in outcome.err and repo.files(logs=True) == before


def test_a_failing_hook_leaves_all_as_it_was(repo):
    repo.commit("a", "1")
    repo.write(INBOX, TEXT)
    repo.write("a", "2")
    repo.git("add", "a")
    repo.hook("pre-commit", "echo not today >&2; exit 1")
    before = repo.files(logs=True), repo.status(), repo.git("rev-parse", "HEAD")
    outcome = repo.call("run")
    assert outcome.code == 1 and "not today" in outcome.err
    assert (repo.files(logs=True), repo.status(), repo.git("rev-parse", "HEAD")) == before
    assert repo.ask("health")["alerts"][0]["code"] == "last-run-failed"


def test_other_work_is_untouched(repo):
    repo.write(".gitignore", "*.log\nlogs/\narchive/\n")
    repo.commit("dirty.txt", "one")
    repo.write("dirty.txt", "two")
    repo.write("staged.txt", "new")
    repo.git("add", "staged.txt")
    repo.write("context/Theme.tsx", "export {}")
    before = repo.status()
    repo.ok("init")
    repo.append(TEXT)
    repo.run()
    assert repo.status() == before and repo.read(".gitignore") == "*.log\nlogs/\narchive/\n"
    assert list(repo.root.rglob(".git")) == [repo.root / ".git"]
    assert len(repo.clone("fresh").ask("entries")) == 3
    assert any(name.endswith(".log") for name in repo.changed())


def test_an_ignored_inbox_is_neither_committed_nor_archived(repo):
    repo.commit(".gitignore", "context/\n")
    repo.write(INBOX, TEXT)
    assert repo.run()["entries_archived"] == 0
    assert INBOX not in repo.git("ls-files")


def test_outside_a_repository_only_no_commit_runs(tmp_path):
    folder = Repo(tmp_path)
    folder.write(INBOX, TEXT)
    outcome = folder.call("run")
    assert outcome.code == 2 and "git init" in outcome.err
    assert folder.run("--no-commit")["patterns_confirmed"] == 1


@pytest.mark.parametrize("path", [INBOX, MEMORY])
def test_a_link_out_of_the_workspace_is_refused(repo, tmp_path, path):
    (tmp_path / "elsewhere.md").write_text(TEXT)
    (repo.root / path).parent.mkdir()
    (repo.root / path).symlink_to(tmp_path / "elsewhere.md")
    outcome = repo.call("run")
    assert outcome.code == 2 and "out of the workspace" in outcome.err
    assert (tmp_path / "elsewhere.md").read_text() == TEXT
