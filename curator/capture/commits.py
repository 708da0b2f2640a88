"""Lessons in commit messages and review comments. Precision comes before recall."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.recall.corrections import states_rule
from curator.text import fences
from curator.text.advice import advises, is_advice, leans_back
from curator.text.filler import why_no_lesson
from curator.text.markup import inline
from curator.text.sentences import sentences

_LESSON_LABEL = r"(?:key )?(?:learnings?|lessons?(?: learn(?:ed|t))?|takeaways?|gotchas?|til)"
_LESSON_SECTION = re.compile(rf"(?:#+\s*)?\**{_LESSON_LABEL}\**:?\**\s*", re.IGNORECASE)
_OPENS = re.compile(r"#+ |\s*(?:[-*+]|\d+[.)]) |\**[A-Z][\w-]*(?: [\w-]+)?\**:\**(?: |$)|---|>")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CAUSE = re.compile(r"(?:[-*] |#+ )?\**(?:root cause|cause)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_REMEDY = re.compile(r"(?:[-*] |#+ )?\**(?:fix|remedy|solution)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_LABEL = re.compile(r"(?i)(?:(?:@[\w-]+[,:]?|\w+:|please,?) )+")  # as in "nit: please"
# In a description, a list of orders tells what the change does.
_DESCRIBES = re.compile(r"(?i)[#*\s]*(?:summary|changes|description|overview|what|test|check)")
_LONGEST_COMMENT = 300
_TRAILER = re.compile(rf"(?:[-*] )?\**{_LESSON_LABEL}\**\s*:\**\s*(\S.*)", re.IGNORECASE)
_EDITS_NOTES = re.compile(r"(?:add|document|record|note|update|log|capture) ")


class Captured(NamedTuple):
    text: str
    why: str | None = None


def lessons_in(message: str, *, is_review: bool = False) -> list[Captured]:
    """Those that it names as lessons; failing that, a fix or a reviewer's corrections."""
    pieces = list(_pieces_of(message))
    found = [Captured(inline(text)) for text in _named(pieces)] or _fix_in(pieces)
    if is_review and not found:
        found = list(_corrections_in(pieces))
    return [
        lesson
        for lesson in found
        if len(lesson.text) > 10 and not why_no_lesson(sentences(lesson.text), vouched=True)
    ]


def _named(pieces: list[str]) -> Iterator[str]:
    inside = listed = False
    for number, piece in enumerate(pieces):
        if _LESSON_SECTION.fullmatch(piece):
            inside, listed = True, False
        elif trailer := _TRAILER.fullmatch(piece):
            # In a subject, "lessons: add two" names the file that was changed.
            if number or piece[0].isupper() or not _EDITS_NOTES.match(trailer[1]):
                yield trailer[1]
        elif inside and (item := _ITEM.match(piece)):
            listed = True
            yield piece[item.end() :]
        elif inside and not listed and not _OPENS.match(piece):
            yield piece
        else:
            inside = False


def _pieces_of(message: str) -> Iterator[str]:
    """Paragraphs, list items, headings and labelled lines, each unwrapped."""
    for paragraph in re.split(r"\n\s*\n", _prose(message)):
        piece = ""
        for line in paragraph.split("\n"):
            if piece and (
                _OPENS.match(line) or _LESSON_SECTION.fullmatch(piece) or piece[0] in "#>"
            ):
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


def _fix_in(pieces: list[str]) -> list[Captured]:
    cause, remedy = (_labelled(label, pieces[1:]) for label in (_CAUSE, _REMEDY))
    if not (cause and remedy):
        return []
    remedy = remedy[0].upper() + remedy[1:] if remedy.split()[0].isalpha() else remedy
    # "Close it first" and "Switched to a queue" say nothing without the cause before them.
    if leans_back(remedy) or not advises(remedy):
        return [Captured(f"{cause} {remedy}")]
    return [Captured(remedy, cause)]


def _labelled(label: re.Pattern[str], pieces: list[str]) -> str | None:
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if found := label.fullmatch(piece):
            return inline(found[1] or _ITEM.sub("", following, count=1)) or None
    return None


def _corrections_in(pieces: list[str]) -> Iterator[Captured]:
    in_description = False
    for piece in pieces:
        if piece.startswith("#") or re.fullmatch(r"\*\*.{1,40}\*\*:?", piece):
            in_description = bool(_DESCRIBES.match(piece))
        elif not in_description and not re.match(r">|[-*+] \[[ xX]\]", piece):
            yield from _in_comment(sentences(inline(_ITEM.sub("", piece, count=1))))


def _in_comment(said: list[str]) -> Iterator[Captured]:
    for sentence, following in zip(said, [*said[1:], ""], strict=False):
        rule = sentence[label.end() :] if (label := _LABEL.match(sentence)) else sentence
        if len(rule) <= _LONGEST_COMMENT and states_rule(rule) and not leans_back(rule):
            is_reason = following and not following.endswith("?") and not is_advice(following)
            opening = rule[0].upper() if rule.split()[0].replace("'", "").isalpha() else rule[0]
            yield Captured(opening + rule[1:], following if is_reason else None)
