"""Hooks follow the files from the next call, and never tell what has gone while they catch up."""

import sqlite3
import subprocess
import sys

import pytest
from hook_samples import Session
from support import INBOX, entry, occurrences

from curator.errors import CuratorError
from curator.recall import build, fresh
from curator.recall.build import rebuild_index
from curator.recall.fresh import _update_apart
from curator.recall.index import FILE_NAME

RESET, STACK = "Reset only your own database", "Ask before you destroy a stack"
DIGEST, HELM = "Pin container images by digest", "Upgrade charts with the atomic flag"
OTHER = "docs/learnings.md"
COMMANDS = {RESET: "prisma migrate reset", STACK: "terraform destroy", HELM: "helm upgrade"}


def lesson(text, session="a", **fields):
    return entry(text, session, commands=f'["{COMMANDS[text]}"]', **fields)


def told(repo):
    """The lessons that a new session gets for their commands."""
    repo.sessions = getattr(repo, "sessions", 0) + 1
    session = Session(repo)
    fields = {"session_id": f"new-{repo.sessions}"}
    said = (
        session.told("after-tool", **fields, **session.samples.shell(command))
        for command in COMMANDS.values()
    )
    return {text for text, reply in zip(COMMANDS, said, strict=True) if text in reply}


@pytest.fixture
def taught(repo):
    repo.write(OTHER, lesson(STACK))
    repo.commit(INBOX, lesson(RESET))
    assert told(repo) == {RESET, STACK}  # with no start event
    return repo


@pytest.fixture(params=["rebuilt", "patched"])
def either_way(request, taught, monkeypatch):
    if request.param == "patched":
        monkeypatch.setattr(fresh, "_LEAST_LARGE", 0)
        monkeypatch.setattr(build, "rebuild_index", unfinished)
    return taught


def test_an_instruction_file_counts_from_the_next_call(either_way):
    either_way.write("AGENTS.md", f"## Gotchas\n\n- {HELM}: never run a bare `helm upgrade`.\n")
    assert told(either_way) == {RESET, STACK, HELM}
    either_way.write("AGENTS.md", "## Gotchas\n")
    assert told(either_way) == {RESET, STACK}


def unfinished(_):
    raise CuratorError("the rebuild is still under way")


def stall(monkeypatch):
    monkeypatch.setattr(fresh, "_update_apart", lambda *_: None)


def test_lessons_and_cards_count_from_the_next_call(either_way):
    repo = either_way
    repo.write(INBOX, lesson(HELM))
    assert told(repo) == {STACK, HELM}
    card = repo.ask("add", RESET, "--rule", RESET, "--command", COMMANDS[RESET])["card"]
    assert told(repo) == {RESET, STACK, HELM}
    repo.replace(card, "---\n", "---\nlesson: false\n")
    assert told(repo) == {STACK, HELM}
    repo.write(OTHER, entry("Validate webhook addresses against private ranges", "b"))
    assert "webhook" in Session(repo).told("prompt", prompt="validate the webhook addresses")
    assert told(repo) == {HELM}


