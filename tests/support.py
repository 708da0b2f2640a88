"""Real git repositories, and curator's command line run inside them."""

import datetime as dt
import io
import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import httpx
import pytest

from curator.cli.main import main

PROJECT = Path(__file__).parent.parent
# The worked example as shipped: the README's first command curates the one at the top.
EXAMPLE = PROJECT / "tests/example"
TODAY = "2026-06-01"
OLD = "2026-01-10"
INBOX = "context/learnings.md"
MEMORY = "memory/MEMORY.md"
SUMMARY = "memory/MEMORY_SUMMARY.md"
CURATOR = [sys.executable, "-m", "curator"]


def entry(text, session, date=TODAY, body="", **fields):
    lines = "".join(f"{k}: {v}\n" for k, v in {"date": date, "session": session, **fields}.items())
    return f"### {text}\n\n```yaml\n{lines}```\n\n" + (f"{body}\n\n" if body else "")


def occurrences(text, count=3, date=TODAY, prefix="s", **fields):
    return "".join(entry(text, f"{prefix}{n}", date, **fields) for n in range(1, count + 1))


def lessons(count, seed=0):
    """Lessons that share little but their grammar."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.choice("bdfgklmprstvz") + chance.choice("aeiou") for _ in range(3))

    return [f"Check the {word()} {word()} when the {word()} {word()} fails" for _ in range(count)]


def later(days, day=TODAY):
    return str(dt.date.fromisoformat(day) + dt.timedelta(days))


def program(name, *alternatives):
    """A program beyond Python and git. CI installs it, so there its absence is a failure."""
    found = next(filter(None, map(shutil.which, (name, *alternatives))), None)
    if not found:
        (pytest.fail if os.environ.get("CI_PROGRAMS") else pytest.skip)(f"{name} is not installed")
    return found


def prepared(build):
    """A fixture whose repository is built once, and copied for each test that asks for it."""
    built = []

    @pytest.fixture(name=build.__name__)
    def copy(repo, tmp_path_factory):
        if not built:
            template = Repo.create(tmp_path_factory.mktemp("prepared") / "repo")
            build(template)
            built.append(template)
        shutil.copytree(built[0].root, repo.root, symlinks=True, dirs_exist_ok=True)
        repo.today = built[0].today
        repo.git("update-index", "-q", "--refresh")
        return repo

    return copy


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@dataclass
class Repo:
    root: Path
    today: str = TODAY

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main")
        return repo

    def clone(self, name, *options):
        target = self.root.parent / name
        self.git("clone", "-q", *options, self.root.as_uri(), str(target))
        return Repo(target, self.today)

    def clock(self):
        noon = f"{self.today}T12:00:00+00:00"
        return {"CURATOR_TODAY": self.today, "GIT_AUTHOR_DATE": noon, "GIT_COMMITTER_DATE": noon}

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=os.environ | self.clock(),
            capture_output=True,
            encoding="utf-8",
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout

    def call(self, *arguments, stdin=""):
        """The real entry point, in this process so that models load once."""
        out, err, code = io.StringIO(), io.StringIO(), 0
        given = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        with (
            chdir(self.root),
            patch.dict(os.environ, self.clock()),
            patch.object(sys, "argv", ["curator", *map(str, arguments)]),
            patch.object(sys, "stdin", given),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
        return Outcome(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = os.environ | self.clock()
        return subprocess.Popen([*CURATOR, *arguments], cwd=self.root, env=env, **pipes | options)

    @contextmanager
    def served(self, port=0):
        """A client of `curator serve`, with the token; `link` is the dashboard's address."""
        with self.spawn("serve", "--port", str(port), stderr=None) as server:
            try:
                link = server.stdout.readline().split()[1]
                base, token = link.split("/#token=")
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(
                    base_url=base, headers=headers, timeout=120, trust_env=False
                ) as client:
                    client.link = link
                    yield client
            finally:
                server.terminate()

    def ok(self, *arguments, stdin=""):
        outcome = self.call(*arguments, stdin=stdin)
        assert outcome.code == 0, outcome.out + outcome.err
        return outcome.out

    def ask(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def run(self, *arguments):
        return self.ask("run", *arguments)

    def pattern(self, words):
        (found,) = [p for p in self.ask("patterns") if words in p["statement"]]
        return found

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, content, mode="wb"):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open(mode) as stream:
            stream.write(content.encode() if isinstance(content, str) else content)

    def append(self, content, path=INBOX):
        self.write(path, content, "ab")

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def commit(self, path=None, content=None, message="Work"):
        if path:
            self.write(path, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def files(self, logs=False):
        paths = (p for p in self.root.rglob("*") if p.is_file())
        named = {p.relative_to(self.root).as_posix(): p for p in paths}
        hidden = (".git",) if logs else (".git", "memory/curator/logs")
        return {
            name: path.read_bytes()
            for name, path in sorted(named.items())
            if not any(name == h or name.startswith(f"{h}/") for h in hidden)
        }

    def changed(self, revision="HEAD"):
        return self.git("show", "--name-only", "--format=", revision).split()

    def status(self):
        return self.git("status", "--porcelain", "-uall")

    def hook(self, name, script):
        self.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
        (self.root / ".git/hooks" / name).chmod(0o755)

    def delete_bullet(self, words):
        lines = self.read(MEMORY).splitlines(keepends=True)
        (start,) = [n for n, line in enumerate(lines) if line.startswith("- ") and words in line]
        end = start + 1
        while end < len(lines) and lines[end].startswith("  "):
            end += 1
        self.write(MEMORY, "".join(lines[:start] + lines[end:]))
