"""What `install hooks` warns of."""

import os

import pytest
from support import program

from curator.upkeep.setup import hooks as agent_setup


@pytest.mark.parametrize(("tagged", "warns"), [("cache", True), ("cache/env", False)])
def test_hooks_warn_when_curator_is_only_in_a_cache(repo, tmp_path, monkeypatch, tagged, warns):
    folder = tmp_path / "cache/env/bin"
    folder.mkdir(parents=True)
    (folder / "curator").touch(0o755)
    (tmp_path / tagged / "CACHEDIR.TAG").touch()
    (tmp_path / "git").symlink_to(program("git"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{tmp_path}")
    outcome = repo.call("install", "hooks", "git")
    assert (outcome.code, "will not be on PATH" in outcome.err) == (0, warns)


def test_hooks_warn_of_a_missing_mcp_extra(repo, monkeypatch):
    monkeypatch.setattr(agent_setup, "find_spec", lambda _: None)
    assert "`mcp` extra" not in repo.call("install", "hooks", "git").err
    assert "`mcp` extra" in repo.call("install", "hooks", "mcp").err
