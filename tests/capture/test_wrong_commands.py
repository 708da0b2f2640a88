"""Which failed commands are lessons, and what each says."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.agents.conversation import Command, Conversation, Turn
from curator.capture.wrong_commands import occurrences_in, surest
from curator.screening.personal import without_private_paths

EDIT = None


def occurrences(*calls, session="s", is_marked=True):
    """A call is a command that works, one with its error, or an edit."""
    turns = []
    for n, call in enumerate(calls):
        if call is EDIT:
            turns.append(Turn(n, "assistant", "", files=("a.py",)))
        else:
            line, error = (call, "") if isinstance(call, str) else call
            turns.append(Turn(n, "tool", error, command=Command(line, bool(error) and is_marked)))
    return list(occurrences_in(Conversation(session, tuple(turns), folder="/srv/app"), "/srv/app"))


# The failed command, its error, the one that worked; then `commands:` and the remedy.
LESSONS = Path(__file__).with_name("wrong_commands.txt").read_text().strip().split("\n\n")


@pytest.mark.parametrize("row", LESSONS, ids=lambda row: row.partition("\n")[0])
def test_a_usage_error_and_its_mending_make_a_lesson(row):
    wrong, *error, right, expected = (line.removeprefix("$ ") for line in row.splitlines())
    form, remedy = expected.split(" | ")
    (found,) = occurrences((wrong, "\n".join(error)), right)
    assert (found.command or "-") == form
    assert remedy in found.statement


MISSING = "ModuleNotFoundError: No module named 'rich'"


@pytest.mark.parametrize(
    "calls",
    [
        [("pytest", "FAILED t.py::a\n1 failed"), EDIT, "pytest"],
        [("pytest t", "error: invalid argument\n1 failed"), "pytest t --lf"],
        [("python a.py", MISSING), EDIT, "uv run python a.py"],
        [("python a.py", MISSING), "pip install rich", "python a.py"],
        [("python a.py", MISSING), "pip install rich && python a.py"],
        [("jq . a.json", "sh: jq: command not found"), "brew install jq", "jq . a.json"],
        [("git push", "error: failed to push some refs"), "git push --force"],
        [("git commit -m a", "error: hook declined"), "git commit -m a --no-verify"],
        [("git add out", "The following paths are ignored by git:\nout"), "git add -f out"],
        [("tool --all", "unknown flag: --all"), "tool --help"],
        [("tool --all", "unknown flag: --all"), "git status"],
        [("make docs", "No rule to make target 'docs'"), "make clean"],
        [("go build ./...", "a.go:1: undefined: b"), "go fmt ./..."],
        [("cat a.txt", "cat: a.txt: No such file or directory"), "cat b.txt"],
        [("ruff check .", "error: 3 errors"), "ruff check . --fix"],
        [("tsc", "a.ts(1,2): error TS2307: Cannot find module 'b'"), "tsc --noEmit a.ts"],
    ],
)
def test_other_failures_make_none(calls):
    assert not occurrences(*calls)


def test_an_edit_does_not_hide_that_the_error_had_gone_before_it():
    right = "go test -tags=slow ./a"
    wrong = "go test ./a", "package a: build constraints exclude all Go files"
    (found,) = occurrences(wrong, (right, "a.go:1:2: undefined: b"), EDIT, right)
    assert "`go test -tags=slow`" in found.statement


def test_a_script_that_works_elsewhere_in_the_session_is_known_only_by_its_error():
    wrong = "npm run lint", 'npm error Missing script: "lint"'
    (found,) = occurrences("cd web && npm run lint", wrong, "npm run lint:js")
    assert (found.command, found.error) == ("", 'Missing script: "lint"')


def test_a_failure_that_a_pipe_hides_counts_until_two_plain_ones_are_known():
    calls = ("cat -A a | head", "cat: illegal option -- A"), "cat -v a | head"
    hidden = occurrences(*calls, is_marked=False)
    plain = [*occurrences(*calls, session="a"), *occurrences(*calls, session="b")]
    assert len(surest(hidden + plain[:1])) == 2
    assert surest(hidden + plain) == plain


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("cat /srv/app/a/b.py", "cat a/b.py"),
        ("cd /srv/app && ls /srv/app2/x", "cd . && ls …/x"),
        ("ls /Users/ada ~/notes/a.md /usr/bin/env", "ls … …/a.md /usr/bin/env"),
        ("PATH=/usr/bin:/home/ada/bin cc -I/home/ada/inc", "PATH=/usr/bin:…/bin cc -I…/inc"),
        (r"type C:\Users\Ada King\a.txt", "type …/a.txt"),
        ("see file:///home/ada/a.js, https://a.test/b/c", "see file://…/a.js, https://a.test/b/c"),
    ],
)
def test_private_paths_are_left_out(text, left):
    assert without_private_paths(text, ["/srv/app", ""]) == left


_WORDS = ["git", "add", "-A", "--x", "bun", "run", "uv", "|", "&&", "'", "cd", "A=1", "\n", "`"]
_LINES = st.lists(st.sampled_from(_WORDS), max_size=7).map(" ".join)
_ERRORS = ["unknown flag", "unknown command", "sh: command not found:", "usage:", "sh: parse error"]


@given(_LINES, st.sampled_from(_ERRORS), st.sampled_from(_WORDS), _LINES)
def test_any_line_gives_at_most_one_statement_of_one_line(wrong, error, word, right):
    found = occurrences((wrong, f"{error} {word}"), right)
    assert len(found) <= 1
    assert all("\n" not in each.statement for each in found)
