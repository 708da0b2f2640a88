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
    choice = Choice(fixed)
    least = size(choice) or 0
    if least > budget:  # out of reach, which is no reason to leave the journal without lessons
        budget = least + budget // 2

    def limit(share: float) -> float:
        used = size(choice) or 0
        return used + share * (budget - used)

    def keeping(part: Part) -> Choice:
        return choice._replace(kept=choice.kept | {part})

    def fits(trial: Choice, most: float) -> bool:
        tokens = size(trial)
        return tokens is not None and tokens <= most

    rules = [part for part, entry in entries.items() if _is_rule(entry)]
    most, misfits = limit(_RULES_SHARE), 0
    for part in sorted(rules, key=lambda part: not entries[part].written.fields.pinned):
        if fits(keeping(part), most):
            choice = keeping(part)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break

    most, first = limit(_NEWEST_SHARE), limit(_LONE_NEWEST_SHARE)
    others = {
        p: entry for p, entry in entries.items() if not _is_rule(entry) and p not in choice.kept
    }
    for number, part in enumerate(_newest_first(others)):
        if not fits(keeping(part), most if number else first):
            break
        choice = keeping(part)

    shown = {patterns[e.id].id for p, e in entries.items() if p in choice.kept and e.id in patterns}
    said = [entry.written.text for p, entry in entries.items() if p in choice.kept]
    misfits = 0
    for pattern in best_first({p.id: p for p in patterns.values() if p.id not in shown}.values()):
        if repeats(pattern.statement, said):
            continue
        trial = choice._replace(lines=(*choice.lines, pattern))
        if fits(trial, budget):
            choice = trial
            said.append(pattern.statement)
        else:
            misfits += 1
            if misfits == _MOST_MISFITS:
                break
    return choice


def _is_rule(entry: Entry) -> bool:
    return entry.written.rollup or entry.written.fields.pinned


def _newest_first(entries: Mapping[Part, Entry]) -> list[Part]:
    """Within a day, by position: some journals grow at the top, and most at the bottom."""
    days = [entry.day.toordinal() for entry in entries.values()]
    half = len(days) // 2
    direction = -1 if sum(days[:half]) > sum(days[len(days) - half :]) else 1
    return sorted(entries, key=lambda p: (entries[p].day, direction * p.start), reverse=True)