@pytest.mark.parametrize("decision", ["reject", "mute"])
def test_a_copy_of_what_a_person_refused_is_not_told(either_way, decision, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(build, "rebuild_index", rebuild_index)
        either_way.ok(decision, "own database")
    either_way.write(OTHER, lesson(RESET, "b") + lesson(HELM))
    assert told(either_way) == {HELM}
    either_way.write(OTHER, lesson(RESET, "b").replace("database", "databsae"))
    session = Session(either_way)
    assert "Reset" not in session.told("after-tool", **session.samples.shell(COMMANDS[RESET]))


@pytest.mark.parametrize(
    "fields", [{"confidence": "auto"}, {"feedback": "c"}, {"expires": "2001-01-01"}]
)
def test_an_entry_that_withholds_itself_is_not_told(either_way, fields):
    either_way.write(OTHER, lesson(STACK, **fields) + lesson(HELM, **fields))
    assert told(either_way) == {RESET}


def test_a_patch_ends_what_is_superseded_and_finds_new_files_unless_excluded(taught, monkeypatch):
    taught.commit("curator.toml", 'exclude = ["tasks/**"]\n')
    old = taught.ask("recall", "--command", COMMANDS[STACK])[0]["id"]
    stall(monkeypatch)
    taught.write("tasks/lessons.md", lesson(HELM))
    assert told(taught) == {RESET, STACK}
    taught.write("api/LESSONS.md", lesson(HELM, "b", supersedes=old))
    assert told(taught) == {RESET, HELM}


def test_a_patch_that_is_late_still_ends_what_has_gone(taught, monkeypatch):
    stall(monkeypatch)
    monkeypatch.setattr(fresh, "_PATCH_SECONDS", -1)
    taught.write(INBOX, lesson(HELM))
    assert told(taught) == {STACK}


def test_a_patch_loads_neither_the_memory_nor_a_tokenizer(taught):
    taught.write(INBOX, lesson(HELM))
    script = """import sys, pathlib
from curator.recall import index, patch
assert patch.make_patch(index.open_index(pathlib.Path(sys.argv[1])), float("inf"))[0].lessons
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script, taught.root], text=True)
    heavy = {"curator.memory", "curator.matching", "numpy", "git", "typer", "tiktoken"}
    assert not heavy.intersection(loaded.split())


def test_while_an_update_lasts_only_what_is_sure_is_told(taught, monkeypatch):
    stall(monkeypatch)
    taught.write("new.py", "")
    assert told(taught) == {RESET, STACK}
    taught.write(INBOX, "")
    assert told(taught) == {STACK}
    taught.write("curator.toml", 'exclude = ["docs/**"]\n')
    assert told(taught) == set()


def test_an_index_that_cannot_be_replaced_tells_nothing_rejected(taught, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(build, "write_atomically", refuse)
    monkeypatch.setattr(build, "_PAUSES", [0])
    taught.ok("reject", "own database")
    assert RESET not in told(taught)


def test_the_index_is_closed_before_it_is_replaced_as_windows_demands(taught, monkeypatch):
    connect, write, opened = sqlite3.connect, build.write_atomically, []

    def noting(address, **options):
        opened.append((address, connect(address, **options)))
        return opened[-1][1]

    def as_on_windows(file, *rest):
        for database in (each for address, each in opened if FILE_NAME in address):
            with pytest.raises(sqlite3.ProgrammingError, match="closed"):
                database.execute("SELECT 1")
        write(file, *rest)

    monkeypatch.setattr(sqlite3, "connect", noting)
    monkeypatch.setattr(build, "write_atomically", as_on_windows)
    taught.ok("reject", "own database")
    assert opened and told(taught) == {STACK}


def test_a_hurried_start_gives_what_is_sure_and_the_rest_later(repo, monkeypatch):
    stays = lesson(STACK, pinned="true") + occurrences(DIGEST)
    repo.commit(INBOX, stays + lesson(RESET, pinned="true"))
    repo.run()
    repo.write(INBOX, stays + lesson(HELM, pinned="true"))
    session = Session(repo)
    with monkeypatch.context() as patched:
        stall(patched)
        start = session.told("session-start", source="startup")
    rest = session.told("prompt", prompt="go on")
    assert DIGEST in start and HELM in rest and RESET not in start + rest
    assert [(start + rest).count(text) for text in (DIGEST, STACK)] == [1, 1]
    assert session.told("prompt", prompt="go on") == ""


def test_a_real_process_builds_the_index_and_a_pull_may_fill_any_folder(taught, monkeypatch):
    taught.commit("packages/api/src/main.py", "")
    told(taught)
    taught.git("checkout", "-qb", "theirs")
    taught.commit("packages/api/LESSONS.md", lesson(HELM))
    taught.git("checkout", "-q", "-")
    told(taught)
    taught.git("merge", "-q", "theirs")
    monkeypatch.setattr(fresh, "_update_apart", _update_apart)
    monkeypatch.setattr(fresh, "_WAIT_SECONDS", 60)
    assert told(taught) == {RESET, STACK, HELM}
