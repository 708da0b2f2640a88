"""What --help lists, and what it costs to start."""

import subprocess
import sys

from typer.main import get_command

from curator.cli.app import PANELS
from curator.cli.main import load_app


def test_every_command_is_in_one_panel():
    listed = [name for names in PANELS.values() for name in names]
    assert sorted(listed) == sorted(get_command(load_app()).commands)


def test_the_hook_lists_its_flags(repo):
    out = repo.ok("hook", "--help")
    assert "--command" in out and "--json" in out


def test_declaring_the_commands_loads_nothing_heavy():
    code = "import sys; from curator.cli.main import load_app; load_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"curator.api", "curator.store", "msgspec", "numpy", "rich", "wcmatch"} & set(loaded)
