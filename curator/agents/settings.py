"""The files that set an agent up, their command lines, and whether a person has edited one."""

import json
import re
import shlex
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import NamedTuple, get_args

from curator.agents.events import STARTS, Kind
from curator.errors import RefusedError
from curator.text.digest import digest
from curator.text.regions import BOM

CHECKSUM = "checksum 000000000000"  # a template holds this once, and `with_checksum` fills it in
# In each file that is wholly curator's.
MARK = "Written by `curator install hooks`"
# For sh and PowerShell alike. To sh the braces give /dev/null. To PowerShell they name a variable
# that is not set, which it treats as $null. Windows has no /dev/null, and PowerShell 5 no `||`.
_QUIET = " 2>${null-/dev/null}; exit 0"
_POSIX_QUIET = " 2>/dev/null || true"
_HOOK_LINE = re.compile(
    rf"(?P<program>.+?) hook (?:{'|'.join(get_args(Kind))})(?: --agent \w+)?"
    rf"(?: --command (?P<again>.+?))?(?:{re.escape(_QUIET)}|{re.escape(_POSIX_QUIET)})?"
)
_JSON_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?\*/', re.DOTALL)


def with_checksum(text: str) -> str:
    return text.replace(CHECKSUM, f"checksum {_hash(text)}", 1)


def is_unedited(text: str, template: str, released: Collection[str]) -> bool:
    """Releases up to 0.2.0 wrote no checksum, so their files are known by `released`.

    Those are hashes of their `template`: the text without what the user's options put in it.
    """
    blank = re.sub(r"checksum [0-9a-f]{12}", CHECKSUM, text, count=1)
    return f"checksum {_hash(blank)}" in text or _hash(template) in released


def _hash(text: str) -> str:
    """Saving a file with other line ends or a BOM is no edit."""
    return digest(text.removeprefix(BOM).replace("\r\n", "\n").rstrip("\n"))


class SettingsFile(NamedTuple):
    """A file of an agent's in which curator keeps entries of its own."""

    path: str
    # From the old text and the command that starts curator, the new text; None if nothing is left.
    # Given no command, it takes curator's entries out.
    edit: Callable[[str, list[str] | None], str | None]
    # Whether a person has changed a file that was wholly curator's. `edit` then leaves it alone.
    is_edited: Callable[[str], bool] = lambda _: False


class Setup(NamedTuple):
    files: tuple[SettingsFile, ...]  # the first holds the hooks
    skills: tuple[SettingsFile, ...] = ()  # the agent loads each of these, so one is enough
    by_default: bool = False
    advice: str = ""  # what is left for a person to do
    subfolder_warning: str = ""
    session_end: SettingsFile | None = None  # the hook that captures, in the first of `files`


def has_hooks(text: str) -> bool:
    return MARK in text or bool(our_lines(text))


def our_lines(settings: str) -> set[str]:
    """The hooks' command lines in a JSON text that are curator's and hold nothing else.

    Other tools' lines can have the same shape, so the program must be called `curator`, or be the
    one that a start hook names again after --command.
    """
    programs, named = {}, []
    for string in _JSON_STRING_OR_COMMENT.findall(settings):
        with suppress(ValueError):
            line = json.loads(string) if " hook " in string else ""
            if found := _HOOK_LINE.fullmatch(line):
                words = shlex.split(found["program"])
                program = [word for word in words if word != "--offline"]
                again = shlex.split(" ".join(shlex.split(found["again"] or "")))
                is_plain = program and found["program"] in (_joined(words), shlex.join(words))
                if is_plain and again in ([], program):
                    programs[line] = program
                    named.append(again)
    return {
        line
        for line, words in programs.items()
        if words in named or PureWindowsPath(words[-1]).name in ("curator", "curator.exe")
    }


def whole_file(
    path: str, render: Callable[[list[str]], str], template: Callable[[str], str], *released: str
) -> SettingsFile:
    """A file that holds nothing but curator's text, which must include `MARK` and `CHECKSUM`.

    `template` and `released` are for `is_unedited`.
    """

    def is_edited(text: str) -> bool:
        return MARK in text and not is_unedited(text, template(text), released)

    def edit(text: str, command: list[str] | None) -> str | None:
        if text.strip() and MARK not in text:
            if command:
                raise RefusedError("this is not curator's. Rename or delete it first.", path=path)
            return text
        if is_edited(text):
            return text
        if not command:
            return None
        new = with_checksum(render(command))
        return text if text.replace("\r\n", "\n") == new else new

    return SettingsFile(path, edit, is_edited)


def hook_words(command: list[str], agent: str, kind: Kind) -> list[str]:
    words = [*command, "hook", kind, "--agent", agent]
    if kind in STARTS and command != ["curator"]:
        words += ["--command", shlex.join(command)]
    if kind != "session-start" and command[0] == "uvx":
        words.insert(1, "--offline")  # or every tool call would wait for the network
    return words


def shell_line(command: list[str], agent: str, kind: Kind) -> str:
    """Successful even without curator: some agents deny a call when a hook fails.

    One committed line serves a whole team, and on Windows most agents give it to PowerShell.
    Codex has a line apart for Windows. Elsewhere it may use fish, which cannot read `_QUIET`.
    """
    return plain_line(command, agent, kind) + (_POSIX_QUIET if agent == "codex" else _QUIET)


def plain_line(command: list[str], agent: str, kind: Kind) -> str:
    return _joined(hook_words(command, agent, kind))


def _joined(words: list[str]) -> str:
    """Quoted so that sh and PowerShell read the same words."""
    program, *arguments = words
    # PowerShell takes a line that starts with a quote for a string, and not for a command.
    bare = 1 if re.match(r"[\w/.].", program) else 0
    return " ".join([program[:bare] + _quoted(program[bare:]), *map(_quoted, arguments)])


def _quoted(word: str) -> str:
    """shlex writes an apostrophe as strings side by side, which PowerShell would not join."""
    is_literal_in_double_quotes = not re.search(r'["$`]|\\(\\|$)', word)
    return f'"{word}"' if "'" in word and is_literal_in_double_quotes else shlex.quote(word)


def powershell_line(command: list[str], agent: str, kind: Kind) -> str:
    quoted = ("'" + word.replace("'", "''") + "'" for word in hook_words(command, agent, kind))
    return f"try {{ & {' '.join(quoted)} 2>$null }} catch {{}}; exit 0"


def timeout_seconds(kind: Kind) -> int:
    if kind == "session-end":
        return 3  # it only starts another process, and agents allow little at their exit
    return 60 if kind in STARTS else 10  # a start may have to build the index
