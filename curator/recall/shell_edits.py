"""A shell command's reads and writes, as if the agent's own tools had made them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.agents.events import Edit, patch_call
from curator.shell.commands import Command
from curator.shell.files import touched

_MOST_FILES = 20


def shell_edits(commands: Sequence[Command], start: Path) -> tuple[Edit, ...]:
    """What is only read must exist, which leaves out words that merely look like paths."""
    edits: dict[str, Edit] = {}
    for each in touched(commands):
        if not f"{each.folder}{each.path}".isprintable() or "~" in (each.path[0], each.folder[:1]):
            continue
        # Some agents give the folder that the line's `cd` led to, not the one that it started in.
        named = start / each.folder / each.path
        is_new = each.is_written and "*" not in each.path and not os.path.lexists(named)
        for path in _files(named) or _files(start / each.path) or [str(named)] * is_new:
            if each.text or path not in edits:
                edits[path] = Edit(path, each.text, is_whole=each.is_whole and bool(each.text))
    return (*_patched(commands, start), *edits.values())[:_MOST_FILES]


def _patched(commands: Sequence[Command], start: Path) -> Iterator[Edit]:
    for command in commands:
        if command.program == "apply_patch":
            for edit in patch_call(command.step.given() or "".join(command.arguments)).edits:
                yield edit._replace(path=str(start / command.step.folder / edit.path))


def _files(path: Path) -> list[str]:
    try:
        paths = sorted(path.parent.glob(path.name))[:_MOST_FILES] if "*" in path.name else [path]
        return [str(each) for each in paths if each.is_file()]
    except (OSError, ValueError):  # a word may be too long for a name
        return []
