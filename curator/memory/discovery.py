"""Suggest likely lesson files that no setting names."""

import json
import re
from collections.abc import Collection
from contextlib import suppress

from curator.agents.loading import is_instruction_file
from curator.errors import RefusedError
from curator.journal import usual
from curator.journal.places import is_plain_file, text_files, usual_files
from curator.journal.reader import read
from curator.memory.context import Context
from curator.memory.private import outside_git
from curator.store import layout
from curator.store.globs import is_excluded
from curator.store.workspace import Workspace
from curator.text.fences import in_code
from curator.text.phrases import counted

_OFTEN_IGNORED = ("*.md", ".*/*.md", ".claude/*/*.md", "memory-bank/*.md")
_SAYS_LESSONS = re.compile(
    rb"(?im)^#{1,3} [^\w\n]*(?:\w+ )?(?:lessons learn(?:ed|t)|learnings|gotchas)\s*$"
    rb"|^\*\*(?:learning|lesson):\*\*"
)
_MOST_BYTES = 1024 * 1024
_MOST_OPENED = 500
_MOST_PARSED = 40
_MOST_NAMED = 8


def suggestion(context: Context, sources: Collection[str]) -> list[str]:
    """A message that names the likely files that are not among `sources`, if there are any.

    It goes in the log, so files that are not in git are named on the terminal alone.
    """
    counts = _likely_files(context, sources)
    private = outside_git(context.workspace, counts)
    globs = [*layout.USUAL_SOURCES, *context.settings.all_sources]
    unread = private.difference(context.workspace.find(globs), usual_files(context.workspace))
    context.warn(_message(context, {p: n for p, n in counts.items() if p in unread}))
    return _message(context, {p: n for p, n in counts.items() if p not in private})


def _message(context: Context, counts: dict[str, int]) -> list[str]:
    if not counts:
        return []
    best = sorted(counts, key=lambda path: (not usual.is_likely(path), -counts[path]))[:_MOST_NAMED]
    named = ", ".join(f"{path} ({counted(counts[path], 'entry')})" for path in best)
    more = f" and {len(counts) - len(best)} more" if len(counts) > len(best) else ""
    globs = [*context.settings.sources, *(re.sub(r"[*?[]", r"[\g<0>]", path) for path in best)]
    return [
        f"Not read, but likely to hold lessons: {named}{more}. To read them, put this line in "
        f"{_settings_file(context.workspace)}: sources = {json.dumps(globs, ensure_ascii=False)}"
    ]


def _likely_files(context: Context, sources: Collection[str]) -> dict[str, int]:
    """How many entries each would give."""
    workspace = context.workspace
    paths = set(text_files(workspace))
    with suppress(OSError):  # a folder that may not be listed
        paths.update(workspace.find(_OFTEN_IGNORED))
    paths.difference_update(sources)
    open_to_us = [
        path
        for path in paths
        if path.isprintable()
        and not is_instruction_file(path)
        and (usual.is_worth_suggesting(path) or usual.is_usual(path))
        and not layout.is_generated(path)
        and not is_excluded(path, context.settings.exclude)
    ]
    hinted = {path for path in open_to_us if usual.is_likely(path) or usual.is_usual(path)}
    open_to_us.sort(key=lambda path: (path not in hinted, path.count("/"), path))
    counts: dict[str, int] = {}
    for path in open_to_us[:_MOST_OPENED]:
        if len(counts) < _MOST_PARSED and is_plain_file(workspace, path):
            with suppress(RefusedError):  # not text, or not readable: no file to recommend
                data = workspace.read(path, _MOST_BYTES) or b""
                if path in hinted or _says_lessons(data):
                    counts[path] = len(read(data, path).entries)
    return {path: count for path, count in counts.items() if count}


def _says_lessons(data: bytes) -> bool:
    """Not in an example, such as a manual gives of how to write a lesson down."""
    if not _SAYS_LESSONS.search(data):
        return False
    lines = data.decode(errors="replace").split("\n")
    prose = (line for line, is_code in zip(lines, in_code(lines), strict=True) if not is_code)
    return bool(_SAYS_LESSONS.search("\n".join(prose).encode()))


def _settings_file(workspace: Workspace) -> str:
    in_pyproject = "[tool.curator]" in workspace.read_text("pyproject.toml")
    if in_pyproject and not workspace.is_taken("curator.toml"):
        return "the [tool.curator] table of pyproject.toml"
    return "curator.toml"
