"""Where code violates a card's check: the one definition, for recall, hooks, `lint` and proofs.

Hooks import this.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from curator.cards.expressions import PathPatterns, compiled, count_matching, covers, encoded

NEARBY = 20  # lines on either side of a match in which a file's `unless` excuses it
_PROSE = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".txt", ".adoc")
# Patterns stay as text, so that a hook compiles them only when there is a match to judge.
_SILENCER = rb"(?i)curator: ?ignore\b((?:[ ,:=\[(]+[a-z]-[0-9a-f]{4,}\b)*)"
_COMMENT = rb"\s*(?://+!?|\{?/\*+|#+(?=\s)|--(?=\s)|<!--)"
_STARRED = rb"\s*\*(?=\s)"  # within a block comment. Elsewhere it multiplies, or is a bullet
# After code, and outside any string. Python divides with `//`, though not after these marks.
_TRAILING = rb"""(?:[^"'`]|"[^"]*"|'[^']*')*?(?:\s#|[;,{]\s*//)(?=\s)"""


class Violation(NamedTuple):
    line: int  # from 1
    last_line: int
    column: int  # from 1, in characters
    text: str  # the whole lines that the match is on


def applies(patterns: PathPatterns, path: str) -> bool:
    """Whether a check with these `files` looks at a path. Prose quotes mistakes to warn of them."""
    if path.lower().endswith(_PROSE) and not any(is_in for _, is_in in patterns):
        return False
    return not path or covers(patterns, path)


def violations(
    wrong: Sequence[str],
    unless: Sequence[str],
    code: str | bytes,
    *,
    lesson: str = "",
    before: str | bytes = "",
    added: Container[int] | None = None,
    is_file: bool = False,
) -> list[Violation]:
    """In order, one for a line at most. Bytes are as `encoded` gives them.

    `code` is an edit's new text, which `unless` excuses as a whole, or with `is_file` a file, in
    which it excuses what is nearby. `lesson` is the id that a silencing comment may name.
    Only what is new is blamed: not a match that the text `before` had as well, nor, if the numbers
    of the `added` lines are given, one that is on none of them.
    """
    found = _matches(wrong, unless, code, lesson, is_file)

    def is_added(match: _Match) -> bool:
        return added is None or any(n in added for n in range(match.line, match.last_line + 1))

    if before and any(map(is_added, found)):
        # Lines that the change did not touch are the first to be taken for old ones.
        found = _new(sorted(found, key=is_added), _matches(wrong, unless, before, lesson, is_file))
    found = sorted(filter(is_added, found))
    return [Violation(*match[:4]) for match in found]


class _Match(NamedTuple):
    line: int
    last_line: int
    column: int
    text: str
    matched: bytes  # without white space


def _new(found: list[_Match], old: list[_Match]) -> list[_Match]:
    """Each old match accounts for one: on its line, wherever that moved, or on an edit of it."""
    found, old = _unpaired(found, old), _unpaired(old, found)
    unused = [(match.matched, set(re.findall(r"\w+", match.text))) for match in old]
    new = []
    for match in found:
        words = set(re.findall(r"\w+", match.text))
        for at, (matched, theirs) in enumerate(unused):
            if matched == match.matched and 2 * len(words & theirs) >= len(words | theirs):
                del unused[at]
                break
        else:
            new.append(match)
    return new


def _unpaired(ours: list[_Match], theirs: list[_Match]) -> list[_Match]:
    partners = Counter("".join(match.text.split()) for match in theirs)
    left = []
    for match in ours:
        partners[key := "".join(match.text.split())] -= 1
        if partners[key] < 0:
            left.append(match)
    return left


def _matches(
    wrong: Sequence[str], unless: Sequence[str], code: str | bytes, lesson: str, is_file: bool
) -> list[_Match]:
    data = encoded(code.removeprefix("\ufeff")) if isinstance(code, str) else code
    spans = sorted(span for expression in wrong for span in _spans(expression, data))
    if not spans or (not is_file and count_matching(unless, data)):
        return []
    found: list[_Match] = []
    line, counted = 1, 0
    for start, end in spans:
        line, counted = line + data.count(b"\n", counted, start), start
        if found and found[-1].line == line:
            continue
        left, right = _around(data, start, end, 0)
        lead, match, lines = data[left:start], data[start:end], data[left:right]
        if _is_silenced(lines, lesson) or _is_remark(data, left, lead, match):
            continue
        if is_file and count_matching(unless, data[slice(*_around(data, start, end, NEARBY))]):
            continue
        column = len(lead.decode(errors="replace")) + 1
        matched = b"".join(match.split())
        text = lines.decode(errors="replace")
        found.append(_Match(line, line + match.count(b"\n"), column, text, matched))
    return found


def _spans(expression: str, data: bytes) -> Iterator[tuple[int, int]]:
    """Without the white space at their ends, since `^\\s*` begins on an earlier, empty line."""
    for match in compiled(expression).finditer(data):
        start, end = match.span()
        text = data[start:end]
        if core := text.strip():
            start += len(text) - len(text.lstrip())
            yield start, start + len(core)
        elif text:
            yield start, end


def _around(data: bytes, start: int, end: int, lines: int) -> tuple[int, int]:
    """The bounds of a span's whole lines, and so many more on either side."""
    left, right = start, end - 1
    for _ in range(lines + 1):
        left = data.rfind(b"\n", 0, max(left, 0))
        right = data.find(b"\n", right + 1) % (len(data) + 1)
    return left + 1, right


def _is_silenced(lines: bytes, lesson: str) -> bool:
    if b"curator:" not in lines.lower():
        return False
    named = [re.findall(rb"[a-z]-[0-9a-f]+", ids) for ids in re.findall(_SILENCER, lines.lower())]
    return any(not ids or lesson.encode().startswith(tuple(ids)) for ids in named)


def _is_remark(data: bytes, left: int, lead: bytes, match: bytes) -> bool:
    """Inside a comment. One that opens it and is no code, as `@ts-ignore`, may be a directive."""
    opening = re.match(_STARRED, lead)
    if not opening or data.rfind(b"/*", 0, left) <= data.rfind(b"*/", 0, left):
        opening = re.match(_COMMENT, lead) or re.match(_TRAILING, lead)
    if not opening:
        return False
    said = lead[opening.end() :]
    if b"*/" in said or b"-->" in said:
        return False
    return bool(said.strip(b" \t@") or re.search(rb"[(=.]", match))
