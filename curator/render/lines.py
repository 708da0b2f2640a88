"""Edit a text file without changing how it was saved."""

import re

from curator.errors import RefusedError

BOM = "\ufeff"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, breaks only where git and editors do."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def line_end(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def gap_after(text: str) -> str:
    """What it takes for a blank line to stand between this text and more."""
    if not text.strip() or text.endswith(("\n\n", "\r\n\r\n")):
        return ""
    return line_end(text) * (1 if text.endswith("\n") else 2)


def refuse_conflict_markers(path: str, text: str) -> None:
    if marker := _CONFLICT_MARKER.search(text):
        raise RefusedError(
            "a merge conflict is still marked here. "
            "Keep either side and run curator again; it restores what is missing.",
            path=path,
            line=text.count("\n", 0, marker.start()) + 1,
        )
