"""Make tests/agents/transcripts/ by running the agents' own programs against the scripted model.

Usage: python tests_agents/record_transcripts.py [AGENT ...]
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

import isolation
import lessons
import trimming
from drivers import DRIVERS
from drivers.base import PROGRAMS
from project import CHECKOUT, write

SECOND_PROMPT = "From now on, use structlog and never print"
FIXTURES = CHECKOUT / "tests/agents/transcripts"
LOGS = (
    ".claude/projects/**/*.jsonl",
    ".codex/sessions/**/*.jsonl",
    ".copilot/session-state/*/events.jsonl",
    ".gemini/tmp/*/chats/**/*.jsonl",
    ".gemini/tmp/*/.project_root",
)
DATABASE = ".local/share/opencode/opencode.db"


def record(name, origin, folder):
    """One session: a command that fails, one that works, an edit, a denial and a subagent."""
    driver = DRIVERS[name]
    project = lessons.clone(origin, folder, [driver.name], driver.instruction_files)
    agent = driver(project)
    calls = [
        agent.shell("dbtool upgrade"),
        agent.shell("echo fine"),
        *agent.edit("billing/invoice.py", "total = 100", "total = 99"),
        *agent.edit("billing/missing.py", "total = 1", "total = 2"),
        agent.shell("dbtool reset"),
        *agent.delegate(lessons.TASK),
    ]
    if name == "codex":  # by default, a subagent's file starts with a copy of its parent's turns
        del calls[-2]["input"]["fork_turns"]
    work = [agent.shell("touch subagent.done")]
    agent.run(lessons.PROMPT, calls, subagents={lessons.TASK: work})
    agent.run(SECOND_PROMPT, [], *agent.resume)
    if name == "claude":
        write(project.root / ".claude/skills/tidy/SKILL.md", "Always sort the imports.")
        agent.run("/tidy the billing folder", [], *agent.resume, "--fork-session")
    return agent


def save(agent, out):
    """Each log at its place in the home folder, without the dot that would hide it."""
    project = agent.project
    files = {
        str(path.relative_to(project.home)).removeprefix("."): trimming.log(path.read_text())
        for pattern in LOGS
        for path in project.home.glob(pattern)
    }
    if agent.name == "opencode":
        files = _opencode_files(agent)
    folder = str(project.root.parent)
    slug = "".join(letter if letter.isalnum() else "-" for letter in folder)
    shutil.rmtree(out, ignore_errors=True)
    for name, text in files.items():
        plain = text.replace(folder[1:], "example").replace(slug, "-example")
        write(out / name.replace(slug, "-example"), plain)


def _opencode_files(agent):
    """The tables of sessions as SQL, and the main session's export."""
    database = sqlite3.connect(agent.project.home / DATABASE)
    wanted = re.compile(r"(CREATE TABLE|INSERT INTO) .(session(_v2|_message)?|message|part)\W")
    sql = [line for line in database.iterdump() if wanted.match(line)]
    is_second = isinstance(agent, DRIVERS["opencode2"])
    table, verb = (
        ("session_v2", "session export --standalone") if is_second else ("session", "export")
    )
    (session,) = database.execute(f"SELECT id FROM {table} WHERE parent_id IS NULL").fetchone()
    database.close()
    program = PROGRAMS / agent.name / "node_modules" / agent.program
    export = agent.project.home / "export.json"
    command = ["sh", "-c", f'"$0" {verb} "$1" > "$2"', program, session, export]
    isolation.run(command, {}, agent.project.root, agent.environment)
    trimmed = trimming.value(json.loads(export.read_text()))
    return {"opencode.sql": "\n".join(sql) + "\n", "export.json": json.dumps(trimmed) + "\n"}


def main(names):
    with tempfile.TemporaryDirectory() as temporary:
        for name in ("origin", *names):
            Path(temporary, name).mkdir()
        origin = lessons.record(Path(temporary, "origin"))
        for name in names:
            save(record(name, origin, Path(temporary, name)), FIXTURES / name)


if __name__ == "__main__":
    main(sys.argv[1:] or list(DRIVERS))
