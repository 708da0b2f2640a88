"""`run` settles conflicts in curator's own text, keeps people's, and leaves the commit to them."""

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, Repo, entry, later, lessons, occurrences, prepared

AGENTS = "AGENTS.md"
A, B, LEFT, RIGHT, EXTRA = lessons(5)
FINISH = {
    "merge": ["commit", "--no-edit"],
    "merge --squash": ["commit", "--no-edit"],
    "rebase": ["-c", "core.editor=true", "rebase", "--continue"],
    "cherry-pick": ["-c", "core.editor=true", "cherry-pick", "--continue"],
}


@prepared
def forked(repo):
    """`left` and `right` each promoted a lesson. `right` is checked out."""
    repo.write(AGENTS, "# Guide\n\nBuild with make.\n")
    repo.write(MEMORY, "# Memory\n\nThe rota is in the wiki.\n")
    repo.commit(INBOX, occurrences(A) + occurrences(B))
    repo.run()
    repo.ok("install", "agents")
    for branch, lesson in (("left", LEFT), ("right", RIGHT)):
        repo.git("checkout", "-qb", branch, "main")
        repo.append(occurrences(lesson, prefix=branch))
        repo.run()


def on(repo, branch, *replacements):
    repo.git("checkout", "-q", branch)
    for path, old, new in replacements:
        repo.replace(path, old, new)
    repo.commit()


def unmerged(repo):
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


def settle(repo, operation="merge", other="left"):
    repo.git(*operation.split(), other, check=False)
    head = repo.git("rev-parse", "HEAD")
    assert unmerged(repo)
    assert repo.run()["commit"] is None and repo.git("rev-parse", "HEAD") == head
    repo.git(*FINISH[operation])
    assert repo.status() == ""


@pytest.mark.parametrize("operation", FINISH)
def test_the_persons_commit_has_both_branches_lessons(forked, operation):
    settle(forked, operation)
    for path in (MEMORY, SUMMARY, AGENTS):
        assert [forked.read(path).count(text) for text in (A, B, LEFT, RIGHT)] == [1] * 4
    assert len(forked.ask("entries")) == 12
    after = forked.run()
    assert after["rulings"] == after["alerts"] == [] and len(after["files"]) == 1  # its log


@pytest.mark.parametrize("operation", ["merge", "merge --squash"])
@pytest.mark.parametrize(("ours", "theirs"), [("right", "left"), ("left", "right")])
def test_edits_that_no_run_has_seen_last_on_either_side(forked, operation, ours, theirs):
    forked.append("  - A remark from the right\n\nProse from the right.\n", MEMORY)
    on(forked, "right", (MEMORY, B, "Worded on the right"), (AGENTS, "make.", "ninja."))
    forked.git("checkout", "-q", "left")
    forked.delete_bullet(LEFT)
    forked.append("\nProse from the left.\n", MEMORY)
    on(forked, "left", (MEMORY, A, "Worded on the left"), (MEMORY, "the wiki", "the handbook"))
    forked.git("checkout", "-q", ours)
    settle(forked, operation, theirs)
    forked.run()
    memory = forked.read(MEMORY)
    typed = ("Prose from the left", "Prose from the right", "A remark from", "the handbook", RIGHT)
    assert [memory.count(text) for text in (*typed, "Worded on the")] == [1, 1, 1, 1, 1, 2]
    assert not any(text in memory for text in (A, B, LEFT, "the wiki"))
    assert "ninja" in forked.read(AGENTS) and LEFT not in forked.read(AGENTS)


