"""What differs on other systems, simulated."""

import mimetypes
import os
import subprocess
import sys

from fastapi.testclient import TestClient
from support import INBOX, entry

from curator import Curator
from curator.server.http import build_app


def test_a_pipe_gets_utf8_whatever_the_code_page(repo):
    repo.commit(INBOX, entry("Begin → 事务", "s"))
    variables = os.environ | repo.clock() | {"PYTHONIOENCODING": "cp1252"}
    entries = [sys.executable, "-m", "curator", "entries"]
    assert "→ 事务" in subprocess.check_output(entries, cwd=repo.root, env=variables).decode()


def test_the_dashboards_script_is_javascript_whatever_the_registry_says(repo):
    mimetypes.add_type("text/plain", ".js")
    client = TestClient(build_app(Curator(repo.root), 8765, "token"), "http://127.0.0.1:8765")
    assert client.get("/main.js").headers["content-type"].startswith("text/javascript")


def test_another_users_repository_gets_the_remedy_that_works(repo, monkeypatch):
    repo.commit(INBOX, entry("Pin the base image", "s"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for words in ("run", "lint", "recall --diff", "recall --replay 1", "init --yes"):
        outcome = repo.call(*words.split())
        assert outcome.code == 2 and "safe.directory" in outcome.err, words
        assert "git init" not in outcome.err
