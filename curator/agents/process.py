"""Run a program that a person named. Callers redact what they send."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from curator.errors import CuratorError, RefusedError
from curator.screening import redact

_QUOTED = 300  # characters of a program's output, in a message


class ProgramError(CuratorError):
    """The program gave no usable answer. The reason starts with "it", for a caller to finish."""

    def __init__(self, reason: str, output: str = "") -> None:
        said = " ".join(redact(output[-10 * _QUOTED :]).split())[-_QUOTED:]
        super().__init__(f"{reason}, and said: {said}" if said else reason)


def split_command(line: str, windows: bool = os.name == "nt") -> list[str]:
    """Quotes group words. On Windows a backslash is part of a path, and escapes nothing.

    Raises ValueError if a quote is left open.
    """
    words = shlex.shlex(line, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if windows:
        words.escape = ""
    return list(words)


def words_of(command: str) -> list[str]:
    """Messages do not repeat the command: its arguments may hold a key."""
    try:
        words = split_command(command)
    except ValueError as error:
        raise RefusedError(f"The command cannot be read ({error}). Check its quotes.") from error
    if not words or "=" in Path(words[0]).name:
        raise RefusedError("The command must start with a program. No shell reads it.")
    return words


def locate(program: str) -> str | None:
    """On PATH. Windows also looks in the current folder, where a repository could plant one."""
    found = shutil.which(program)
    return found if found and Path(found).is_absolute() else None


def run_program(
    words: Sequence[str],
    prompt: str,
    timeout: float,
    folder: Path | None = None,
    variables: Mapping[str, str] = {},
) -> str:
    """Its output. The prompt goes to standard input, which has no limit and needs no quoting."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            [locate(words[0]) or words[0], *words[1:]],  # Windows starts `x.cmd` only by that name
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=folder,
            env={**os.environ, "CURATOR_HOOKS": "off", **variables},
            start_new_session=True,
        )
    except OSError as error:
        raise ProgramError(f"it could not be started ({error.strerror})") from error
    try:
        streams = process.communicate(prompt.encode(errors="replace"), timeout)
    except BaseException as error:  # Ctrl-C too, which does not reach another session
        _stop(process)
        if isinstance(error, subprocess.TimeoutExpired):
            raise ProgramError(f"it gave no answer in {timeout:g} s") from error
        raise
    output, complaint = (stream.decode("utf-8-sig", "replace") for stream in streams)
    if process.returncode:
        raise ProgramError(f"it exited with status {process.returncode}", f"{complaint} {output}")
    return output


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """With its children: an agent's command is often a launcher."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=1)  # closes the pipes
