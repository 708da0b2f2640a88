"""The files that a shell line shows or writes, as far as its words say."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from curator.shell.commands import Command

_SHOW = ("cat", "head", "tail", "nl", "less", "more", "bat", "tac", "get-content")
_WRITE = ("tee", "touch", "set-content", "add-content")
# Their first operand is a script or a pattern, unless one of the options gives that.
_SCRIPTED = ("sed", "awk", "perl", "grep", "egrep", "rg", "jq", "yq")
_SCRIPT_OPTIONS = ("-e", "-f", "-pe", "-ne", "--expression", "--regexp")
_COUNT_OPTIONS = ("-A", "-B", "-C", "-m")


class Touched(NamedTuple):
    path: str  # as it was typed; it may be a glob
    folder: str  # see `Step.folder`
    is_written: bool = False
    text: str = ""  # what is written, if the line holds it
    is_whole: bool = False  # as against added at the end
    moved_from: str = ""


def touched(commands: Iterable[Command]) -> list[Touched]:
    every = (each for command in commands for each in (*_redirected(command), *_named(command)))
    return [each for each in dict.fromkeys(every) if each.path and "$" not in each.path]


def _redirected(command: Command) -> Iterator[Touched]:
    step = command.step
    for operator, path in step.redirects:
        if operator == "<":
            yield Touched(path, step.folder)
        elif not operator.endswith("&") and not path.startswith("/dev/"):
            yield Touched(path, step.folder, True, step.printed(), ">>" not in operator)


def _named(command: Command) -> Iterator[Touched]:
    program, folder, paths = command.program, command.step.folder, _operands(command)
    if program == "git" and paths[:1] == ["mv"]:
        program, paths = "mv", paths[1:]
    if program in _SHOW:
        yield from (Touched(path, folder) for path in paths)
    elif program in _WRITE:
        text = command.step.given() if program == "tee" else ""
        is_whole = not {"-a", "--append"} & set(command.marks)
        yield from (Touched(path, folder, True, text, is_whole) for path in paths)
    elif program in _SCRIPTED:
        in_place = bool({"-i", "--in-place"} & set(command.marks)) and program in ("sed", "perl")
        yield from (Touched(path, folder, in_place) for path in paths)
    elif program in ("cp", "mv"):
        for old in paths[:-1]:
            is_folder = paths[-1].endswith("/") or len(paths) > 2
            new = posixpath.join(paths[-1], posixpath.basename(old)) if is_folder else paths[-1]
            yield Touched(new, folder, True, moved_from=old if program == "mv" else "")


def _operands(command: Command) -> list[str]:
    is_scripted = command.program in _SCRIPTED
    with_value = (*_SCRIPT_OPTIONS, *_COUNT_OPTIONS) if is_scripted else ()
    words = [word for word in command.arguments if word]  # BSD's `sed -i ''`
    found = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not word.startswith("-") and before not in with_value
    ]
    has_script = any(word.partition("=")[0] in _SCRIPT_OPTIONS for word in words)
    return found[1:] if is_scripted and not has_script else found
