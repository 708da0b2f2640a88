"""A real git repository with a throwaway home, in which curator and the agents run."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


class Project:
    def __init__(self, folder):
        self.root, self.home, self.bin = folder / "repo", folder / "home", folder / "bin"
        temporary = folder / "tmp"
        for each in (self.root, self.home, self.bin, temporary):
            each.mkdir()
        for program in ("git", "node"):
            (self.bin / program).symlink_to(shutil.which(program))
        # A script, because agents pass only part of their environment to an MCP server.
        launcher = self.bin / "curator"
        launcher.write_text(
            "#!/bin/sh\n"
            f"export PYTHONPATH='{CHECKOUT}' CURATOR_MATCHER=lexical\n"
            f"exec '{sys.executable}' -m curator \"$@\"\n"
        )
        launcher.chmod(0o755)
        path = os.pathsep.join([str(self.bin), "/usr/bin", "/bin"])
        self.environment = {
            "PATH": path,
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        # Codex runs commands in a login shell, and /etc/profile may reset PATH.
        (self.home / ".profile").write_text(f"export PATH='{path}'\n")
        (self.home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
        self.run("git", "init", "-q", "-b", "main")

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.root, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "--allow-empty", "-m", message)

    def uninstall_curator(self):
        (self.bin / "curator").unlink()
        assert not shutil.which("curator", path=self.environment["PATH"])


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
