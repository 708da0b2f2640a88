"""Find the lesson files that are read though no setting names them."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import filterfalse

from curator.errors import RefusedError
from curator.git.run import files_ending_in
from curator.journal import usual
from curator.store import layout
from curator.store.workspace import Workspace
from curator.text.lazy import regex

_SUFFIXES = (".md", ".mdc", ".txt", ".jsonl", ".cursorrules")
_NEAR_THE_TOP = ("*.md", "*/*.md", "*/*/*.md", ".cursor/rules/*.mdc")
_LEDGER = regex(rf"(.+/){layout.LEDGER}/.*", re.I)


def usual_files(workspace: Workspace, besides: Collection[str] = ()) -> list[str]:
    """Those with a usual name, at any depth, but for ignored files and links."""
    paths = filter(usual.is_usual, filterfalse(set(besides).__contains__, text_files(workspace)))
    return [path for path in paths if is_plain_file(workspace, path)]


def text_files(workspace: Workspace) -> list[str]:
    """The text files, less those of a sub-project that has a memory of its own."""
    paths: list[str] = []
    if workspace.git.folder:
        paths = files_ending_in(workspace.git, _SUFFIXES)
    else:
        with suppress(OSError):
            paths = workspace.find(_NEAR_THE_TOP)
    others = tuple({found[1] for path in paths if (found := _LEDGER.fullmatch(path))})
    return [path for path in paths if not path.startswith(others)]


def is_plain_file(workspace: Workspace, path: str) -> bool:
    try:
        return (workspace.root / path).is_file() and workspace.real_path(path) == path
    except (RefusedError, OSError):
        return False
