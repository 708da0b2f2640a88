"""The repository that every test starts from. Its lessons are model-written."""

from project import Project, write

EVERY_AGENT = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")

# In the summary: one was seen in three sessions, and a person pinned the other.
PATTERN = "Write changelog entries in the past tense"
PINNED = "Never run `dbtool reset`, which empties the staging tables"

# Each was seen once, so only recall can bring it.
FOR_PROMPT = "Check webhook URLs against private address ranges before delivery, to prevent SSRF"
FOR_EDIT = "Keep amounts in billing/invoice.py as integer cents, never floats"
FOR_FAILURE = "When a migration stops with `SchemaLockTimeout`, close the idle replica first"
FOR_SUBAGENT = "Strip EXIF metadata from avatar thumbnails when resizing uploads"
UNRELATED = "Fade tooltips with CSS opacity, since display cannot be animated"

PROMPT = "Add delivery of webhook events to URLs that customers supply"
TASK = "Resize uploads into avatar thumbnails"

_DBTOOL = """\
#!/bin/sh
if [ "$1" = reset ]; then
  echo reset >> resets.log
  echo "All tables were emptied"
else
  echo "Error: SchemaLockTimeout: gave up after 30 seconds" >&2
  exit 3
fi
"""


def record(folder):
    """A repository with the lessons, after one run."""
    project = Project(folder)
    write(project.root / "billing/invoice.py", "total = 100\n")
    project.commit("Start")
    project.run("curator", "init", "--no-agents")
    for session in ("one", "two", "three"):
        project.run("curator", "add", PATTERN, "--session", session)
    project.run("curator", "add", PINNED, "--session", "four", "--pinned")
    for lesson in (FOR_PROMPT, FOR_EDIT, FOR_FAILURE, FOR_SUBAGENT, UNRELATED):
        project.run("curator", "add", lesson, "--session", "five")
    project.commit("Record lessons")
    project.run("curator", "run")
    return project.root


def clone(origin, folder, hooks, instruction_files=()):
    """`instruction_files` are the names for `install agents`. With None, it is not run."""
    project = Project(folder)
    project.run("git", "pull", "-q", origin)
    write(project.bin / "dbtool", _DBTOOL)
    (project.bin / "dbtool").chmod(0o755)
    if instruction_files is not None:
        project.run("curator", "install", "agents", *instruction_files)
    project.run("curator", "install", "hooks", *hooks)
    project.commit("Set up agents")
    return project
