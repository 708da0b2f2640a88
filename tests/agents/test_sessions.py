"""The logs in transcripts/ are the agents' own: tests_agents/record_transcripts.py made them."""

import json
import random
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest

from curator.agents import logs, sessions
from curator.agents.logs import read_conversation
from curator.agents.sessions import TRANSCRIPT_FORMATS
from curator.errors import RefusedError

RECORDED = Path(__file__).parent / "transcripts"
AGENTS = ["claude", "codex", "codex-plain", "copilot", "gemini", "opencode"]
PROMPTS = [
    "Add delivery of webhook events to URLs that customers supply",
    "From now on, use structlog and never print",
]
HOMES = {
    "claude": ("CLAUDE_CONFIG_DIR", ".claude"),
    "codex": ("CODEX_HOME", ".codex"),
    "copilot": ("COPILOT_HOME", ".copilot"),
    "gemini": ("GEMINI_CLI_HOME", ""),
    "opencode": ("XDG_DATA_HOME", ".local/share"),
}
DATABASE = ".local/share/opencode/opencode.db"


def git(folder, *arguments):
    folder.mkdir(parents=True, exist_ok=True)
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable, _ in HOMES.values():
        monkeypatch.delenv(variable, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def root(tmp_path):
    git(tmp_path / "repo", "init")
    return tmp_path / "repo"


def lay_out(agent, home, folder):
    """Put the agent's recorded logs in `home`, as if it had run in `folder`."""
    for file in (RECORDED / agent).rglob("*"):
        if file.is_dir() or file.name == "export.json":
            continue
        text = file.read_text(encoding="utf-8").replace("/example/repo", folder.as_posix())
        path = home / (
            DATABASE if file.suffix == ".sql" else f".{file.relative_to(RECORDED / agent)}"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".sql":
            with closing(sqlite3.connect(path)) as database:
                database.executescript(text)
        else:
            path.write_text(text, encoding="utf-8")


def found(root):
    return [each for path in sessions.find(root) for each in sessions.read(path, root)]


def said(*conversations):
    return [turn for each in conversations for turn in each.turns if turn.role == "user"]


def main_log(agent):
    files = [RECORDED / "opencode/export.json"] if agent == "opencode" else []
    files += sessions.files_in(RECORDED / agent)
    return next(f for f in files if [t.text for t in said(*sessions.read(f))] == PROMPTS)


@pytest.mark.parametrize("agent", [*AGENTS, "opencode2"])
def test_every_agent_s_session_reads_the_same(agent, home, root):
    lay_out(agent, home, root)
    conversations = found(root)
    (main,) = (each for each in conversations if [t.text for t in said(each)] == PROMPTS)
    failure, success, *others = (turn for turn in main.turns if turn.command)
    assert (failure.command.line, failure.command.failed) == ("dbtool upgrade", True)
    assert failure.text.endswith("Error: SchemaLockTimeout: gave up after 30 seconds")
    assert (success.command.line, success.command.failed) == ("echo fine", False)
    assert success.text == "fine"
    assert all("subagent.done" in turn.command.line for turn in others)  # not the denied one
    assert [root / path for turn in main.turns for path in turn.files] == [
        root / "billing/invoice.py"
    ]
    assert Path(main.folder) == root
    assert all(turn.time for turn in main.turns)
    assert len({turn.id for turn in main.turns} - {""}) == len(main.turns)


@pytest.mark.parametrize("agent", [*AGENTS, "opencode2"])
def test_forks_and_subagents_repeat_no_turn(agent, home, root):
    lay_out(agent, home, root)
    conversations = found(root)
    in_fork = ["/tidy the billing folder"] if agent == "claude" else []
    assert sorted({t.id: t.text for t in said(*conversations)}.values()) == in_fork + PROMPTS
    assert len({each.id for each in conversations}) == 1 + len(in_fork)
    ran = {t.id: t.command.line for each in conversations for t in each.turns if t.command}
    assert list(ran.values()).count("dbtool upgrade") == 1
    # Codex's subagent had its parent's prompt, and so never reached its own script.
    assert agent == "codex" or "touch subagent.done" in ran.values()


@pytest.mark.parametrize("agent", HOMES)
def test_an_agent_s_folder_can_be_moved(agent, home, root, tmp_path, monkeypatch):
    lay_out(agent, tmp_path / "moved", root)
    assert sessions.find(root) == []
    variable, usual = HOMES[agent]
    monkeypatch.setenv(variable, str(tmp_path / "moved" / usual))
    assert said(*found(root))


@pytest.mark.parametrize(
    ("folder", "is_ours"),
    [("repo/src", True), ("worktree/src", True), ("repo-two", False), ("repo/inner", False)],
)
def test_sessions_are_found_by_where_they_ran(folder, is_ours, home, root, tmp_path):
    git(root, "commit", "--allow-empty", "-m", "Start")
    git(root, "worktree", "add", str(tmp_path / "worktree"))
    git(root / "inner", "init")
    for agent in HOMES:
        lay_out(agent, home, tmp_path / folder)
    first_prompts = {turn.id for turn in said(*found(root)) if turn.text == PROMPTS[0]}
    assert len(first_prompts) == (len(HOMES) if is_ours else 0)


def test_a_folder_gives_its_transcripts_alone(home, root):
    history = root / ".specstory/history"
    history.mkdir(parents=True)
    files = {"a.md": "_**User**_\n\nHi", "README.md": "# Notes", "meta.json": '{"version": 1}'}
    for name, text in files.items():
        (history / name).write_text(text)
    assert sessions.find(root) == sessions.files_in(root) == [history / "a.md"]
    assert [turn.text for turn in said(*found(root))] == ["Hi"]


def test_an_upgraded_opencode_gives_old_and_new_sessions(home, root):
    lay_out("opencode", home, root)
    lay_out("opencode2", home, root)
    assert [turn.text for turn in said(*found(root))] == PROMPTS * 2


@pytest.mark.parametrize("version", ["opencode", "opencode2"])
def test_opencode_s_database_and_its_export_agree(version, home, root):
    lay_out(version, home, root)
    before = (home / DATABASE).read_bytes()
    thread = sessions.read_thread(home / DATABASE, "opencode.db", root)
    export = sessions.read_thread(RECORDED / version / "export.json", "export.json", root)
    assert (thread.id, said(thread)) == (export.id, said(export))
    assert (home / DATABASE).read_bytes() == before
    with pytest.raises(RefusedError, match=r"no session .* from this folder.*opencode export"):
        sessions.read_thread(home / DATABASE, "opencode.db", home)


def test_no_other_table_of_opencode_s_is_read(home, root):
    lay_out("opencode", home, root)
    with closing(sqlite3.connect(home / DATABASE)) as database:
        database.executescript(
            "ALTER TABLE part RENAME TO account; CREATE VIEW part AS SELECT * FROM account"
        )
    with pytest.raises(RefusedError, match="cannot be read as OpenCode's database"):
        found(root)


def test_a_log_over_the_limit_is_streamed(monkeypatch, tmp_path):
    log = tmp_path / "log.jsonl"
    huge = json.dumps({"type": "user", "message": {"content": "x" * 9000}})
    text = f"\ufeff{main_log('claude').read_text(encoding='utf-8')}{huge}\n{{torn"
    log.write_bytes(text.replace("\n", "\r\n").encode())
    monkeypatch.setattr(sessions, "MAX_THREAD_BYTES", 100)
    monkeypatch.setattr(logs, "MAX_LINE_BYTES", 4000)
    thread = sessions.read_thread(log, log.name, tmp_path)
    assert [turn.text for turn in said(thread)] == PROMPTS
    assert thread.skipped["not JSON"] == 2

    log.write_text(f"{{}}\n{huge * 2}")
    with pytest.raises(RefusedError, match=r"log\.jsonl:2: this line is over"):
        sessions.read_thread(log, log.name, tmp_path)
    assert logs.first_in(log, lambda row: row.get("cwd")) == ""


def test_an_empty_log_is_no_session_but_one_that_is_not_json_is_refused(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text('{"type": "summary"}\n')
    assert list(sessions.read(log)) == []
    log.write_text('{"role": "user", "text": "Hi"}\n', encoding="utf-16")
    with pytest.raises(RefusedError, match=r"log\.jsonl:1: this is not JSON Lines in UTF-8"):
        list(sessions.read(log))


def damaged(value, chance):
    if chance.random() < 0.02:
        return chance.choice([None, 7, True, "", "\ud83d", [], {}, [None], [[]], {"type": []}])
    if isinstance(value, dict):
        return {k: damaged(v, chance) for k, v in value.items() if chance.random() > 0.02}
    return [damaged(each, chance) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("agent", AGENTS)
def test_fields_of_another_type_never_crash_a_reader(agent):
    lines = [json.loads(line) for line in main_log(agent).read_bytes().splitlines()]
    read = 0
    for seed in range(40):
        chance = random.Random(seed)
        data = "\n".join(json.dumps(damaged(line, chance)) for line in lines).encode()
        with suppress(RefusedError):
            thread = read_conversation(data, "log.jsonl", TRANSCRIPT_FORMATS)
            assert [turn.index for turn in thread.turns] == list(range(len(thread.turns)))
            read += 1
    assert read
