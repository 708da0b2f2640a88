"""Take a journal apart into entries and the text around them, by its headings."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from curator.model import ParsedEntry
from curator.text.fences import in_code

_HEADING = re.compile(r"\ufeff? {0,3}(#{1,6})[ \t]+(.*)")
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


def frame(parts: Sequence[Part]) -> set[Part]:
    """What belongs to the journal and to none of its entries: header, instructions and footer."""
    kept = set()
    for part in parts:
        if part.entry or part.section.is_record:
            break
        kept.add(part)
    # The heading over the first entries is theirs, unless it is the journal's title.
    first = next((part.section for part in parts if part.entry), None)
    if first and first.level > 1 and first.parts[0].start > 0:
        kept -= set(first.parts)
    for part in (part for part in parts if part.section.is_instructions):
        kept |= with_surroundings([part])
    if parts and not parts[-1].entry and parts[-1].section.level <= 1:
        kept.add(parts[-1])
    return kept


def with_surroundings(parts: Collection[Part]) -> set[Part]:
    """With the headings and labels that give each its meaning, and what closes its section."""
    kept = set(parts)
    for part in parts:
        own = part.section.parts
        openings = (section.parts[0] for section in part.section.with_parents() if section.parts)
        beside = (own[max(own.index(part) - 1, 0)], own[-1])
        kept.update(other for other in (*openings, *beside) if not other.entry)
    return kept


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
