"""Take a journal apart, and choose what it keeps within a token budget."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from curator.memory.grades import best_first, repeats
from curator.model import Entry, ParsedEntry, Pattern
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
# Shares of the room that is left at each step, so that no kind starves the next.
_RULES_SHARE = 0.75
_NEWEST_SHARE = 0.4
_LONE_NEWEST_SHARE = 0.7  # the newest entry shows the journal's tool what its format is
_MOST_MISFITS = 10  # after which the room is taken to be full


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


class Choice(NamedTuple):
    kept: frozenset[Part]
    lines: tuple[Pattern, ...] = ()  # the lessons that get a line in the region


def choose(
    fixed: frozenset[Part],
    entries: Mapping[Part, Entry],
    patterns: Mapping[str, Pattern],
    budget: int,
    size: Callable[[Choice], int | None],
) -> Choice:
    """`patterns` are those that may be shown, by the id of each entry that this journal has had.

    `fixed` stays in any case.
    `size` gives the tokens of a result, or None if a kept entry would read differently in it.
    """
    least = size(Choice(fixed)) or 0
    if least > budget:  # out of reach, which is no reason to leave the journal without lessons
        budget = least + budget // 2
    room = _Room(Choice(fixed), budget, size)
    _keep_rules(room, entries)
    _keep_newest(room, entries)
    _add_lines(room, entries, patterns)
    return room.choice


@dataclass
class _Room:
    """A choice that grows within its budget."""

    choice: Choice
    budget: int
    size: Callable[[Choice], int | None]

    def limit(self, share: float) -> float:
        used = self.size(self.choice) or 0
        return used + share * (self.budget - used)

    def keep(self, part: Part, most: float) -> bool:
        return self._take(self.choice._replace(kept=self.choice.kept | {part}), most)

    def add_line(self, pattern: Pattern) -> bool:
        return self._take(self.choice._replace(lines=(*self.choice.lines, pattern)), self.budget)

    def _take(self, trial: Choice, most: float) -> bool:
        """Whether it fits, and so is now the choice."""
        tokens = self.size(trial)
        if tokens is None or tokens > most:
            return False
        self.choice = trial
        return True


def _keep_rules(room: _Room, entries: Mapping[Part, Entry]) -> None:
    rules = [part for part, entry in entries.items() if _is_rule(entry)]
    most, misfits = room.limit(_RULES_SHARE), 0
    for part in sorted(rules, key=lambda part: not entries[part].written.fields.pinned):
        misfits += not room.keep(part, most)
        if misfits == _MOST_MISFITS:
            break


def _keep_newest(room: _Room, entries: Mapping[Part, Entry]) -> None:
    most, first = room.limit(_NEWEST_SHARE), room.limit(_LONE_NEWEST_SHARE)
    others = {p: e for p, e in entries.items() if not _is_rule(e) and p not in room.choice.kept}
    for number, part in enumerate(_newest_first(others)):
        if not room.keep(part, most if number else first):
            break


def _add_lines(room: _Room, entries: Mapping[Part, Entry], patterns: Mapping[str, Pattern]) -> None:
    """For the best lessons that the kept entries do not give."""
    kept = [entry for part, entry in entries.items() if part in room.choice.kept]
    shown = {patterns[entry.id].id for entry in kept if entry.id in patterns}
    said, misfits = [entry.written.text for entry in kept], 0
    for pattern in best_first({p.id: p for p in patterns.values() if p.id not in shown}.values()):
        if repeats(pattern.statement, said):
            continue
        if room.add_line(pattern):
            said.append(pattern.statement)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break


def _is_rule(entry: Entry) -> bool:
    return entry.written.rollup or entry.written.fields.pinned


def _newest_first(entries: Mapping[Part, Entry]) -> list[Part]:
    """Within a day, by position: some journals grow at the top, and most at the bottom."""
    days = [entry.day.toordinal() for entry in entries.values()]
    half = len(days) // 2
    direction = -1 if sum(days[:half]) > sum(days[len(days) - half :]) else 1
    return sorted(entries, key=lambda p: (entries[p].day, direction * p.start), reverse=True)
