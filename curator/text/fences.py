"""Markdown's code fences: find them, and write one that holds a given text.

This goes line by line, because a Markdown parser lets a fence that was left open swallow the rest
of the file. Each caller decides what an unclosed fence means.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A backtick later on the line makes it a code span, not a fence.
PATTERN = r"(?P<marker>`{3,}|~{3,})(?P<info>[^`\n]*)"
_LINE = re.compile(rf"(?P<indent>\s*){PATTERN}\n?")


class Fence(NamedTuple):
    """A line that opens or closes a code block."""

    indent: str
    marker: str  # the backticks or tildes
    info: str  # what follows them

    @property
    def language(self) -> str:
        return self.info.lower().partition(" ")[0]

    def closes(self, opener: "Fence") -> bool:
        """Whether it is of the opener's character, and at least as long."""
        return self.marker.startswith(opener.marker)


def parse(line: str) -> Fence | None:
    """The fence that this line is, if it is one. The line may keep its line end."""
    if "```" not in line and "~~~" not in line:  # far quicker than the pattern
        return None
    found = _LINE.fullmatch(line)
    return Fence(found["indent"], found["marker"], found["info"].strip()) if found else None


def closing_index(lines: Sequence[str], start: int, opener: Fence) -> int | None:
    """The index of the line that closes the block which `opener` opens on line `start`."""
    for index in range(start + 1, len(lines)):
        fence = parse(lines[index])
        if fence and fence.closes(opener):
            return index
    return None


def in_code(lines: Sequence[str], max_indent: int = 3) -> Iterator[bool]:
    """For each line, whether it is part of a code block. An unclosed block runs to the end."""
    opener = None
    for line in lines:
        fence = parse(line)
        if fence and len(fence.indent.expandtabs(4)) > max_indent:
            fence = None
        yield bool(opener or fence)
        if opener is None:
            opener = fence
        elif fence and fence.closes(opener):
            opener = None


def backticks_for(text: str, at_least: int = 3) -> str:
    """A run of backticks that nothing in `text` can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(at_least, longest + 1)
