"""The corrections in review comments that hold beyond the line that they were written on."""

import re
from collections.abc import Iterator

from curator.sources.prose import ITEM, Captured
from curator.text.advice import is_advice, leans_back, opens_with_order
from curator.text.markup import CODE_SPAN, inline
from curator.text.sentences import sentences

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
_LONGEST = 300


def corrections_in(pieces: list[str]) -> Iterator[Captured]:
    in_description = False
    for piece in pieces:
        if piece.startswith("#") or re.fullmatch(r"\*\*.{1,40}\*\*:?", piece):
            in_description = bool(_DESCRIBES.match(piece))
        elif not in_description and not re.match(r">|[-*+] \[[ xX]\]", piece):
            yield from _in_comment(sentences(inline(ITEM.sub("", piece, count=1))))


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
    if len(sentence) > _LONGEST or len(sentence.split()) < 3 or sentence.endswith(("?", ":")):
        return False
    words = CODE_SPAN.sub("code", sentence).lower().replace("’", "'")
    if leans_back(sentence) or re.match(r"never (?:mind|seen|heard|knew|thought)\b", words):
        return False
    is_order = is_advice(sentence) or opens_with_order(sentence) or words.startswith("we ")
    if _STANDING.match(words):
        return is_order
    return is_order and bool(_CORRECTS.match(words)) and not _ONE_OFF.search(words)
