"""Run a program that a person named. Callers redact what they send."""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from curator.errors import CuratorError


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


class JudgeError(CuratorError):
    """The command gave no usable answer."""


def judge_name(command: str) -> str:
    """The program alone: its arguments may hold a key."""
    return Path(next(word for word in _words(command) if "=" not in word)).name


def consult(command: str, prompt: str, timeout: float) -> str:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            _words(command),
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise JudgeError(f"it could not be started ({error.strerror})") from error
    with process:
        try:
            answer, _ = process.communicate(prompt.encode(), timeout)
        except subprocess.TimeoutExpired as error:
            raise JudgeError(f"it gave no answer in {timeout:g} s") from error
        finally:
            if process.returncode is None:
                process.kill()
                with suppress(OSError, AttributeError):  # its children too, where there are groups
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise JudgeError(f"it exited with status {process.returncode}")
    return answer.decode(errors="replace")


def _words(command: str) -> list[str]:
    try:
        words = split_command(command)
    except ValueError as error:
        raise JudgeError(f"its command line cannot be read ({error})") from error
    if all("=" in word for word in words):
        raise JudgeError("its command line names no program")
    return words
