"""Nothing from a file that is not in git reaches a commit, and one bad file silences no other."""

import json
from unittest.mock import patch

import pytest
from support import INBOX, MEMORY, SUMMARY, entry, occurrences

PRIVATE = "Never run `okapi export` against the Quillfeather account"
SHARED = "Always store money as integer cents"
NOTES = "learnings.md"


def history(repo):
    return repo.git("log", "-p", "--all").casefold()


def recalled(repo, command="okapi export"):
    return repo.ok("recall", "--command", command)


def untracked(repo, text):
    repo.write(NOTES, text)


def ignored(repo, text):
    repo.commit(".gitignore", f"/{NOTES}\n")
    repo.write(NOTES, text)


def excluded_locally(repo, text):
    repo.write(".git/info/exclude", f"/{NOTES}\n")
    repo.write(NOTES, text)


def linked(repo, text):
    repo.write(".git/info/exclude", "/quillfeather.md\n")
    repo.write("quillfeather.md", text)
    (repo.root / NOTES).symlink_to("quillfeather.md")
    repo.git("add", NOTES)


def no_longer_tracked(repo, text):
    repo.commit(NOTES, entry("Rebuild the sprites after changing an icon", "old"))
    repo.run()
    repo.git("rm", "-q", "--cached", NOTES)
    repo.commit(".gitignore", f"/{NOTES}\n")
    repo.append(text, NOTES)


def ignored_inbox(repo, text):
    repo.commit(".gitignore", "context/learnings/\n")
    repo.write("context/learnings/quillfeather.md", text)


def in_submodule(repo, text):
    other = type(repo).create(repo.root / ".learnings")
    other.commit("quillfeather.md", text)
    repo.commit()


@pytest.mark.parametrize(
    "keep", [untracked, ignored, excluded_locally, no_longer_tracked, ignored_inbox, in_submodule]
)
def test_a_private_lesson_is_recalled_and_never_committed(repo, keep):
    repo.commit(INBOX, occurrences(SHARED))
    keep(repo, occurrences(PRIVATE, prefix="quillfeather", pinned=True))
    assert "never copied" in " ".join(repo.run()["alerts"])
    assert SHARED in repo.read(MEMORY)
    assert "quillfeather" not in history(repo)
    assert PRIVATE in recalled(repo) and PRIVATE in repo.ok("search", "okapi export")


def test_a_tracked_link_does_not_share_its_ignored_target(repo):
    linked(repo, occurrences(PRIVATE))
    repo.commit()
    repo.run()
    assert "okapi" not in history(repo) and PRIVATE in recalled(repo)


def test_a_private_occurrence_is_no_session_until_its_file_is_staged(repo):
    repo.commit(INBOX, occurrences(SHARED, 2))
    repo.write(NOTES, entry(SHARED, "third"))
    report = repo.run(NOTES)
    assert not report["promoted"] and "waits for `git add`" in " ".join(report["alerts"])
    repo.git("add", NOTES)
    assert repo.run()["promoted"]


@pytest.mark.parametrize("decision", ["confirm", "pin", "reject"])
def test_a_decision_on_a_private_lesson_is_refused_with_a_remedy(repo, decision):
    untracked(repo, entry(PRIVATE, "a"))
    (found,) = repo.ask("entries")
    assert PRIVATE in repo.ok("show", found["id"])
    outcome = repo.call(decision, found["id"])
    assert outcome.code == 2 and "git add" in outcome.err and NOTES in outcome.err


def test_shrink_refuses_a_private_journal(repo):
    untracked(repo, occurrences(PRIVATE))
    outcome = repo.call("shrink", NOTES)
    assert outcome.code == 2 and "git add" in outcome.err


def test_a_private_instruction_file_is_no_side_of_a_conflict(repo):
    repo.commit(".gitignore", "AGENTS.md\n")
    repo.write("AGENTS.md", "- Never store money as integer cents\n")
    repo.ok("install", "agents", "agents")
    repo.commit(INBOX, occurrences(SHARED))
    repo.run()
    assert "never store" not in history(repo) and SHARED in repo.read(MEMORY)


