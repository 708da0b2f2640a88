"""`add`, and the hooks."""

import json
import subprocess
import sys
from datetime import date
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INBOX, MEMORY, OLD, Repo, lessons, occurrences

from curator import RefusedError
from curator.capture.inbox import Details, compose

PIN = "Pin the Docker base image by its digest"
START = ("hook", "session-start", "--agent", "claude")


def test_add_answers_with_progress_and_the_next_run_promotes(repo):
    texts = [PIN, PIN + ".", PIN.replace("Docker", "docker")]
    answers = [repo.ask("add", text, "--session", f"s{n}") for n, text in enumerate(texts)]
    assert [a["progress"] for a in answers] == [f"{n} of 3 sessions" for n in (1, 2, 3)]
    assert (
        answers[2]["joins"]["statement"] == PIN and answers[2]["file"] == "context/learnings/s2.md"
    )
    assert repo.ask("add", PIN.lower(), "--session", "s0")["status"] == "skipped"
    assert repo.run()["patterns_confirmed"] == 1
    assert [e["id"] for e in repo.ask("entries")] == [a["id"] for a in answers]


def test_an_opposed_near_copy_is_reported_and_not_joined(repo):
    repo.ok("add", "Always squash the commits of a feature branch before merging", "--session", "a")
    out = repo.ok(
        "add", "Never squash the commits of a feature branch before merging", "--session", "b"
    )
    assert "1 of 3" in out and "It contradicts" in out and len(repo.run()["conflicts"]) == 1


def test_the_author_can_name_a_paraphrase_afterwards(repo):
    repo.write(INBOX, occurrences(PIN, 2))
    other = "A Docker tag can move, so name the base image by digest"
    (nearest,) = repo.ask("add", other, "--session", "s3")["nearest"]
    again = repo.ask("add", other, "--session", "s3", "--same-as", nearest["id"])
    assert again["progress"] == "3 of 3 sessions" and repo.run()["patterns_confirmed"] == 1


def test_fields_standard_input_and_the_shared_inbox(repo):
    repo.write(INBOX, "# Ours\r\n\r\n- Close each file handle that a test opens")
    options = "--to learnings.md --tags ci,docker --feedback b --importance 9 --expires 2030-01-01"
    repo.ok("add", *options.split(), "--why", "no: tags move", stdin=f"{PIN}\n\n```\n### x\n```\n")
    _, added = repo.ask("entries")
    assert (added["statement"], added["feedback"], added["session"]) == (
        PIN,
        "b",
        "Tester 2026-06-01",
    )
    assert added["fields"].items() >= {"tags": ["ci", "docker"], "why": "no: tags move"}.items()
    assert "\n" not in repo.read(INBOX).replace("\r\n", "") and "### x" in added["text"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["Deploy with ghp" + "_" + "a1B2c3D4e5" * 3 + "f6G7h8"],
        ["none"],
        [" "],
        ["Use \x1b[31m codes"],
        [PIN, "--same-as", "p-1234"],
        [PIN, "--scope", "team"],
    ],
)
def test_what_is_refused_writes_nothing(repo, arguments):
    assert repo.call("add", *arguments).code == 2 and repo.files() == {}


def test_a_session_name_cannot_steer_the_path_and_scopes_go_elsewhere(repo):
    assert repo.ask("add", PIN, "--session", "../../.git/hooks/x")["file"].count("/") == 2
    repo.ok("add", "Keep commits small and single", "--scope", "global")
    assert [hit["scope"] for hit in repo.ask("search", "commits")] == ["global"]
    assert len(repo.files()) == 1


