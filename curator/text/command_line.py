"""A command line that a person typed, as its words."""

import os
import shlex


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
