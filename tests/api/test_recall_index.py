"""The recall index: it follows its files, survives damage, and is read without the engine."""

import datetime as dt
import os
import subprocess
import sys

import platformdirs
import pytest
from support import INBOX, entry, later

from curator import Curator
from curator.cli import quick
from curator.recall import build as recall_index
from curator.recall import select
from curator.recall.index import FILE_NAME, index_if_current, open_index
from curator.recall.query import Query
from curator.store.local import cache_folder, workspace_cache

LESSON = "Validate each webhook address against private network ranges before fetching"
TASK = "validate the webhook address against private network ranges"
OTHERS = entry("Store money as integer cents", "x") + entry("Pin Docker images by digest", "y")


def recalled(repo):
    return [found["statement"] for found in repo.ask("recall", "--task", TASK)]


def as_a_hook_sees_it(repo):
    """With no update of their own."""
    found = select.recall(open_index(repo.root), Query(task=TASK))
    return [each.lesson.statement for each in found]


@pytest.fixture
def indexed(repo):
    repo.commit(INBOX, OTHERS + entry(LESSON, "once", expires=later(3)))
    assert recalled(repo) == [LESSON]
    return repo


def test_it_follows_edits_new_files_and_settings(indexed):
    indexed.replace(INBOX, "fetching", "querying")
    assert recalled(indexed) == [LESSON.replace("fetching", "querying")]
    indexed.write(INBOX, OTHERS)
    assert recalled(indexed) == []
    indexed.write("docs/solutions/network/hooks.md", entry(LESSON, "new"))
    assert recalled(indexed) == [LESSON]
    server = Curator(indexed.root)
    indexed.write("curator.toml", 'exclude = ["docs/**"]\n')
    assert server.recall(task=TASK) == [] and recalled(indexed) == []


def test_it_follows_the_clock_both_ways(indexed):
    for days, expected in ((3, [LESSON]), (4, []), (1, [LESSON])):
        indexed.today = later(days)
        assert recalled(indexed) == expected
    indexed.today = "2026-06-02x"
    assert indexed.call("recall", "--task", TASK).code == 2


def test_a_change_of_the_memory_reaches_hooks_at_once(indexed):
    indexed.ok("reject", "webhook", "--dry-run")
    assert as_a_hook_sees_it(indexed) == [LESSON]
    indexed.ok("reject", "webhook")
    assert as_a_hook_sees_it(indexed) == []
    indexed.ok("undo")
    assert as_a_hook_sees_it(indexed) == [LESSON]


def test_a_run_makes_no_index_where_nobody_recalls(repo):
    repo.write(INBOX, OTHERS)
    repo.run()
    assert open_index(repo.root) is None


def test_an_index_that_cannot_be_refreshed_is_unused_and_the_command_succeeds(indexed, monkeypatch):
    day = dt.date.fromisoformat(indexed.today)
    assert index_if_current(indexed.root, day)
    monkeypatch.setattr(recall_index, "build", lambda *_: 1 / 0)
    indexed.ok("reject", "webhook")
    assert index_if_current(indexed.root, day) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 500,
        lambda data: data[: len(data) // 2],
        lambda data: data[:12_288] + bytes(len(data) - 12_288),
        lambda data: data.replace(b'["p-', b"[[p-"),
    ],
    ids=["empty", "foreign", "cut", "zeroed", "row"],
)
def test_a_damaged_index_is_rebuilt(indexed, damage):
    file = workspace_cache(indexed.root) / FILE_NAME
    file.write_bytes(damage(file.read_bytes()))
    assert recalled(indexed) == as_a_hook_sees_it(indexed) == [LESSON]


@pytest.mark.parametrize("has_temporary_folder", [True, False])
def test_a_cache_that_cannot_be_written(repo, tmp_path, monkeypatch, has_temporary_folder):
    # Permissions would not stop root, but nobody can make a folder inside a file.
    (tmp_path / "file").touch()
    monkeypatch.setenv("CURATOR_CACHE", str(tmp_path / "file/cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path if has_temporary_folder else tmp_path / "file"))
    repo.write(INBOX, OTHERS + entry(LESSON, "once"))
    assert recalled(repo) == recalled(repo) == [LESSON]
    assert bool(open_index(repo.root)) == has_temporary_folder


@pytest.mark.parametrize(
    "arguments",
    [
        ["--task", TASK],
        [f"--task={TASK}", "--json"],
        ["--json", "--task", f"-- {TASK} é=1", "--code", "", "--error="],
        ["--task", "first", "--task", TASK, "--file", "a.py", "--file=../b.py", "--file", ""],
        ["--task", TASK, "--command", "--json"],
        ["--task", TASK, "--error", "--help", "--code", "--"],
        ["--command", "-h", "--json"],
    ],
)
def test_the_quick_path_prints_what_the_full_command_prints(indexed, monkeypatch, arguments):
    indexed.replace(INBOX, "fetching", "fetching café 数据")
    indexed.write("src/a.py", "")
    recalled(indexed)
    with monkeypatch.context() as patched:
        patched.setattr("curator.cli.main.load_app", None)
        quickly = indexed.call("-C", "src", "recall", *arguments)
    monkeypatch.setattr(quick, "answer_recall", lambda *_: False)
    assert quickly == indexed.call("-C", "src", "recall", *arguments) and quickly.code == 0


@pytest.mark.parametrize("arguments", [["--task"], ["--task=x", "--json=1"], ["--tas", "x"]])
def test_bad_usage_is_left_to_the_full_command(indexed, arguments):
    assert indexed.call("recall", *arguments).code == 2


@pytest.mark.parametrize("standard", ["", "/var/cache/ours", "relative"])
def test_the_cache_is_where_the_platform_keeps_caches(monkeypatch, standard):
    monkeypatch.delenv("CURATOR_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", standard)
    assert cache_folder() == platformdirs.user_cache_path("curator")


def test_the_quick_path_imports_only_the_standard_library_and_recall(indexed):
    script = (
        "import sys; before = set(sys.modules); from curator.cli.main import main; main();"
        "print(*set(sys.modules) - before, file=sys.stderr)"
    )
    moment = ["--task", TASK, "--file=a.py", "--code=x", "--command=ls", "--error=x", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", script, "-C", indexed.root, "recall", *moment],
        env=os.environ | indexed.clock(),
        capture_output=True,
        text=True,
        check=True,
    )
    modules = done.stderr.split()
    assert LESSON in done.stdout
    packages = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    assert packages == {"curator", "tree_sitter"}  # which reads the command
    heavy = ("curator.archive", "curator.upkeep", "curator.model", "dataclasses", "subprocess")
    assert [name for name in modules if name.startswith(heavy)] == []
