"""The marks by which an author says that an entry no longer holds."""

import re

from curator.sources.journal.names import normal
from curator.sources.journal.parts import Part
from curator.text.markup import mask_code

_WORD = (
    r"(?:superseded|superceded|obsolete|outdated|retired|retracted|withdrawn|deprecated"
    r"|invalidated|no longer (?:valid|true|applies|applicable|relevant))"
)
_REMARK = r"(?:[ :,—–-]+(?:by|on|in|as of|since|see|\d)[^\])\n]{0,80})?"
_LINE_START = r"^[ \t>#]*(?:(?:[-*+]|\d+[.)]) )?[^\w\n\[(]{0,6}"
_MARKS = (
    rf"(?i:\[{_WORD}{_REMARK}\])(?!\()",
    # "(deprecated)" in mid-sentence is said of a tool, and "Deprecated: x" may be a lesson.
    rf"(?i:{_LINE_START}\({_WORD}{_REMARK}\)|\((?!deprecated){_WORD}{_REMARK}\)[*_.]*$)",
    rf"(?i:{_LINE_START}(?!deprecated){_WORD}[*_]*(?:[:.]| [-–—]| by |$))",
    rf"{_LINE_START}DEPRECATED[*_]*(?::| [-–—])",
    r"(?i:(?:[.;—–]|\s-) [*_]*superseded by )",
)
_MARK = re.compile("|".join(_MARKS), re.M)
_ANY_WORD = re.compile(_WORD, re.I)
_STRUCK = re.compile(
    r"\s*(?:#+ |[-*+] |\d+[.)] |\| )?(?:\*\*)?(?:[\d\[\]: -]{10,16})?~~(.+?)~~(.*)"
)
_NOTE = re.compile(rf"[>*_ ]*\[?{_WORD}\]?[*_]*(?:\s*$| [-–—]| by )", re.I)
_SECTION = re.compile(rf"(?!deprecated$){_WORD}(?: (?:lessons|learnings|entries|rules|notes))?")


def is_superseded(lines: list[str], parts: list[Part], headings: tuple[str, ...]) -> bool:
    """Whether an entry has such a status, tag or heading, or is struck through."""
    for part in parts:
        name = normal(part.label)
        if name in ("status", "state") and _ANY_WORD.match(normal(part.text)):
            return True
        if name in ("superseded by", "replaced by", "superseded", "deprecated", "obsolete"):
            return normal(part.text) not in ("", "false", "no", "null", "none", "n a")
    text = "\n".join(lines)
    if _ANY_WORD.search(text) and _MARK.search(mask_code(text)):
        return True
    if "~~" in lines[0] and (struck := _STRUCK.match(" ".join(text.split("\n\n")[0].split()))):
        # In "~~npm~~ pnpm installs the tools", the rest is the corrected lesson.
        is_title = lines[0].startswith("#") and "~~" in lines[0].rstrip()[-2:]
        rest = struck[2].strip(" *")
        return is_title or len(rest) < 3 or (rest[0] in "(—–-" and not _corrects(rest))
    return any(_SECTION.fullmatch(normal(heading)) for heading in headings)


def _corrects(remark: str) -> bool:
    return bool(re.search(r"(?i)\b(?:use|instead|prefer)\b", remark))


def is_note_on_previous(line: str) -> bool:
    """Whether a paragraph is only the mark, and perhaps its reason, for the entry above it."""
    return bool(_NOTE.match(line))
