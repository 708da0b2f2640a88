"""`capture transcripts`, from a session's log to what the next agent is told."""

import json
import re
import subprocess

import pytest

from curator import Curator
from curator.errors import RefusedError

FOLDER = "/home/ada/shop"
UNKNOWN = "unknown flag: --stat\n\nUsage:  gh pr diff [<number>] [flags]"


def write_session(file, name, *calls, copied_from=None, folder=FOLDER):
    """A log of Claude Code's. A call is a command that works, or one with its error."""
    rows = [("user", "Look at the open change.")]
    for number, call in enumerate(calls):
        line, error = (call, None) if isinstance(call, str) else call
        id_ = f"{copied_from or name}-call-{number}"
        use = {"type": "tool_use", "id": id_, "name": "Bash", "input": {"command": line}}
        output = f"Exit code 1\n{error}" if error else "done"
        result = {"tool_use_id": id_, "content": output, "is_error": bool(error)}
        rows += [("assistant", [use]), ("user", [{"type": "tool_result", **result}])]
    records = (
        {"type": role, "message": {"role": role, "content": content}, "sessionId": name}
        | {"uuid": f"{copied_from or name}-{n}", "cwd": folder}
        | {"timestamp": f"2026-01-05T10:00:{n:02}Z"}
        for n, (role, content) in enumerate(rows)
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(record)}\n" for record in records))


@pytest.fixture
def logs(tmp_path):
    return tmp_path / "logs"


def mistake(logs, name, number=1, **options):
    calls = (f"gh pr diff {number} --stat", UNKNOWN), f"gh pr diff {number} --name-only"
    write_session(logs / f"{name}.jsonl", name, *calls, **options)


def inbox(repo):
    return {file.name: file.read_text() for file in (repo.root / "context/learnings").glob("*.md")}


@pytest.mark.parametrize(
    ("wrong", "error", "right", "others"),
    [
        ("gh pr diff 7 --stat", UNKNOWN, "gh pr diff 7 --name-only", ["git diff --stat"]),
        ("npm run lint", 'npm error Missing script: "lint"', "npm run lint:js", ["npm test"]),
        ("python a.py", "sh: 1: python: not found", "python3 a.py", ["uv run python a.py"]),
        ("pytest -q", "zsh: command not found: pytest", "uv run pytest -q", ["python -m pytest"]),
        ("cat -A a.txt", "cat: illegal option -- A", "cat -v a.txt", ["cat a.txt", "ls -A"]),
        ("box bun run a", "error: unknown command 'bun'", "box test bun run a", ["box git log"]),
    ],
)
def test_a_mistake_is_recalled_once_confirmed_and_for_it_alone(
    repo, logs, wrong, error, right, others
):
    write_session(logs / "a.jsonl", "a", (wrong, error), right)
    Curator(repo.root).capture_transcripts(logs)
    assert not Curator(repo.root).recall(command=wrong)

    write_session(logs / "b.jsonl", "b", (f"cd web && {wrong} 2>&1", error), f"cd web && {right}")
    (added,) = Curator(repo.root).capture_transcripts(logs / "b.jsonl").added
    assert not Curator(repo.root).recall(command=wrong, error=error)

    repo.ok("confirm", added.id)
    curator = Curator(repo.root)
    assert len(curator.recall(command=f"{wrong} | head")) == 1
    assert len(curator.recall(error=error)) == 1
    assert not [line for line in [right, *others] if curator.recall(command=line)]


def test_the_hook_speaks_before_the_wrong_command_only(repo, logs):
    def told(event, command=""):
        sent = {"session_id": "next", "cwd": str(repo.root), "tool_name": "Bash"}
        sent["tool_input"] = {"command": command}
        answer, _ = repo.spawn(
            "hook", event, "--agent", "claude", stdin=subprocess.PIPE
        ).communicate(json.dumps(sent))
        return answer

    mistake(logs, "a", 1)
    mistake(logs, "b", 2)
    added = repo.ask("capture", "transcripts", logs)["added"]
    told("session-start")
    assert not told("before-tool", "gh pr diff 3 --stat")
    repo.ok("confirm", added[0]["id"])
    assert not told("before-tool", "gh pr diff 3 --name-only")
    assert "Use `gh pr diff --name-only`" in told("before-tool", "gh pr diff 3 --stat")


def test_two_mistakes_of_one_session_each_are_not_taken_for_one(repo, logs):
    for name, flag in (("a", "--stat"), ("b", "--numstat")):
        wrong = f"gh pr diff 1 {flag}", f"unknown flag: {flag}"
        write_session(logs / f"{name}.jsonl", name, wrong, "gh pr diff 1 --name-only")
    assert len(Curator(repo.root).capture_transcripts(logs).added) == 2
    assert not Curator(repo.root).recall(command="gh pr diff 1 --stat")


def test_a_later_occurrence_with_another_remedy_joins_the_first(repo, logs):
    mistake(logs, "a")
    (first,) = Curator(repo.root).capture_transcripts(logs).added
    write_session(logs / "b.jsonl", "b", ("gh pr diff 9 --stat", UNKNOWN), "gh pr diff 9")
    (second,) = Curator(repo.root).capture_transcripts(logs).added
    assert first.statement == second.statement


