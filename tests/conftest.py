import os
from contextlib import suppress
from functools import cache

import pytest
import typer.main
from hypothesis import settings
from support import Repo, entry, occurrences

from curator.agents import AGENTS
from curator.errors import CuratorError
from curator.memory import matches as match_records
from curator.model import Verdict
from curator.recall import fresh

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def git_config(tmp_path_factory):
    """By default git starts a second program after each commit, to see whether to tidy up."""
    path = tmp_path_factory.mktemp("git") / "config"
    path.write_text("[maintenance]\nauto = false\n[receive]\nautogc = false\n")
    return path


@pytest.fixture(scope="session", autouse=True)
def quick_starts():
    """The tests start curator thousands of times, and need not pay each time for the same work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(autouse=True)
def updates_in_process(monkeypatch):
    """On a busy machine a hook would stop waiting. tests/recall/test_fresh.py has the real ones."""

    def update(root, *_):
        with suppress(CuratorError):
            fresh.update(root)

    monkeypatch.setattr(fresh, "_update_apart", update)
    monkeypatch.setattr(fresh, "_PATCH_SECONDS", 60)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory, shared_cache, git_config):
    """Keep the person's git and curator settings out of the tests; models stay in their cache."""
    for name in list(os.environ):
        if name.startswith(("CURATOR_", "GITHUB_", "GIT_")) and not name.startswith("GIT_SSL"):
            monkeypatch.delenv(name)
    for agent in AGENTS.values():
        for name in agent.variables:
            monkeypatch.delenv(name, raising=False)
    home = tmp_path_factory.mktemp("home")
    for name, value in {
        "GIT_CONFIG_GLOBAL": str(git_config),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_AUTHOR_NAME": "Tester",
        "GIT_AUTHOR_EMAIL": "tester@example.com",
        "GIT_COMMITTER_NAME": "Tester",
        "GIT_COMMITTER_EMAIL": "tester@example.com",
        "CURATOR_HOME": str(home),
        "CURATOR_CACHE": str(shared_cache),
        "CURATOR_MATCHER": "lexical",
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def weak_match(monkeypatch):
    """Three occurrences that are joined, with every verdict on the last recorded as 67%."""
    real = match_records.match

    def match(state, entries, *rest):
        odd = {id_ for id_, e in entries.items() if e.session == "odd"}
        for record in real(state, entries, *rest):
            if isinstance(record, match_records.Judged):
                for other in record.verdicts:
                    if odd & {record.entry, other}:
                        record.verdicts[other] = Verdict(67, 0)
            yield record

    monkeypatch.setattr(match_records, "match", lambda *arguments: list(match(*arguments)))
    return occurrences("Never dismiss a toast", 2) + entry("Never dismiss a toast!", "odd")


@pytest.fixture
def real_models(monkeypatch, isolated):
    monkeypatch.setenv("CURATOR_MATCHER", "models")
