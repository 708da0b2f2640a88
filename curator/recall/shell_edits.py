"""A shell command's reads and writes, as if the agent's own tools had made them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.agents.events import Edit, patch_call
from curator.shell.commands import Command
from curator.shell.files import touched

_MOST_FILES = 20


def shell_edits(commands: Sequence[Command], start: Path) -> tuple[Edit, ...]:
    """After the command has run, so a word that names no file is none."""
    edits: dict[str, Edit] = {}
    for each in touched(commands):
        # Some agents give the folder that the line's `cd` led to, not the one that it started in.
        for path in _files(start / each.folder / each.path) or _files(start / each.path):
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
