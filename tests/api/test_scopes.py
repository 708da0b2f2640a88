"""Lessons of the team's and the person's own memory work like the project's."""

import os
from pathlib import Path

import pytest
from support import Repo

GREP = "Prefer ripgrep over grep"


@pytest.mark.parametrize("scope", ["global", "team"])
def test_an_id_from_search_can_be_shown_and_used(repo, tmp_path, monkeypatch, scope):
    monkeypatch.setenv("CURATOR_TEAM", str(Repo.create(tmp_path / "team").root))
    assert scope in repo.ok("add", GREP, "--scope", scope)
    (hit,) = repo.ask("search", "ripgrep")
    assert repo.ask("show", hit["id"])["pattern"]["statement"] == GREP
    assert Path(repo.ask("used", hit["id"])["file"]).is_relative_to(hit["workspace"])
    assert repo.ask("search", "ripgrep")[0]["uses"] == 1 and repo.files() == {}
    assert repo.call("show", "p-123456").code == 2


def test_a_dry_run_before_the_first_global_lesson(repo):
    assert repo.ask("add", GREP, "--scope", "global", "--dry-run")["status"] == "added"
    assert not any(Path(os.environ["CURATOR_HOME"]).iterdir())


def test_progress_past_the_threshold(repo):
    answers = [repo.ask("add", GREP, "--session", name)["progress"] for name in "abcd"]
    assert answers[2:] == ["3 of 3 sessions", "4 sessions (3 needed)"]