def test_many_occurrences_make_one_small_file_and_a_second_capture_adds_nothing(repo, logs):
    for number in range(6):
        mistake(logs, f"s{number}", number)
    planned = Curator(repo.root).capture_transcripts(logs, dry_run=True)
    assert not inbox(repo)
    done = Curator(repo.root).capture_transcripts(logs)
    assert (len(done.lessons), len(done.added), len(inbox(repo))) == (6, 3, 1)
    assert done.added == planned.added
    written = inbox(repo)
    assert not Curator(repo.root).capture_transcripts(logs).added
    assert inbox(repo) == written


def test_a_fork_is_no_second_session(repo, logs):
    mistake(logs, "a")
    mistake(logs, "fork", copied_from="a")
    assert len(Curator(repo.root).capture_transcripts(logs).lessons) == 1
    assert not Curator(repo.root).capture_transcripts(logs / "fork.jsonl").added


def test_no_secret_or_private_path_is_kept(repo, logs):
    token = "ghp_" + "aB3dE5gH7j" * 3 + "kL9mN1"
    rest = f"{FOLDER}/src/a.py --token {token} /home/ada/notes/b.txt"
    error = "error: cannot be used with /home/ada/.config/tool.toml"
    write_session(logs / "a.jsonl", "a", (f"tool -x {rest}", error), f"tool -y {rest}")
    (lesson,) = Curator(repo.root).capture_transcripts(logs).lessons
    assert "src/a.py" in lesson.quote
    kept = f"{lesson.quote} {lesson.statement} {inbox(repo)}"
    assert "tool.toml" in kept
    assert "ada" not in kept
    assert token not in kept


def test_a_bad_file_among_many_is_passed_over(repo, logs):
    mistake(logs, "a")
    (logs / "bad.jsonl").write_bytes(b"\x00\xff not a log")
    warnings = []
    done = Curator(repo.root, warn=warnings.append).capture_transcripts(
        logs / "a.jsonl", logs / "bad.jsonl"
    )
    assert len(done.added) == 1
    assert "bad.jsonl" in warnings[0]
    with pytest.raises(RefusedError, match="no such file"):
        Curator(repo.root).capture_transcripts(logs / "missing")


@pytest.fixture
def own_logs(repo, tmp_path, monkeypatch):
    """Where Claude Code keeps this repository's sessions, in a home of the test's."""
    home = tmp_path / "home"
    for name in (
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "COPILOT_HOME",
        "GEMINI_CLI_HOME",
        "XDG_DATA_HOME",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.root))


def test_only_what_has_changed_is_read_again(repo, own_logs):
    assert "Found no transcripts" in str(repo.ok("capture", "transcripts"))
    write_session(own_logs / "a.jsonl", "a", "git status", folder=str(repo.root))
    assert repo.ask("capture", "transcripts", "--dry-run")["read"] == 1
    assert repo.ask("capture", "transcripts")["read"] == 1
    assert repo.ask("capture", "transcripts")["unchanged"] == 1

    mistake(own_logs, "a", folder=str(repo.root))
    (row,) = repo.ask("capture", "transcripts")["lessons"]
    assert (row["kind"], row["quote"]) == ("command", "gh pr diff 1 --stat")
    assert (row["session"], row["transcript"]) == ("a", str(own_logs / "a.jsonl"))


@pytest.mark.parametrize(
    ("agent", "file"),
    [
        ("claude", ".claude/settings.json"),
        ("codex", ".codex/hooks.json"),
        ("gemini", ".gemini/settings.json"),
        ("copilot", ".github/hooks/curator.json"),
    ],
)
def test_the_session_end_hook_comes_only_when_asked_for(repo, agent, file):
    repo.ok("install", "hooks", agent)
    assert "session-end" not in repo.read(file)
    repo.ok("install", "hooks", agent, "--capture-sessions")
    repo.ok("install", "hooks", agent)
    assert repo.read(file).count(f"hook session-end --agent {agent}") == 1
    repo.ok("install", "hooks", agent, "--uninstall")
    assert not (repo.root / file).exists()


def test_a_session_is_captured_at_its_end_only_where_a_person_turned_that_on(
    repo, own_logs, monkeypatch
):
    started = []

    class Noted(subprocess.Popen):
        def __init__(self, words, **options):
            super().__init__(words, **options)
            if "transcripts" in words:
                started.append(self)

    def end_session(where):
        where.ok("hook", "session-end", "--agent", "claude")
        return [started.pop().wait(60) for _ in list(started)]

    monkeypatch.setattr(subprocess, "Popen", Noted)
    for name in "ab":
        mistake(own_logs, name, folder=str(repo.root))
    repo.ok("install", "hooks", "claude", "--capture-sessions")
    assert end_session(repo.clone("teammate")) == []
    assert end_session(repo) == [0]
    assert "gh pr diff --stat" in "".join(inbox(repo).values())
    repo.ok("install", "hooks", "claude", "--no-capture-sessions")
    assert end_session(repo) == []


def test_an_agent_without_such_an_event_is_refused(repo):
    with pytest.raises(RefusedError, match="claude, codex"):
        Curator(repo.root).install_hooks("cursor", capture_sessions=True)