def test_a_memory_that_git_ignores_altogether_reads_its_ignored_inbox(repo):
    repo.commit(".gitignore", "context/\nmemory/\n")
    repo.write(INBOX, occurrences(PRIVATE))
    repo.run("--no-commit")
    assert PRIVATE in repo.read(MEMORY) and not repo.status()


def test_scrub_redacts_a_private_file_without_naming_it(repo):
    token = "ghp_" + "aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5"
    repo.commit(INBOX, entry(SHARED, "a"))
    repo.write(".jules/quillfeather.md", f"- Always sign in with {token} first\n")
    repo.ok("scrub")
    assert token not in repo.read(".jules/quillfeather.md")
    assert "quillfeather" not in history(repo)


@pytest.fixture
def leaked(repo):
    """As a release that took every file for shared left it."""
    repo.commit(INBOX, occurrences(SHARED))
    repo.ok("install", "agents", "agents")
    opposite = entry("Never store money as integer cents", "quillfeather-x", "2026-05-01")
    text = occurrences(PRIVATE, prefix="quillfeather", category="Quillfeather", why="Quillfeather")
    ignored(repo, text + entry("Ask Quillfeather before renaming a queue", "b"))
    with patch("curator.memory.private.outside_git", return_value=set()):
        repo.run()
        repo.append(opposite, NOTES)
        assert repo.run()["conflicts"]
    assert all(PRIVATE in repo.read(path) for path in (MEMORY, SUMMARY, "AGENTS.md"))
    return repo


def test_check_finds_old_copies_and_scrub_removes_them(leaked):
    before = leaked.read(NOTES)
    for repo in (leaked, leaked.clone("clone")):
        outcome = repo.call("check")
        assert outcome.code == 1 and f"copied from {NOTES}" in outcome.out + outcome.err
    assert "history still holds" in " ".join(leaked.ask("scrub")["alerts"])
    assert "Quillfeather" not in leaked.git("log", "-1")
    for _ in range(2):
        assert not leaked.git("grep", "-il", "quillfeather\\|never store", "HEAD", check=False)
        leaked.ok("check")
        assert not leaked.run()["rulings"]
    assert SHARED in leaked.read(MEMORY) and leaked.read(NOTES) == before and not leaked.status()
    assert PRIVATE in recalled(leaked)
    leaked.git("add", "-f", NOTES)
    leaked.run()
    assert PRIVATE in leaked.read(MEMORY)


def test_a_run_does_not_repeat_old_copies(leaked):
    assert "curator scrub" in " ".join(leaked.run()["alerts"])
    added = [line for line in leaked.git("show").splitlines() if not line.startswith(("-", " "))]
    assert "renaming a queue" not in "".join(added)


@pytest.mark.parametrize("path", [".jules/palette.md", INBOX])
@pytest.mark.parametrize("damage", [b"Don\x92t\n", b"\0", None], ids=["1252", "binary", "link"])
def test_an_unreadable_journal_is_skipped_and_not_taken_for_deleted(repo, path, damage):
    repo.write(NOTES, entry(PRIVATE, "a"))
    repo.commit(path, entry(SHARED, "b"))
    repo.run()
    if damage:
        repo.append(damage, path)
        assert f"{path}:" in " ".join(repo.run()["alerts"])
        assert '"gone"' not in history(repo)
        assert repo.call("run", path).code == 2
    else:
        (repo.root.parent / "elsewhere.md").write_text("- Always look elsewhere first\n")
        (repo.root / path).unlink()
        (repo.root / path).symlink_to("../../elsewhere.md")
    repo.commit()
    clone = repo.clone("clone")
    assert clone.call("check").code == 1
    event = {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "okapi export"}}
    clone.ok("hook", "session-start", "--agent", "claude", stdin='{"session_id": "s"}')
    assert "Quillfeather" in clone.ok(
        "hook", "before-tool", "--agent", "claude", stdin=json.dumps(event)
    )
