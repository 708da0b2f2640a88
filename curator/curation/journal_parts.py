"""Take a journal apart into entries and the text around them, by its headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from curator.model import ParsedEntry
from curator.text.advice import is_advice
from curator.text.fences import in_code

_HEADING = re.compile(r"\ufeff? {0,3}(#{1,6})[ \t]+(.*)")
_OPEN_TASK = re.compile(r"(?m)^[\ufeff \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)+\[ ?\](?!\()")
# A command or a path, alone or with a label or a description, as in a list of them.
_LISTED = re.compile(r"(?:[^`:]{1,30}: )?`[^`]+`\.?|`[^`]+`(?::| [-–—#(]).*")
# Titles of sections that tell how the journal is kept.
_INSTRUCTIONS = re.compile(
    r"(?i)\W*(?:(?:entry |file )?(?:format|template)s?|how to (?:use|add|write|update|maintain)\b.*"
    r"|(?:adding|writing) (?:\w+ )*(?:entr|lesson|learning|note)\w*|about(?: this \w+)?|legend"
    r"|instructions|usage|(?:status|field) definitions|(?:curation|maintenance) rules)\W*"
)


@dataclass(eq=False)
class Section:
    level: int
    title: str
    parent: "Section | None"
    parts: list["Part"] = field(default_factory=list)

    def with_parents(self) -> Iterator["Section"]:
        yield self
        if self.parent:
            yield from self.parent.with_parents()

    @property
    def is_record(self) -> bool:
        """Whether it is, or is in, the record of one day, story or iteration."""
        return any(s.level > 1 and re.search(r"\d", s.title) for s in self.with_parents())

    @property
    def is_instructions(self) -> bool:
        titles = (section.title for section in self.with_parents())
        return not self.is_record and any(map(_INSTRUCTIONS.fullmatch, titles))


@dataclass(frozen=True, eq=False)
class Part:
    """An entry, or a stretch of other text within one section."""

    start: int
    end: int
    section: Section
    entry: ParsedEntry | None


def parts_of(content: bytes, entries: Sequence[ParsedEntry], skip: range) -> list[Part]:
    """In order. Together they are the whole file, but for the bytes in `skip`."""
    starts = {entry.start: entry for entry in entries}
    edges = {0, len(content), skip.start, skip.stop, *starts, *(entry.end for entry in entries)}
    headings = dict(_headings(content))
    parts: list[Part] = []
    section, position = Section(0, "", None), 0
    cuts = sorted(edges | headings.keys())
    for start, end in pairwise(cuts):
        if start < position or start in skip:
            continue
        entry = starts.get(start)
        if start in headings:
            level, title = headings[start]
            parent = next(each for each in section.with_parents() if each.level < level)
            section = Section(level, title, parent)
        position = entry.end if entry else end
        parts.append(Part(start, position, section, entry))
        section.parts.append(parts[-1])
    return parts


def is_lesson(part: Part) -> bool:
    """Whether it is an entry, and not also open work, reference or the journal's instructions."""
    entry = part.entry
    if not entry or part.section.is_instructions or _OPEN_TASK.search(entry.context + entry.text):
        return False
    is_listed = "\n" not in entry.text.strip() and _LISTED.fullmatch(entry.statement)
    return not is_listed or is_advice(entry.statement)


def _headings(content: bytes) -> Iterator[tuple[int, tuple[int, str]]]:
    """Each one's offset, with its level and title."""
    raw = content.splitlines(keepends=True)
    lines = [line.decode() for line in raw]
    offset = 0
    for data, line, is_code in zip(raw, lines, in_code(lines), strict=True):
        found = None if is_code else _HEADING.match(line)
        if found:
            yield offset, (len(found[1]), found[2].strip())
        offset += len(data)
