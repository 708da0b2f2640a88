"""Find a person's edits of a listing: the lines that curator generated in a file, a lesson each.

As with MEMORY.md, the text is compared with the version that its stamp names.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

from curator.memory.memory_file import OPENING
from curator.memory.outline import Bullet, Outline, outline
from curator.memory.summary_file import STAMP, without_footer
from curator.text import fences
from curator.text.markup import normal_form
from curator.text.regions import gap_after, line_end

_HEADING = "Written by hand"
_ALIKE = 0.6  # of their words, for a line that was reworded and moved
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


@dataclass
class Listing:
    """One version of a summary or a region."""

    stamp: str | None
    bullets: list[Bullet]
    other: list[str]  # blocks of text that curator's frame does not account for
    in_conflict: bool

    @property
    def marks(self) -> set[str]:
        nested = (part for bullet in self.bullets for part in bullet.parts)
        indented = (b for part in nested for b in outline("".join(part.lines)).bullets)
        return {bullet.mark for bullet in (*self.bullets, *indented)}


def read_listing(text: str, frame: str) -> Listing:
    """`frame` is all that curator may have written around the lines."""
    stamp, in_conflict = STAMP.search(text), "\n<<<<<<< " in f"\n{text}"
    lines = without_footer(STAMP.sub("", text.replace("\r\n", "\n"))).split("\n")
    if in_conflict:
        lines = ["" if line.startswith(_CONFLICT_MARKS) else line for line in lines]
    found = outline("\n".join(lines) + "\n")
    listed = {number for bullet in found.bullets for number in range(bullet.start, bullet.end)}
    ours, in_code = f" {normal_form(frame)} ", list(fences.in_code(found.lines))

    def is_theirs(number: int) -> bool:
        words = normal_form(found.lines[number])
        is_new = bool(words) and f" {words} " not in ours
        is_table = found.lines[number].startswith("|")
        return number not in listed and (in_code[number] or is_table or is_new)

    runs = groupby(range(len(found.lines)), is_theirs)
    other = ["".join(found.lines[n] for n in run) for theirs, run in runs if theirs]
    bullets = [bullet for bullet in found.bullets if normal_form(bullet.statement)]
    return Listing(stamp[1] if stamp else None, bullets, other, in_conflict)


@dataclass
class Edits:
    deleted: list[str] = field(default_factory=list)  # marks
    reworded: dict[str, Bullet] = field(default_factory=dict)  # by the old line's mark
    added: list[Bullet] = field(default_factory=list)
    displaced: set[str] = field(default_factory=set)  # marks in whose place other lines stand


def compare(now: Listing, base: Mapping[str, str], generated: Collection[str]) -> Edits:
    """`base` has the words of each line that was written, by its mark and in order.

    Lines in `generated` are curator's too, as those that a merge brought are.
    """
    present = now.marks
    edits = Edits([mark for mark in base if mark not in present])
    old, new = list(base), [bullet.mark for bullet in now.bullets]
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    replaced = {n: old[i:j] for _, i, j, start, stop in changes for n in range(start, stop)}
    fresh = [n for n, mark in enumerate(new) if mark not in base and mark not in generated]
    pairs = [
        (_similarity(base[mark], now.bullets[n].statement, mark in replaced[n]), mark, n)
        for mark in edits.deleted
        for n in fresh
    ]
    for similarity, mark, n in sorted(pairs, reverse=True):
        if similarity and mark in edits.deleted and n in fresh:
            edits.reworded[mark] = now.bullets[n]
            edits.deleted.remove(mark)
            fresh.remove(n)
    edits.displaced = {mark for n in fresh for mark in replaced[n]}
    edits.added = [now.bullets[n] for n in fresh]
    if len(base) > 1 and len(edits.deleted) == len(base):  # emptied, which decides nothing
        edits.deleted = []
    return edits


def _similarity(old: str, new: str, in_its_place: bool) -> float:
    """Zero for another rule. In the old line's place, one shared word of substance is enough."""
    before, after = (normal_form(text).casefold().split() for text in (old, new))
    ratio = SequenceMatcher(None, before, after, autojunk=False).ratio()
    shares = any(len(word) > 4 for word in {*before} & {*after})
    return ratio if ratio >= _ALIKE or (in_its_place and shares) else 0


def as_rule(block: str) -> str:
    """A paragraph becomes a bullet, so that agents go on getting it. Other text stays as it is."""
    if block.lstrip().startswith(("#", "|", "<", "```", "~~~")):
        return block
    return "- " + "\n  ".join(line.strip() for line in block.strip().split("\n")) + "\n"


def typed(bullet: Bullet) -> str:
    """The bullet with all below it, as a bullet of the top level."""
    below = (line for part in bullet.parts for line in part.lines)
    return "- " + bullet.head.text.replace("\n", "\n  ") + "\n" + "".join(below)


def amended(written: Outline, changed: Mapping[int, str], added: Sequence[str]) -> str:
    """MEMORY.md with lines replaced, by their number, and with further blocks of text."""
    end = line_end("".join(written.lines))
    lines = [
        changed[n].replace("\n", end) if n in changed else line
        for n, line in enumerate(written.lines)
    ]
    if not added:
        return written.bom + "".join(lines)
    starts = [start for start, _, _ in written.headings]
    section = next((start for start, _, title in written.headings if title == _HEADING), None)
    stop = next((s for s in starts if section is not None and s > section), len(lines))
    before, after = "".join(lines[:stop]).rstrip() or OPENING.rstrip(), "".join(lines[stop:])
    blocks = [f"## {_HEADING}\n", *added] if section is None else added
    text = before + end
    for block in blocks:
        in_list = block.startswith("- ") and text.splitlines()[-1].startswith(("- ", "  "))
        text += ("" if in_list else gap_after(text)) + block.replace("\n", end)
    return written.bom + text + (end + after if after else "")


def lines_of(written: Outline, statement: str) -> Iterator[range]:
    """Where a person wrote this in MEMORY.md: a bullet with all below it, or a paragraph."""
    words = normal_form(statement)
    for bullet in written.bullets:
        if not bullet.id and normal_form(bullet.statement) == words:
            yield range(bullet.start, bullet.end)
    for _, start, paragraph in written.prose:
        if normal_form(paragraph) == words:
            ends = range(start + 1, len(written.lines) + 1)
            whole = (n for n in ends if normal_form("".join(written.lines[start:n])) == words)
            yield range(start, next(whole, start))
