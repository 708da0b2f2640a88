"""The files that set an agent up, and the command lines in them."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from curator.agents.events import STARTS, Kind
from curator.errors import RefusedError

# In each file that is wholly curator's.
MARK = "Written by `curator install hooks`"
# The last two are how 0.1.0 wrote it.
OUR_HOOK = re.compile(
    r" hook [a-z-]+ --agent \w|curator.* hook session-start| hook session-start --command "
)


class SettingsFile(NamedTuple):
    """A file of an agent's in which curator keeps entries of its own."""

    path: str
    # From the old text and the command that starts curator, the new text; None if nothing is left.
    # Given no command, it takes curator's entries out.
    edit: Callable[[str, list[str] | None], str | None]


class Setup(NamedTuple):
    files: tuple[SettingsFile, ...]  # the first holds the hooks
    skills: tuple[SettingsFile, ...] = ()  # the agent loads each of these, so one is enough
    signs: tuple[str, ...] = ()  # paths which show that a repository uses the agent
    by_default: bool = False
    advice: str = ""  # what is left for a person to do
    subfolder_warning: str = ""
    session_end: SettingsFile | None = None  # the hook that captures, in the first of `files`

    def is_used_in(self, root: Path) -> bool:
        return any((root / sign).exists() for sign in self.signs)


def has_hooks(text: str) -> bool:
    return MARK in text or bool(OUR_HOOK.search(text))


def whole_file(path: str, render: Callable[[list[str]], str]) -> SettingsFile:
    """A file that holds nothing but curator's text, which must include `MARK`."""

    def edit(text: str, command: list[str] | None) -> str | None:
        if text.strip() and MARK not in text:
            if command:
                raise RefusedError("this is not curator's. Rename or delete it first.", path=path)
            return text
        if not command:
            return None
        new = render(command)
        return text if text.replace("\r\n", "\n") == new else new

    return SettingsFile(path, edit)


def hook_words(command: list[str], agent: str, kind: Kind) -> list[str]:
    words = [*command, "hook", kind, "--agent", agent]
    if kind in STARTS and command != ["curator"]:
        words += ["--command", shlex.join(command)]
    if kind != "session-start" and command[0] == "uvx":
        words.insert(1, "--offline")  # or every tool call would wait for the network
    return words


def shell_line(command: list[str], agent: str, kind: Kind) -> str:
    """Quiet and successful even without curator: some agents deny a call when a hook fails."""
    return f"{shlex.join(hook_words(command, agent, kind))} 2>/dev/null || true"


def powershell_line(command: list[str], agent: str, kind: Kind) -> str:
    quoted = ("'" + word.replace("'", "''") + "'" for word in hook_words(command, agent, kind))
    return f"try {{ & {' '.join(quoted)} 2>$null }} catch {{}}; exit 0"


def timeout_seconds(kind: Kind) -> int:
    if kind == "session-end":
        return 3  # it only starts another process, and agents allow little at their exit
    return 60 if kind in STARTS else 10  # a start may have to build the index
