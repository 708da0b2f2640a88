"""Where things live in a workspace."""

import re

INBOX = "context/learnings.md"
SESSIONS = "context/learnings"
ASSETS = "context/assets.md"
MEMORY = "memory/MEMORY.md"
SUMMARY = "memory/MEMORY_SUMMARY.md"
LEDGER = "memory/curator/ledger"
INCIDENTS = "memory/curator/incidents"
LOGS = "memory/curator/logs"
ATTRIBUTES = "memory/curator/.gitattributes"
# GitHub folds these away in a pull request's diff.
ATTRIBUTES_TEXT = b"ledger/** linguist-generated\nlogs/** linguist-generated\n"
DAILY_ARCHIVE = "archive/daily"
COLD = "archive/cold"

_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
OWN_SOURCES = (INBOX, f"{SESSIONS}/*.md", ASSETS, "context/daily/*.md")
USUAL_SOURCES = (
    *OWN_SOURCES,
    f"memory/{_DAY}*.md",
    "learnings.md",
    "docs/learnings.md",
    ".claude/learnings.md",
    ".learnings.jsonl",
    ".learnings/*.md",
    ".learnings/*.jsonl",
    "tasks/lessons.md",
    ".jules/*.md",
    "progress.txt",
    "scripts/ralph/progress.txt",
    ".sisyphus/notepads/*/learnings.md",
    "docs/solutions/**/*.md",
)
OWN_FOLDERS = ("context", "memory", "archive")

_OWN_SOURCE = re.compile(
    r"context/(learnings\.md|assets\.md|learnings/[^/]+\.(md|used)|daily/[^/]+\.md)", re.IGNORECASE
)
_GENERATED = re.compile(
    r"memory/(MEMORY\.md|MEMORY_SUMMARY\.md|curator/.+)"
    r"|archive/((learnings|assets|daily)/\d{4}/.+\.md|cold/[^/]+\.json\.gz)"
)


def is_own_source(path: str) -> bool:
    return bool(_OWN_SOURCE.fullmatch(path))


def is_generated(path: str) -> bool:
    return bool(_GENERATED.fullmatch(path))


def is_daily_log(path: str) -> bool:
    return path.lower().startswith("context/daily/")


def is_log(path: str) -> bool:
    return path.startswith(f"{LOGS}/")


def incident(conflict: str) -> str:
    return f"{INCIDENTS}/{conflict}.md"
