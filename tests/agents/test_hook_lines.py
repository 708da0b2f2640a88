"""The hooks' command lines, in the real shells that agents give them to."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import INBOX, entry, program

from curator.agents.settings import our_lines, powershell_line, shell_line

POWERSHELLS = ["pwsh", "powershell"] if os.name == "nt" else ["pwsh"]
SHELLS = [*POWERSHELLS, "sh"]
ECHO = "import json, sys\nprint(json.dumps(sys.argv[1:]))\nsys.exit('It failed')\n"


def run(shell, line, folder, sent="{}", **variables):
    options = ["-c"] if shell == "sh" else ["-NoProfile", "-NonInteractive", "-Command"]
    # Windows has no /dev, so there a redirection to it fails.
    line = line if shell == "sh" else line.replace("/dev/null", "/no-such-folder/null")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    return subprocess.run(
        [program(shell), *options, line],
        input=sent,
        cwd=folder,
        env=os.environ | quiet | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


@pytest.mark.parametrize("shell", SHELLS)
def test_the_installed_line_delivers_a_lesson_from_a_folder_with_a_space(repo, tmp_path, shell):
    (tmp_path / "my tools").mkdir()
    installed = shutil.which("curator", path=Path(sys.executable).parent)
    curator = Path(shutil.copy(installed, tmp_path / "my tools")).as_posix()
    repo.commit(INBOX, entry("Keep each 事务 short", "a", files="[db/事务.sql]"))
    repo.ok("install", "hooks", "claude", "--command", f'"{curator}"')
    repo.ok("recall", "--file", "db/事务.sql")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(repo.root / "db/事务.sql")}}
    sent = json.dumps({"session_id": "s", "cwd": str(repo.root), **read}, ensure_ascii=False)
    line = hooks["PostToolUse"][0]["hooks"][0]["command"]
    done = run(shell, line, repo.root, sent, **repo.clock())
    assert (done.returncode, done.stderr) == (0, "")
    assert "each 事务 short" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("shell", "write"),
    [(each, shell_line) for each in SHELLS] + [(each, powershell_line) for each in POWERSHELLS],
)
def test_words_arrive_whole_and_no_failure_reaches_the_agent(tmp_path, shell, write):
    (tmp_path / "an echo.py").write_text(ECHO)
    command = [Path(sys.executable).as_posix(), "an echo.py", "git+https://x.example/c@1#a=b"]
    line = write(command, "claude", "session-start")
    assert "||" not in line  # PowerShell 5 cannot parse it
    done = run(shell, line, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    again = f"{command[0]} 'an echo.py' '{command[2]}'"
    hook = ["hook", "session-start", "--agent", "claude", "--command", again]
    assert json.loads(done.stdout) == [command[2], *hook]
    missing = run(shell, write(["no-such-program"], "claude", "before-tool"), tmp_path)
    assert (missing.returncode, missing.stdout) == (0, "")


@pytest.mark.parametrize("path", [r"C:\My Tools\c.exe", "/o'neil/c", "/a $b/c", "c", "~a/c"])
def test_a_line_is_known_again_as_curators(path):
    lines = [shell_line([path], "claude", kind) for kind in ("session-start", "prompt")]
    assert our_lines(json.dumps(lines)) == set(lines)
