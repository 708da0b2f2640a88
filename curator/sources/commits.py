"""Lessons in commit messages and pull request text. Precision comes before recall."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.text import fences
from curator.text.advice import is_advice, leans_back, why_no_lesson
from curator.text.markup import inline
from curator.text.sentences import sentences

_NAMES = r"(?:key )?(?:learnings?|lessons?(?: learn(?:ed|t))?|takeaways?|gotchas?|til)"
_TRAILER = re.compile(rf"(?:[-*] )?\**{_NAMES}\**\s*:\**\s*(\S.*)", re.IGNORECASE)
_SECTION = re.compile(rf"(?:#+\s*)?\**{_NAMES}\**:?\**\s*", re.IGNORECASE)
_CAUSE = re.compile(r"(?:[-*] |#+ )?\**(?:root cause|cause)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_REMEDY = re.compile(r"(?:[-*] |#+ )?\**(?:fix|remedy|solution)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_OPENS = re.compile(r"#+ |\s*(?:[-*+]|\d+[.)]) |\**[A-Z][\w-]*(?: [\w-]+)?\**:\**(?: |$)|---")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FIX = re.compile(r"(?i)\W*(?:\w+(?:\([^)]*\))?!?: )?(?:fix|hotfix|bugfix)")
_BECAUSE = re.compile(r"(?i)\b(?:because|caused by|due to|the (?:root )?cause)\b")


class Captured(NamedTuple):
    text: str
    why: str | None = None


def lessons_in(message: str) -> list[Captured]:
    """Those that it names as lessons; failing that, a fix's stated cause and remedy."""
    pieces = list(_pieces(_prose(message)))
    found = [Captured(inline(text)) for text in _explicit(pieces)] or list(_fix(pieces))
    return [
        lesson
        for lesson in found
        if len(lesson.text) > 10 and not why_no_lesson(sentences(lesson.text), vouched=True)
    ]


def _prose(message: str) -> str:
    """The message without comments and code blocks. Indented code belongs to its list item."""
    lines = _COMMENT.sub("", message.replace("\r\n", "\n").lstrip("\ufeff")).split("\n")
    in_code = fences.in_code(lines, max_indent=0)
    return "\n".join("" if is_code else line for line, is_code in zip(lines, in_code, strict=True))


def _pieces(message: str) -> Iterator[str]:
    """Paragraphs, list items, headings and labelled lines, each unwrapped."""
    for paragraph in re.split(r"\n\s*\n", message):
        piece = ""
        for line in paragraph.split("\n"):
            if piece and (_OPENS.match(line) or _SECTION.fullmatch(piece) or piece[0] == "#"):
                yield piece
                piece = ""
            piece = f"{piece} {line.strip()}".strip()
        if piece:
            yield piece


def _explicit(pieces: list[str]) -> Iterator[str]:
    inside = listed = False
    for piece in pieces:
        if _SECTION.fullmatch(piece):
            inside, listed = True, False
        elif trailer := _TRAILER.fullmatch(piece):
            yield trailer[1]
        elif inside and (item := _ITEM.match(piece)):
            listed = True
            yield piece[item.end() :]
        elif inside and not listed and not _OPENS.match(piece):
            yield piece
        else:
            inside = False


def _fix(pieces: list[str]) -> Iterator[Captured]:
    cause, remedy = (_labelled(label, pieces[1:]) for label in (_CAUSE, _REMEDY))
    if not (cause and remedy) and pieces and _FIX.match(pieces[0]):
        said = [
            s for piece in pieces[1:] if not _OPENS.match(piece) for s in sentences(inline(piece))
        ]
        cause = next((sentence for sentence in said if _BECAUSE.search(sentence)), None)
        remedy = next((s for s in said if s != cause and is_advice(s)), None)
    if cause and remedy:
        remedy = remedy[0].upper() + remedy[1:] if remedy.split()[0].isalpha() else remedy
        # "Close it first" says nothing without the cause before it.
        if leans_back(remedy):
            yield Captured(f"{cause} {remedy}")
        else:
            yield Captured(remedy, cause)


def _labelled(label: re.Pattern[str], pieces: list[str]) -> str | None:
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if found := label.fullmatch(piece):
            return inline(found[1] or _ITEM.sub("", following, count=1)) or None
    return None