@pytest.mark.parametrize(("edited", "operation"), [("left", "rebase"), ("right", "merge")])
def test_edits_in_one_sides_region_are_decisions(forked, edited, operation):
    on(
        forked,
        edited,
        (AGENTS, f"- {A}\n", ""),
        (AGENTS, "<!-- curator:end", "- Sign every tag\n<!-- curator:end"),
    )
    forked.git("checkout", "-q", "right")
    settle(forked, operation)
    for text in map(forked.read, (MEMORY, SUMMARY, AGENTS)):
        assert [text.count(t) for t in (A, B, LEFT, RIGHT, "Sign every tag")] == [0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("path", "old"), [(AGENTS, "make"), (MEMORY, "the wiki"), (MEMORY, A), (INBOX, A)]
)
def test_a_conflict_between_people_is_left_to_them(forked, path, old):
    on(forked, "left", (path, old, "one way"))
    on(forked, "right", (path, old, "another way"))
    forked.git("merge", "left", check=False)
    outcome = forked.call("run")
    assert outcome.code == 1 and f"own text: {path}." in " ".join(outcome.err.split())
    assert unmerged(forked) == [path]
    marked = forked.read(path).partition("<<<<<<< ")[2].rpartition(">>>>>>> ")[0]
    assert "one way" in marked and "another way" in marked and LEFT not in marked


def test_a_resolution_by_hand_is_not_overwritten(forked):
    forked.git("merge", "left", check=False)
    forked.append("\nTyped during the merge.\n", MEMORY)
    before = forked.read(MEMORY)
    assert forked.call("run").code == 1
    assert forked.read(MEMORY) == before and unmerged(forked) == [MEMORY]


def test_a_dry_run_changes_nothing_and_a_merge_can_still_be_aborted(forked):
    before = forked.files(logs=True)
    forked.git("merge", "left", check=False)
    stopped = forked.files(logs=True), unmerged(forked)
    assert MEMORY in forked.run("--dry-run")["files"]
    assert (forked.files(logs=True), unmerged(forked)) == stopped
    forked.run()
    forked.git("merge", "--abort")
    assert forked.files(logs=True) == before


@pytest.mark.parametrize("source", [INBOX, "context/learnings/ann.md"])
@pytest.mark.parametrize("both_ran", [True, False])
def test_an_entry_outlasts_the_other_branchs_archiving(repo, source, both_ran):
    body = "".join(f"{text}.\n" for text in lessons(12, seed=1))
    repo.commit(source, occurrences(A, date=OLD, body=body))
    repo.git("checkout", "-qb", "left")
    repo.append(entry(EXTRA, "late"), source)
    repo.run() if both_ran else repo.commit()
    repo.git("checkout", "-q", "main")
    repo.today = later(1)
    assert repo.run()["archived"]
    settle(repo)
    assert repo.read(source).strip() == entry(EXTRA, "late").strip()
    assert len(repo.ask("entries")) == 4
    repo.run()
    repo.ok("check")


def test_what_people_typed_in_a_shrunk_journals_region_lasts(repo):
    journal, lead = "learnings.md", "**Earlier lessons**\n\n"
    repo.commit(journal, "".join(entry(text, "s", OLD) for text in lessons(30, seed=2)))
    repo.ok("shrink", "--tokens", "300")
    for branch in ("left", "right"):
        repo.git("checkout", "-qb", branch, "main")
        on(repo, branch, (journal, lead, f"{lead}- Typed on the {branch}\n"))
    settle(repo)
    assert [repo.read(journal).count(f"Typed on the {s}") for s in ("left", "right")] == [1, 1]


def test_a_squash_merge_under_way_is_not_taken_over(forked):
    forked.git("checkout", "-q", "main")
    forked.git("merge", "--squash", "left")
    outcome = forked.call("run")
    assert outcome.code == 2 and "A squash merge is under way" in outcome.err
    forked.git("restore", "--staged", "--worktree", ".")
    assert forked.run()["commit"]


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_an_operation_is_seen_in_a_reftable_repository(tmp_path, operation):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "--ref-format=reftable", check=False)
    if not (tmp_path / ".git/reftable").exists():
        pytest.skip("this git has no reftable")
    for text in ("one", "two", "three"):
        repo.commit("a.txt", text)
    repo.git(operation, "HEAD^", check=False)
    repo.write("a.txt", "four")
    repo.git("add", "a.txt")
    outcome = repo.call("run")
    assert outcome.code == 2 and f"A {operation} is under way" in outcome.err
