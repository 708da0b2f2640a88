"""Lessons in commit messages and pull request text. Precision comes before recall."""

import re
from collections.abc import Iterator

from curator.sources.fixes import fix_in
from curator.sources.prose import ITEM, LESSON_LABEL, LESSON_SECTION, OPENS, Captured, pieces_of
from curator.sources.reviews import corrections_in
from curator.text.advice import why_no_lesson
from curator.text.markup import inline
from curator.text.sentences import sentences

_TRAILER = re.compile(rf"(?:[-*] )?\**{LESSON_LABEL}\**\s*:\**\s*(\S.*)", re.IGNORECASE)
_EDITS_NOTES = re.compile(r"(?:add|document|record|note|update|log|capture) ")


def lessons_in(message: str, *, is_review: bool = False) -> list[Captured]:
    """Those that it names as lessons; failing that, a fix or a reviewer's corrections."""
    pieces = list(pieces_of(message))
    found = [Captured(inline(text)) for text in _named(pieces)] or fix_in(pieces)
    if is_review and not found:
        found = list(corrections_in(pieces))
    return [
        lesson
        for lesson in found
        if len(lesson.text) > 10 and not why_no_lesson(sentences(lesson.text), vouched=True)
    ]


def _named(pieces: list[str]) -> Iterator[str]:
    inside = listed = False
    for number, piece in enumerate(pieces):
        if LESSON_SECTION.fullmatch(piece):
            inside, listed = True, False
        elif trailer := _TRAILER.fullmatch(piece):
            # In a subject, "lessons: add two" names the file that was changed.
            if number or piece[0].isupper() or not _EDITS_NOTES.match(trailer[1]):
                yield trailer[1]
        elif inside and (item := ITEM.match(piece)):
            listed = True
            yield piece[item.end() :]
        elif inside and not listed and not OPENS.match(piece):
            yield piece
        else:
            inside = False
