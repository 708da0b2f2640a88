"""Lessons in commit messages and review comments. Precision comes before recall."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.text import fences
from curator.text.advice import advises, is_advice, is_imperative, leans_back
from curator.text.filler import why_no_lesson
from curator.text.markup import CODE_SPAN, inline
from curator.text.sentences import sentences

_LESSON_LABEL = r"(?:key )?(?:learnings?|lessons?(?: learn(?:ed|t))?|takeaways?|gotchas?|til)"
_LESSON_SECTION = re.compile(rf"(?:#+\s*)?\**{_LESSON_LABEL}\**:?\**\s*", re.IGNORECASE)
_OPENS = re.compile(r"#+ |\s*(?:[-*+]|\d+[.)]) |\**[A-Z][\w-]*(?: [\w-]+)?\**:\**(?: |$)|---|>")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CAUSE = re.compile(r"(?:[-*] |#+ )?\**(?:root cause|cause)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_REMEDY = re.compile(r"(?:[-*] |#+ )?\**(?:fix|remedy|solution)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_FIX = re.compile(r"(?i)\W*(?:\w+(?:\([^)]*\))?!?: )?(?:fix|hotfix|bugfix)")
_EXPLAINS = re.compile(
    r"(?i)\b(?:because|caus(?:e|es|ed|ing)|due to|(?:led|leads|leading) to|result(?:s|ed|ing) in"
    r"|which (?:made|makes|meant|means|left|leaves|broke|breaks)|unlike)\b|, so (?!that)"
)
_GOES_WRONG = re.compile(
    r"(?i)\b(?:fail|crash|panic|deadlock|leak|hang(?:s|ed|ing)|hung|broke|corrupt|timed? out"
    r"|silently|overflow|threw|throws|raise[sd]|rejects|ignores|drops|truncates|never)"
)
_REMEDIED = re.compile(
    r"(?i)(?:we |i )?(?:switched|changed|moved|replaced|wrapped|pinned|used|passed"
    r"|fixed (?:\w+ )?by|the (?:fix|solution) (?:is|was))\b|(?:we now|now we) "
    r"|\w+ing .{3,80} (?:fixes|avoids|prevents|solves|resolves) "
)
# What else a commit did, which is no remedy: "Add a regression test", "Update the docs".
_CHORE = re.compile(
    r"(?i)^(?:also|review) "
    r"|\b(?:tests?|specs?|coverage|docs?|documentation|comments?|readme|changelog|wording)\b"
)
# A subject that answers a reviewer or a linter: what follows holds for this change alone.
_REVIEW_ROUND = re.compile(r"(?i)\b(?:review(?:er)?s?|feedback|typos?|lint\w*|format\w*)\b")
_LONGEST_FIX = 420  # characters, of the cause and the remedy together
_COURTESY = re.compile(
    r"(?i)(?:(?:@[\w-]+[,:]?|(?:nit(?:pick)?|minor|suggestion|reminder|note|blocking|fyi)[:,]"
    r"|please,?|pls|also,?|again,?|btw,?|no,|in general,|as a rule,) )+"
)
_STANDING = re.compile(
    r"(?:(?:we|you|[\w ]{3,40}(?= (?:should|must))) (?:should |must )?)?(?:always|never) \w"
    r"|.*\b(?:from now on|going forward|in (?:the )?future|next time|our convention"
    r"|in this (?:repo|repository|codebase|project))\b"
    r"|we (?:don't|do not) (?:use|allow|commit|put|call|log|mock)\b|we (?:prefer|avoid) "
    r"|(?:every|all|any) [\w -]{3,40} (?:must|should|needs?) "
)
_CORRECTS = re.compile(
    r"(?:(?:we|you) (?:should |must )?)?"
    r"(?:don't|do not|avoid|prefer|shouldn't|should not|must not) "
    r"|make sure |.*(?:\b(?:instead of|rather than)\b|, not )"
)
_ONE_OFF = re.compile(
    r"\b(?:this|these|that one|above|below|yet|for now|until|worry|mind|forget|think|know"
    r"|understand|see|seen|merge|line \d+)\b"
)
_HERE = re.compile(r"(?i) here\b")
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
    if not (cause and remedy) and pieces and _FIX.match(pieces[0]):
        cause, remedy = _in_prose(pieces)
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


def _in_prose(pieces: list[str]) -> tuple[str | None, str | None]:
    """A sentence on what went wrong, and the first near it that says what to do."""
    if _REVIEW_ROUND.search(pieces[0]):
        return None, None
    said = [s for piece in pieces[1:] if not _OPENS.match(piece) for s in sentences(inline(piece))]
    at = _cause_in(said)
    if at is None:
        return None, None
    cause = said[at]
    if at and leans_back(cause):
        cause = f"{said[at - 1]} {cause}"
    near = [*said[at + 1 : at + 4], *said[max(at - 1, 0) : at]]
    remedy = next((s for s in near if _is_remedy(s) and s not in cause), None)
    if not remedy or _CHORE.search(remedy[:40]) or len(cause + remedy) > _LONGEST_FIX:
        return None, None
    return cause, remedy


def _cause_in(said: list[str]) -> int | None:
    """The first sentence that explains or, failing that, the first that says what goes wrong."""
    told = [n for n, sentence in enumerate(said) if not _is_remedy(sentence)]
    return next((n for cue in (_EXPLAINS, _GOES_WRONG) for n in told if cue.search(said[n])), None)


def _is_remedy(sentence: str) -> bool:
    is_order = is_imperative(sentence) or is_advice(sentence)
    return sentence[-1] != ":" and (is_order or bool(_REMEDIED.match(sentence)))


def _corrections_in(pieces: list[str]) -> Iterator[Captured]:
    in_description = False
    for piece in pieces:
        if piece.startswith("#") or re.fullmatch(r"\*\*.{1,40}\*\*:?", piece):
            in_description = bool(_DESCRIBES.match(piece))
        elif not in_description and not re.match(r">|[-*+] \[[ xX]\]", piece):
            yield from _in_comment(sentences(inline(_ITEM.sub("", piece, count=1))))


def _in_comment(said: list[str]) -> Iterator[Captured]:
    for sentence, following in zip(said, [*said[1:], ""], strict=False):
        rule = _without_courtesy(sentence)
        if _is_correction(rule):
            is_reason = following and not following.endswith("?") and not is_advice(following)
            rule = _HERE.sub("", rule, count=1)
            opening = rule[0].upper() if rule.split()[0].replace("'", "").isalpha() else rule[0]
            yield Captured(opening + rule[1:], following if is_reason else None)


def _without_courtesy(sentence: str) -> str:
    found = _COURTESY.match(sentence)
    return sentence[found.end() :] if found else sentence


def _is_correction(sentence: str) -> bool:
    if (
        len(sentence) > _LONGEST_COMMENT
        or len(sentence.split()) < 3
        or sentence.endswith(("?", ":"))
    ):
        return False
    words = CODE_SPAN.sub("code", sentence).lower().replace("’", "'")
    if leans_back(sentence) or re.match(r"never (?:mind|seen|heard|knew|thought)\b", words):
        return False
    is_order = is_advice(sentence) or is_imperative(sentence) or words.startswith("we ")
    if _STANDING.match(words):
        return is_order
    return is_order and bool(_CORRECTS.match(words)) and not _ONE_OFF.search(words)
