"""What --help lists, and what it costs to start."""

import re
import subprocess
import sys

import pytest
from typer.main import get_command

from curator.cli.app import EVERYDAY, OTHERS
from curator.cli.main import load_app


def test_every_command_is_listed_once():
    listed = " ".join([EVERYDAY, *OTHERS.values()]).split()
    assert sorted(listed) == sorted(get_command(load_app()).commands)


def test_the_hook_lists_its_flags(repo):
    out = repo.ok("hook", "--help")
    assert "--command" in out and "--agent" in out


def test_declaring_the_commands_loads_nothing_heavy():
    code = "import sys; from curator.cli.main import load_app; load_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"curator.upkeep", "curator.store", "msgspec", "numpy", "rich", "wcmatch"} & set(
        loaded
    )


def test_help_explains_the_everyday_commands_and_names_the_rest(repo):
    first, _, rest = repo.ok("--help").partition("Commands:\n")[2].partition("\n\n")
    explained = re.findall(r"^  (\w+)", first, re.MULTILINE)
    assert explained[:3] == ["init", "recall", "add"] and len(explained) <= 14
    assert "`curator COMMAND --help`" in rest
    assert set(get_command(load_app()).commands) <= {*explained, *re.findall(r"[\w-]+", rest)}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rec", ["recall", "recover"]), ("init --agent co", ["codex", "copilot"])],
)
def test_a_shell_is_offered_completions(repo, monkeypatch, typed, offered):
    monkeypatch.setenv("_CURATOR_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"curator {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert repo.ok().split() == offered
