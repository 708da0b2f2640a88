"""Where things live in a workspace."""

import re

from curator.text.lazy import regex

INBOX = "context/learnings.md"
SESSIONS = "context/learnings"
WORDED = f"{SESSIONS}/transcript-"  # how the files start in which `refine` words an excerpt
ASSETS = "context/assets.md"
MEMORY = "memory/MEMORY.md"
SUMMARY = "memory/MEMORY_SUMMARY.md"
CARDS = "memory/cards"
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

_OWN_SOURCE = regex(
    r"context/(learnings\.md|assets\.md|learnings/[^/]+\.(md|used)|daily/[^/]+\.md)", re.IGNORECASE
)
_HASH = "[0-9a-f]{12}"
_PAGE = regex(rf"{LEDGER}/\d{{4}}/{_DAY}-{_HASH}\.jsonl")
_LOG = regex(rf"{LOGS}/\d{{4}}/{_DAY}-\d{{9}}-[0-9a-f]{{4}}-curation\.log")
_INCIDENT = regex(rf"{INCIDENTS}/c-{_HASH}\.md")
_ARCHIVE = regex(r"archive/((learnings|assets|daily)/\d{4}/.+\.(?i:md)|cold/[^/]+\.json\.gz)")
_FIXED_NAMES = (MEMORY, SUMMARY, ATTRIBUTES)
_FIXED_FOLDERS = (
    LEDGER,
    LOGS,
    INCIDENTS,
    DAILY_ARCHIVE,
    COLD,
    "archive/learnings",
    "archive/assets",
)


def usual_spelling(path: str) -> str:
    """`Archive/cold/x` as `archive/cold/x`: on macOS and Windows they are one file."""
    lower = path.lower()
    for name in _FIXED_NAMES:
        if lower == name.lower():
            return name
    for folder in _FIXED_FOLDERS:
        if lower.startswith(f"{folder}/"):
            return folder + path[len(folder) :]
    return path


def is_own_source(path: str) -> bool:
    return bool(_OWN_SOURCE.fullmatch(path))


def is_generated(path: str) -> bool:
    """Whether curator gives its files such a name. See memory/ownership.py for who wrote it."""
    path = usual_spelling(path)
    kinds = (is_page, is_log, is_incident, is_in_archive)
    return path in _FIXED_NAMES or any(is_kind(path) for is_kind in kinds)


def is_card(path: str) -> bool:
    return path.lower().startswith(f"{CARDS}/")


def is_page(path: str) -> bool:
    return bool(_PAGE.fullmatch(usual_spelling(path)))


def is_incident(path: str) -> bool:
    return bool(_INCIDENT.fullmatch(usual_spelling(path)))


def is_in_archive(path: str) -> bool:
    return bool(_ARCHIVE.fullmatch(usual_spelling(path)))


def is_daily_log(path: str) -> bool:
    return path.lower().startswith("context/daily/")


def is_log(path: str) -> bool:
    return bool(_LOG.fullmatch(usual_spelling(path)))


def incident(conflict: str) -> str:
    return f"{INCIDENTS}/{conflict}.md"
