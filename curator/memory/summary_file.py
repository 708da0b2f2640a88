"""MEMORY_SUMMARY.md: as many whole items as fit the cap, the most wanted first."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

from curator.memory.outline import outline
from curator.text import escape
from curator.text.digest import digest
from curator.text.markup import normal_form
from curator.text.phrases import counted
from curator.text.tokens import count_tokens

_MAX_CHARACTERS = 9_000
_MAX_LINES = 200
STANDING = "Standing rules"
PATTERNS = "Patterns"
DECISIONS = "Key Decisions (last 30 days)"
PROJECTS = "Active Projects"
STACK = "Tech Stack"

STAMP = re.compile(r"<!--\s*curator:lines\s+([0-9a-f]{8})\s*-->")

_TITLE = "# Memory summary\n"
_LAYOUT = re.compile(r"[\s\\*_]")
_FOOTER = re.compile(r"^[_*]Updated\s+(\d{4}-\d\d-\d\d)\.\s+[\d,]+\s+tokens\.", re.MULTILINE)
_WHOLE_FOOTER = re.compile(rf"{_FOOTER.pattern}[^_*]*[_*]", re.MULTILINE)


class Line(NamedTuple):
    section: str
    text: str
    pattern: str | None = None
    confirmed: bool = False


class Summary(NamedTuple):
    text: str
    lines: tuple[Line, ...]


def render_summary(wanted: Sequence[Line], cap: int, old: str, today: dt.date) -> Summary:
    total = sum(line.confirmed for line in wanted)

    def compose(lines: Sequence[Line]) -> str:
        left_out = total - sum(line.confirmed for line in lines)
        body = _TITLE + stamped(lines)
        text = _with_footer(body, left_out, _date_in(old) or today)
        unchanged = normal_form(_FOOTER.sub("", text)) == normal_form(_FOOTER.sub("", old))
        return text if unchanged else _with_footer(body, left_out, today)

    chosen = _choose(wanted, cap, _with_footer(_TITLE + _stamp_line(wanted[:1]), total, today))
    while chosen and excess(compose(chosen), cap):
        chosen.pop()
    text = compose(chosen)
    # Undoing a formatter's layout would only have it redone.
    reformatted = _LAYOUT.sub("", old) == _LAYOUT.sub("", text) and normal_form(old) == normal_form(
        text
    )
    return Summary(old.replace("\r\n", "\n") if reformatted else text, tuple(chosen))


def sections(lines: Sequence[Line], level: int = 2) -> str:
    text = ""
    for section in (STANDING, PATTERNS, DECISIONS, PROJECTS, STACK):
        items = "".join(_item(line) for line in lines if line.section == section)
        if items:
            text += f"\n{'#' * level} {section}\n\n{items}"
    return text


def stamped(lines: Sequence[Line], level: int = 2) -> str:
    """The sections, under the stamp by which a person's edits of them are found."""
    return _stamp_line(lines) + sections(lines, level)


def _stamp_line(lines: Sequence[Line]) -> str:
    return f"\n<!-- curator:lines {stamp_of(lines)} -->\n" if lines else ""


def stamp_of(lines: Sequence[Line]) -> str:
    return digest(repr(marks_of(lines)), 8)


def marks_of(lines: Sequence[Line]) -> dict[str, str]:
    """Each line's lesson, by the line's mark, in the order in which they are written."""
    lessons = {mark_of(line.text): line.pattern or "" for line in lines}
    return {bullet.mark: lessons[bullet.mark] for bullet in outline(sections(lines)).bullets}


def mark_of(text: str) -> str:
    """How the ledger names a line, whatever a formatter does to it."""
    return outline(f"- {escape.block(text)}\n").bullets[0].mark


def without_footer(text: str) -> str:
    return _WHOLE_FOOTER.sub("", text)


def has_footer(text: str) -> bool:
    """Whether curator wrote this summary."""
    return bool(_FOOTER.search(text))


def excess(text: str, cap: int) -> str | None:
    """Which limit the text breaks, if any."""
    for size, most, unit in (
        (len(text), _MAX_CHARACTERS, "characters"),
        (text.count("\n"), _MAX_LINES, "lines"),
    ):
        if size > most:
            return f"{size:,} {unit}, over the limit of {most:,}"
    tokens = count_tokens(text)
    return f"{tokens:,} tokens, over the cap of {cap:,}" if tokens > cap else None


def _item(line: Line) -> str:
    return f"- {escape.block(line.text)}\n"


def _choose(wanted: Sequence[Line], cap: int, frame: str) -> list[Line]:
    tokens, characters, lines = count_tokens(frame), len(frame), frame.count("\n")
    chosen: list[Line] = []
    opened = set()
    for line in wanted:
        if cap - tokens < 4:
            break
        text = _item(line) if line.section in opened else sections([line])
        size = tokens + count_tokens(text), characters + len(text), lines + text.count("\n")
        if size[0] <= cap and size[1] <= _MAX_CHARACTERS and size[2] <= _MAX_LINES:
            tokens, characters, lines = size
            chosen.append(line)
            opened.add(line.section)
    return chosen


def _with_footer(body: str, left_out: int, day: dt.date) -> str:
    rest = f"{counted(left_out, 'pattern')} left out" + (", in MEMORY.md" if left_out else "")
    tokens = 0
    while True:  # the count is part of what it counts, and settles once its own length does
        text = f"{body}\n_Updated {day}. {tokens} tokens. {rest}._\n"
        count = count_tokens(text)
        if count == tokens:
            return text
        tokens = count


def _date_in(summary: str) -> dt.date | None:
    found = _FOOTER.search(summary)
    try:
        return dt.date.fromisoformat(found[1]) if found else None
    except ValueError:
        return None
