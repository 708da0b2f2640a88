"""Locate the headings and bullets of MEMORY.md, whoever wrote them.

This goes by lines and indentation, not by CommonMark, under which a person's unindented
prose directly below a bullet would be part of that bullet.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from curator.text import fences
from curator.text.digest import digest
from curator.text.markup import CODE_SPAN, inline, mask_code, normal_form
from curator.text.regions import BOM, split_lines

STAMP = re.compile(r"<!-- curator:render ([0-9a-f]{12}) -->")
COUNT = re.compile(r"\(confirmed\s+\d+x\)")
ID = re.compile(r"<!--\s*(p-[0-9a-f]{12})\s*-->")
_ITEM = re.compile(r"([ \t]*)(?:[-*+]|\d{1,9}[.)])[ \t]+")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(.*)")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")
_STRUCK = re.compile(r"(?<!\\)~~(?=\S).+?(?<=[^\s\\])~~", re.DOTALL)
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})\s*$")


@lru_cache(maxsize=1 << 15)  # a run meets each line as read, as drawn and as read back
def _hashed(text: str) -> str:
    return digest(normal_form(text), 8)


@dataclass
class Part:
    """The first paragraph of a bullet, or one thing nested under it."""

    lines: list[str]

    @property
    def text(self) -> str:
        first, *rest = self.lines
        if marker := _ITEM.match(first):
            first = first[marker.end() :]
        return "\n".join(line.strip() for line in (first, *rest)).strip()

    @property
    def label(self) -> str:
        return self.text.partition(":")[0]

    @property
    def mark(self) -> str:
        """How the ledger names this line."""
        return f"{self.label}:{_hashed(self.text)}"


@dataclass
class Bullet:
    start: int
    end: int
    heading: str
    head: Part
    parts: list[Part] = field(default_factory=list)

    @property
    def id(self) -> str | None:
        found = ID.findall(CODE_SPAN.sub("", self.head.text))
        return str(found[-1]) if found else None

    @property
    def _typed(self) -> str:
        text = self.head.text.replace(f"<!-- {self.id} -->", "")
        counts = list(COUNT.finditer(text))
        return text[: counts[-1].start()] + text[counts[-1].end() :] if counts else text

    @property
    def _wording(self) -> str:
        text = self._typed
        if "~~" in text:
            masked = mask_code(text)
            for span in reversed(list(_STRUCK.finditer(masked))):
                text = text[: span.start()] + text[span.end() :]
        return text

    @property
    def struck(self) -> bool:
        """Whether all its words are struck through."""
        return self._wording != self._typed and not normal_form(self._wording)

    @property
    def statement(self) -> str:
        return "" if self.struck else inline(self._wording)

    @property
    def mark(self) -> str:
        return _hashed(self._wording)


@dataclass
class Outline:
    lines: list[str]
    bom: str = ""
    stamp: str | None = None
    bullets: list[Bullet] = field(default_factory=list)
    headings: list[tuple[int, int, str]] = field(default_factory=list)  # start, end, title
    prose: list[tuple[str, int, str]] = field(default_factory=list)  # heading, start, paragraph


def outline(text: str) -> Outline:
    found = Outline(split_lines(text.removeprefix(BOM)), BOM if text.startswith(BOM) else "")
    lines, heading, number = found.lines, "", 0
    while number < len(lines):
        line, end = lines[number], number + 1
        if stamp := STAMP.fullmatch(line.strip()):
            found.stamp = found.stamp or stamp[1]
        elif fence := fences.parse(line):
            # A fence that was left open must not hide the bullets below it.
            end = (fences.closing_index(lines, number, fence) or number) + 1
        elif item := _ITEM.match(line):
            bullet = _bullet(lines, number, len(item[1]), heading)
            found.bullets.append(bullet)
            end = bullet.end
        elif title := _title(lines, number):
            heading, end = title
            found.headings.append((number, end, heading))
        elif line.strip(" \t\r\n-*_=") and not line.startswith("<!--"):
            while end < len(lines) and _continues(lines, end):
                end += 1
            found.prose.append((heading, number, inline("".join(lines[number:end]))))
        number = end
    return found


def _continues(lines: list[str], number: int) -> bool:
    line = lines[number]
    starts = _ITEM.match(line) or fences.parse(line) or line.startswith("<!--")
    return bool(line.strip()) and not starts and not _title(lines, number)


def _title(lines: list[str], number: int) -> tuple[str, int] | None:
    if marked := _HEADING.match(lines[number]):
        return inline(_CLOSING_HASHES.sub("", marked[1].rstrip())), number + 1
    if lines[number].strip() and number + 1 < len(lines) and _UNDERLINE.match(lines[number + 1]):
        return inline(lines[number]), number + 2
    return None


def _bullet(lines: list[str], start: int, indent: int, heading: str) -> Bullet:
    bullet = Bullet(start, start + 1, heading, Part([lines[start]]))
    part, nested = bullet.head, None
    for number in range(start + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        depth = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        if depth <= indent or (_ITEM.match(line) and ID.search(line)):
            break
        blank = lines[bullet.end : number]
        head_is_whole = part is bullet.head and part.lines[-1].rstrip().endswith("-->")
        shallow = nested is not None and depth <= nested
        if _ITEM.match(line) or blank or head_is_whole or shallow:
            nested = depth if _ITEM.match(line) else None
            part = Part([])
            bullet.parts += [Part([gap]) for gap in blank] + [part]
        part.lines.append(line)
        bullet.end = number + 1
    return bullet
