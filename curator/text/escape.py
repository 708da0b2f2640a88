"""Put users' text into Markdown so that it stays text."""

import re
from functools import lru_cache

from curator.text.fences import backticks_for
from curator.text.markers import defused
from curator.text.markup import CODE_SPAN, code_span, outside_code
from curator.text.phrases import printable

_MARKUP = re.compile(
    r"[*`]|\\(?![^\W_])|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|(?<=--)>|&(?=#?\w+;)"
)
_LINKING = re.compile(r"\][(\[:]|\[[\^ xX!]")
# Agents import `@path`, and GitHub notifies `@name`; neither looks inside code.
_MENTION = re.compile(r"(?<![^\W_])@[\w~./\\-]*[\w/]")
_MENTION_OR_ISSUE = re.compile(
    rf"{_MENTION.pattern}|(?<![\w./-])[\w./-]*#\d+|\bGH-\d+|\bhttps?://[^\s`]+", re.IGNORECASE
)
_MAY_BE_ACTIVE = re.compile(r"(?i)[*`\\_<>&@#~$\[\]]|GH-|://")
_BLOCK_START = re.compile(r"^(?:[#>+=|:~-]|\d+(?=[.)](?:\s|$)))")
_MAY_PAIR = re.compile(r"[~$\[\]]")
_MAY_END_MATHS = re.compile(r"\$(?!\d)")
_OUR_COMMENT = re.compile(r"<!--(?=\s*(?:curator:|p-[0-9a-f]{12}))")


@lru_cache(maxsize=1 << 15)  # the same sessions and statements stand in many files
def inline(text: str) -> str:
    """Plain text with code in backticks, as Markdown for the middle of a line."""
    return _inline(text, _MENTION)


def unlinked(text: str) -> str:
    """The same for GitHub, where a reference to an issue could close it."""
    return _inline(text, _MENTION_OR_ISSUE)


def _inline(text: str, active: re.Pattern[str]) -> str:
    line = " ".join(printable(text).split())
    if not _MAY_BE_ACTIVE.search(line):
        return line
    if active.search(line):
        line = " ".join(outside_code(line, lambda part: _quoted(part, active)).split())
    escaped = outside_code(line, lambda part: _escape(part, line))
    return CODE_SPAN.sub(lambda span: _OUR_COMMENT.sub("<!- -", span[0]), escaped)


def block(text: str) -> str:
    """The same, for a line that agents load, which must hold none of their own tags."""
    return _BLOCK_START.sub(_escape_block_start, inline(defused(text)))


def _escape_block_start(start: re.Match[str]) -> str:
    # In "1." the backslash goes before the dot: a digit cannot be escaped.
    return f"{start[0]}\\" if start[0].isdigit() else f"\\{start[0]}"


def fenced(text: str, language: str) -> str:
    fence = backticks_for(text)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}\n"


@lru_cache(maxsize=1 << 10)
def code(text: str) -> str:
    return code_span(_OUR_COMMENT.sub("<!- -", " ".join(printable(text).split())))


def _quoted(part: str, active: re.Pattern[str]) -> str:
    # A stray backtick would pair up with ours, and one that touches a span would merge with it.
    quoted = active.sub(r"`\g<0>`", part.replace("`", "'"))
    quoted = quoted.replace("``", "` `").replace("\\`", "\\ `")
    return re.sub(r"^(?=`)|(?<=`)$", " ", quoted)


def _escape(part: str, line: str) -> str:
    part = _MARKUP.sub(lambda mark: f"\\{mark[0]}", part)
    if not _MAY_PAIR.search(part):
        return part
    paired = [mark for mark in "~$" if line.count(mark) > 1]
    if not _MAY_END_MATHS.search(line):  # prices alone are never read as a formula
        paired = [mark for mark in paired if mark != "$"]
    for mark in paired + (["[", "]"] if _LINKING.search(line) else []):
        part = part.replace(mark, f"\\{mark}")
    return part
