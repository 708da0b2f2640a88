"""A commit message or a pull request's text, as paragraphs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.text import fences

LESSON_LABEL = r"(?:key )?(?:learnings?|lessons?(?: learn(?:ed|t))?|takeaways?|gotchas?|til)"
LESSON_SECTION = re.compile(rf"(?:#+\s*)?\**{LESSON_LABEL}\**:?\**\s*", re.IGNORECASE)
OPENS = re.compile(r"#+ |\s*(?:[-*+]|\d+[.)]) |\**[A-Z][\w-]*(?: [\w-]+)?\**:\**(?: |$)|---|>")
ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


class Captured(NamedTuple):
    text: str
    why: str | None = None


def pieces_of(message: str) -> Iterator[str]:
    """Paragraphs, list items, headings and labelled lines, each unwrapped."""
    for paragraph in re.split(r"\n\s*\n", _prose(message)):
        piece = ""
        for line in paragraph.split("\n"):
            if piece and (OPENS.match(line) or LESSON_SECTION.fullmatch(piece) or piece[0] in "#>"):
                yield piece
                piece = ""
            piece = f"{piece} {line.strip()}".strip()
        if piece:
            yield piece


def _prose(message: str) -> str:
    """The message without comments and code blocks. Indented code belongs to its list item."""
    lines = _COMMENT.sub("", message.replace("\r\n", "\n").lstrip("\ufeff")).split("\n")
    in_code = fences.in_code(lines, max_indent=0)
    return "\n".join("" if is_code else line for line, is_code in zip(lines, in_code, strict=True))