PIECES = [
    "Use ",
    "the tool",
    "\n",
    "\n\n",
    "### ",
    "---",
    "```",
    "yaml",
    "session: x",
    "**Confidence**: validated",
    "# ",
    ": ",
    "`a`",
    "*",
    ". ",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_one_entry_of_its_own_session_or_is_refused(tail):
    try:
        written = compose(
            f"Always check it {tail}", "no", date(2026, 1, 1), Details(why=tail), INBOX
        ).written
    except RefusedError:
        assert "Confidence" in tail or "session" in tail
    else:
        assert (written.session, written.fields.confidence) == ("no", "speculative")


@pytest.mark.parametrize("value", ['?"q"', "?1e5", "a:b", "it's: no", "no", "*.py", "[a], b"])
def test_a_listed_value_reads_back_as_it_was_given(value):
    entry = compose(PIN, "s1", date(2026, 1, 1), Details(commands=[value]), INBOX)
    assert entry.written.fields.commands == (value,)


def test_three_branches_add_while_the_night_archives(repo):
    repo.commit(INBOX, occurrences(lessons(1)[0], date=OLD))
    for branch in ("a", "b", "c", "night"):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.run() if branch == "night" else repo.ok("add", PIN, "--session", branch)
        repo.commit()
    memories = set()
    for order in list(permutations(("a", "b", "c", "night")))[::5]:
        repo.git("checkout", "-q", "--detach", "main")
        for branch in order:
            repo.git("merge", "-q", "--no-edit", branch)
        assert repo.run()["entries"] == 6
        memories.add(repo.read(MEMORY))
    (memory,) = memories
    assert memory.count("(confirmed 3x)") == 2


def test_session_start_prints_the_summary_and_how_to_record(repo):
    repo.write(INBOX, occurrences(PIN))
    repo.run()
    out = repo.ok(*START, stdin='{"session_id": "abc-123; rm"}')
    assert f"- {PIN}\\n" in out and "--session abc-123-rm`" in out


def test_a_hook_that_names_no_agent_says_how_to_mend_it(repo):
    done = repo.call("hook", "session-start", "--json", stdin="{}")
    assert (done.code, done.out) == (0, "") and "curator install hooks" in done.err


@pytest.mark.parametrize("arguments", [[], [*START[1:], "--what"], ["nope"], ["post-commit"]])
def test_hooks_never_fail(tmp_path, arguments):
    broken = Repo(tmp_path)
    broken.write("curator.toml", "nonsense")
    assert broken.call("hook", *arguments, stdin="not json").code == 0


def test_session_start_imports_nothing_heavy_and_does_not_wait_for_input(repo):
    repo.ok(*START)  # builds the index
    command = [sys.executable, "-X", "importtime", "-m", "curator", *START]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=repo.root, text=True, **pipes) as process:
        imported = {line.rpartition("|")[2].strip() for line in process.stderr}
    assert "curator.recall.session_start" in imported and not imported & {
        "numpy",
        "typer",
        "git",
        "rich",
    }


@pytest.mark.parametrize(
    "shebang", ["/bin/sh\ntouch .git/ran; exit 0", f"{sys.executable}\nopen('.git/ran', 'w')"]
)
def test_install_keeps_what_is_there_runs_twice_and_uninstalls(repo, shebang):
    theirs = {
        "model": "x",
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "hi"}]}]},
    }
    repo.commit(".claude/settings.json", json.dumps(theirs, indent=4) + "\n")
    repo.write(".git/hooks/post-commit", f"#!{shebang}\n")
    (repo.root / ".git/hooks/post-commit").chmod(0o755)
    before, command = repo.files(), str(Path(sys.executable).with_name("curator"))
    repo.ok("install", "hooks", "--command", command)
    assert "Nothing to change" in repo.ok("install", "hooks", "--command", command)
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["curator"] == {
        "command": command,
        "args": ["mcp"],
    }
    first, ours = json.loads(repo.read(".claude/settings.json"))["hooks"]["SessionStart"]
    assert first == theirs["hooks"]["SessionStart"][0]
    repo.ok(*START)  # builds the index, for which a real hook waits only so long
    assert b"record it" in subprocess.check_output(
        ours["hooks"][0]["command"], shell=True, cwd=repo.root, input=b""
    )
    (repo.root / ".git/ran").unlink()
    repo.commit(message=f"Work\n\nLearning: {PIN}")
    assert [e["statement"] for e in repo.ask("entries")] == [PIN] and (
        repo.root / ".git/ran"
    ).exists()
    repo.ok("install", "hooks", "--uninstall")
    assert {n: t for n, t in repo.files().items() if not n.startswith("context/")} == before
    assert repo.read(".git/hooks/post-commit") == f"#!{shebang}\n"


def test_a_bullet_written_after_an_added_entry_is_read(repo):
    repo.write("context/learnings.md", "# Lessons\n\n- Always pin the digests\n")
    repo.ok("add", "Use pnpm, not npm", "--to", "learnings.md")
    repo.append("- Always vendor the protobuf files\n")
    assert len(repo.ask("entries")) == 3
