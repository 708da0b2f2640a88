"""`undo` takes back the last run and nothing else, however its commit was rewritten."""

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, entry, lessons, occurrences, prepared

A, B, C = lessons(3)
THEIRS = {
    ".github/workflows/deploy.yml": "name: deploy\n",
    ".mcp.json": "{}\n",
    "AGENTS.md": "# Our rules\n",
    "archive/learnings/2020/01/by-hand.md": "Kept by hand.\n",
}


@prepared
def curated(repo):
    repo.commit(INBOX, occurrences(A))
    repo.run()


def learn(repo, text, *options, **fields):
    repo.append(occurrences(text, **fields))
    repo.run(*options)


def shown(repo, *paths):
    """The lessons in MEMORY.md, which the summaries must share."""
    found = [[t for t in (A, B, C) if t in repo.read(p)] for p in (MEMORY, SUMMARY, *paths)]
    assert all(each == found[0] for each in found)
    return found[0]


def refusal(repo):
    before = repo.files(logs=True)
    outcome = repo.call("undo")
    assert outcome.code == 2 and repo.files(logs=True) == before
    return " ".join(outcome.err.split())


def squash(repo, *message):
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "night")
    if message:
        repo.git("commit", "-q", *message)


@pytest.mark.parametrize("how", ["amend", "trailer kept", "trailer indented", "trailer lost"])
def test_other_work_in_the_runs_commit_stays(curated, how):
    curated.git("checkout", "-qb", "night")
    learn(curated, B)
    message = curated.git("log", "-1", "--format=%B")
    for path, text in THEIRS.items():
        curated.write(path, text)
    curated.git("add", "-A")
    curated.git("commit", "-q", "--amend", "--no-edit")
    if how != "amend":
        messages = {"trailer kept": ["-m", f"Deploy\n\n{message}"], "trailer lost": ["-m", "Night"]}
        squash(curated, *messages.get(how, ["--no-edit"]))
    curated.ok("undo")
    assert {path: curated.read(path) for path in THEIRS} == THEIRS
    assert shown(curated) == [A] and curated.status() == ""


def test_an_amended_inbox_is_not_spliced_at_stale_offsets(curated):
    learn(curated, B, date=OLD)
    curated.write(INBOX, entry(C, "first") + curated.read(INBOX))
    curated.git("commit", "-qa", "--amend", "--no-edit")
    curated.ok("undo")
    assert curated.read(INBOX) == entry(C, "first") + occurrences(A) + occurrences(B, date=OLD)


@pytest.mark.parametrize("how", ["no commit", "squash"])
def test_an_uncommitted_run_is_refused_until_it_is_committed(curated, how):
    curated.git("checkout", "-qb", "night")
    learn(curated, B, *["--no-commit"] * (how == "no commit"))
    if how == "squash":
        squash(curated)
    assert ("under way" if how == "squash" else "not committed") in refusal(curated)
    curated.commit()
    curated.ok("undo")
    assert shown(curated) == [A]


def test_several_runs_in_one_commit_are_refused(curated):
    curated.git("checkout", "-qb", "night")
    learn(curated, B)
    learn(curated, C)
    squash(curated, "-m", "Two nights")
    assert "holds 2 runs" in refusal(curated)


def test_a_merged_run_is_undone(curated):
    curated.git("checkout", "-qb", "night")
    learn(curated, B)
    curated.git("checkout", "-q", "main")
    curated.commit("src.txt", "work")
    curated.git("merge", "-q", "--no-edit", "night")
    curated.ok("undo")
    assert shown(curated) == [A]


def test_a_run_that_git_reverted_is_passed_over(curated):
    learn(curated, B)
    learn(curated, C)
    curated.git("revert", "--no-edit", "HEAD")
    curated.ok("undo")
    assert shown(curated) == [A]


def test_a_workspace_below_the_top_of_the_repository(repo):
    repo.write("app/curator.toml", "")
    repo.commit(f"app/{INBOX}", occurrences(A, date=OLD))
    before = repo.files()
    repo.ok("-C", "app", "run")
    repo.ok("-C", "app", "undo")
    assert before.items() <= repo.files().items()
    assert not (repo.root / "app" / MEMORY).exists()


@pytest.mark.parametrize("where", ["archive/", SUMMARY])
def test_a_note_in_a_generated_file_is_not_lost(curated, where):
    learn(curated, B, date=OLD)
    (path,) = [name for name in curated.files() if name.startswith(where)]
    curated.append("My note.\n", path)
    assert path in refusal(curated)
    curated.git("restore", path)
    curated.ok("undo")
    assert shown(curated) == [A]


@pytest.mark.parametrize("recorded", [True, False])
def test_a_deleted_bullet_stays_out_of_every_summary(curated, recorded):
    learn(curated, B)
    curated.ok("install", "agents")
    learn(curated, C)
    curated.delete_bullet(A)
    if recorded:
        curated.run()
    assert "Kept 1 edit" in curated.ok("undo")
    assert shown(curated, "AGENTS.md") == ([B, C] if recorded else [B])


def test_regions_go_back_in_an_untracked_file(curated):
    curated.write("AGENTS.md", "# Our rules\n")
    curated.ok("install", "agents")
    learn(curated, B)
    curated.ok("install", "agents", "--uninstall")
    for expected in ([A, B], [A]):
        curated.ok("undo")
        assert shown(curated, "AGENTS.md") == expected
    assert "Nothing to change" not in curated.ok("undo")
    assert curated.read("AGENTS.md") == "# Our rules\n" and curated.status() == "?? AGENTS.md\n"


def test_an_install_that_was_removed_by_hand_does_not_block_the_next_undo(curated):
    learn(curated, B)
    curated.ok("install", "agents")
    (curated.root / "AGENTS.md").unlink()
    curated.commit()
    assert "Nothing to change" not in curated.ok("undo")
    curated.ok("undo")
    assert shown(curated) == [A]


@pytest.mark.parametrize("what", [("agents", "cursor"), ("hooks", "mcp")])
def test_installing_and_uninstalling_are_undone(curated, what):
    states = []
    for options in ((), ("--uninstall",)):
        states.append(curated.files())
        curated.ok("install", *what, *options)
    while states:
        curated.ok("undo")
        assert curated.files() == states.pop() and curated.status() == ""


def test_an_undo_that_was_reverted_is_done_again(repo):
    for text in (A, B):
        repo.append(occurrences(text))
        repo.run()
    repo.ok("undo")
    repo.git("revert", "--no-edit", "HEAD")
    repo.ok("undo")
    assert A in repo.read(MEMORY) and B not in repo.read(MEMORY)
