"""Merge two branches' versions of a file by its entries, bullets and paragraphs.

A merge by lines would tear these apart, and could not tell curator's changes from a person's.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from curator.journal import read_screened
from curator.memory import edits
from curator.memory.ledger_state import LedgerState
from curator.memory.memory_file import NOTES
from curator.memory.outline import STAMP, Bullet, Outline, Part, outline
from curator.store import archive
from curator.store.records import Decision, Reject
from curator.text.regions import BOM, line_end, split_lines

_STAMP_KEY = "<stamp>"


class Merged(NamedTuple):
    text: str
    has_conflict: bool  # people rewrote the same text in two ways, and it is marked as git would


class _Block(NamedTuple):
    key: str  # the same in each version that has the block
    gap: str  # the blank lines above it
    text: str

    @property
    def is_heading(self) -> bool:
        return self.text.startswith("#")

    @property
    def is_item(self) -> bool:
        return self.text.startswith(("- ", "* ", "+ "))


_Span = tuple[int, int, str]  # start, end, and a key unless the text is its own
_Conflict = tuple[list[_Block], list[_Block]]  # ours and theirs, in the place of one block


def merge_entries(
    path: str, versions: Sequence[str], is_archived: Callable[[str], bool], keep_both: bool
) -> Merged:
    """An inbox or a journal. `versions` are the base, ours and theirs."""
    found, archived = [], set()
    for text in versions:
        data = text.encode()
        entries = read_screened(data, path).reading.entries
        starts, at, characters = [], 0, 0
        for written in entries:  # from bytes to characters
            characters += len(data[at : written.start].decode())
            starts.append(characters)
            at = written.start
        spans = [(at, at + len(w.text), "") for at, w in zip(starts, entries, strict=True)]
        found.append(_blocks(text, spans))
        archived |= {block.key for block in found[-1] if is_archived(block.text)}
    base, ours, theirs = found
    conflicts = [] if keep_both else _conflicts(found, lambda block: block.key not in archived)
    return _merged(versions[1], base, ours, theirs, conflicts)


def merge_records(path: str, versions: Sequence[str]) -> str:
    """An archive file. Both branches may have filed the same entry, on different days."""

    def spans(text: str) -> Iterator[_Span]:
        for filed in archive.parse(path, text.encode()):
            key = f"{filed.item.id} {archive.fingerprint(filed.item.text)}"
            yield filed.start, filed.end, key

    base, ours, theirs = (_blocks(text, spans(text)) for text in versions)
    return _merged(versions[1], base, ours, theirs, []).text


def unrecorded_edits(versions: Sequence[str], state: LedgerState) -> list[Decision]:
    """What people did to MEMORY.md on either branch since its last run.

    The merged file has one stamp, under which the other branch's edits could not be told.
    """
    base, ours, theirs = map(outline, versions)

    def decisions(written: Outline, others: Iterable[Outline]) -> list[Decision]:
        alone = copy(state)
        alone.renders = copy(state.renders)
        apart = {other.stamp for other in others}
        alone.renders.latest = [stamp for stamp in state.renders.latest if stamp not in apart]
        owners = edits.owners(written, alone, ())
        return list(edits.decisions_in(written, alone, owners)) if owners else []

    inherited = decisions(base, (ours, theirs))
    found = [*decisions(theirs, [ours]), *decisions(ours, [theirs])]
    if not state.renders.knows(theirs.stamp or ""):  # a commit that is picked without its run
        deleted = sorted(edits.deleted_between(base, theirs, state))
        found += (Reject(state.resolve(id_), review=True) for id_ in deleted)
    return [r for n, r in enumerate(found) if r not in inherited and r not in found[:n]]


def merge_memory(versions: Sequence[str], state: LedgerState, keep_both: bool) -> Merged:
    """Our MEMORY.md under our stamp, with their new bullets and all that people wrote in theirs.

    No bullet of ours is taken out. Whether it stays is for the ledger to say, at the next render.
    """
    outlines = [outline(text) for text in versions]
    base, ours, theirs = (_memory_blocks(each, state) for each in outlines)
    was, mine, other = (_own_bullets(each, state) for each in outlines)
    end, texts, moved, has_conflict = line_end(versions[1]), {}, set(), False
    for id_, bullet in other.items():
        old = was.get(id_)
        if id_ in mine:
            texts[id_], is_marked = _bullet(old, mine[id_], bullet, state, keep_both, end)
            has_conflict |= is_marked
            if old and mine[id_].heading == old.heading != bullet.heading:
                moved.add(id_)
        elif old and (remarks := _new_remarks(bullet, [old], state)):
            texts[id_] = NOTES + end + _text(remarks, end)
            moved.add(id_)
    kept = {_STAMP_KEY, *mine} - {block.key for block in theirs}
    base = [block for block in base if block.key not in moved | kept]
    ours = [b._replace(text=texts.get(b.key, b.text)) for b in ours if b.key not in moved]
    theirs = [b._replace(text=texts.get(b.key, b.text)) for b in theirs]
    generated = {_STAMP_KEY, *was, *mine, *other}

    def is_typed(block: _Block) -> bool:
        return block.key not in generated and not block.is_heading

    conflicts = [] if keep_both else _conflicts([base, ours, theirs], is_typed)
    merged = _merged(versions[1], base, ours, theirs, conflicts, is_outline=True)
    return Merged(merged.text, has_conflict or merged.has_conflict)


def _own_bullets(written: Outline, state: LedgerState) -> dict[str, Bullet]:
    owners = edits.owners(written, state, ())
    named = ((owners.get(b.start) or b.id, b) for b in reversed(written.bullets))
    return {id_: bullet for id_, bullet in named if id_ and (bullet.start in owners or not owners)}


def _memory_blocks(written: Outline, state: LedgerState) -> list[_Block]:
    ids = {bullet.start: id_ for id_, bullet in _own_bullets(written, state).items()}
    rows = [(bullet.start, bullet.end, ids.get(bullet.start, "")) for bullet in written.bullets]
    rows += ((start, end, "") for start, end, _ in written.headings)
    lines = enumerate(written.lines)
    rows += ((n, n + 1, _STAMP_KEY) for n, line in lines if STAMP.fullmatch(line.rstrip()))
    offsets = [0]
    for line in written.lines:
        offsets.append(offsets[-1] + len(line))
    spans = [(offsets[start], offsets[end], key) for start, end, key in sorted(rows)]
    return _blocks("".join(written.lines), spans)


def _bullet(
    old: Bullet | None, ours: Bullet, theirs: Bullet, state: LedgerState, keep_both: bool, end: str
) -> tuple[str, bool]:
    """Ours, with their wording and remarks; and whether both were reworded."""
    known = {*state.renders.statements.get(ours.id or theirs.id or "", ()), old and old.mark}
    head, parts = _text([ours.head], end), ours.parts
    if old:
        marks = {part.mark for part in theirs.parts}
        deleted = {part.mark for part in _new_remarks(old, [], state)} - marks
        parts = [part for part in parts if part.mark not in deleted]
    below = _text([*parts, *_new_remarks(theirs, filter(None, (old, ours)), state)], end)
    if theirs.mark in known or theirs.mark == ours.mark:
        return head + below, False
    if ours.mark in known:
        return _text([theirs.head], end) + below, False
    if keep_both:
        return f"{head}{below}  - Also worded as: {theirs.statement}{end}", False
    return _marked(head, _text([theirs.head], end), end) + below, True


def _new_remarks(bullet: Bullet, others: Iterable[Bullet], state: LedgerState) -> list[Part]:
    known = {part.mark for other in others for part in other.parts}
    known |= state.renders.lines.get(bullet.id or "", set())
    return [part for part in bullet.parts if part.text and part.mark not in known]


def _text(parts: Iterable[Part], end: str) -> str:
    return "".join(_ended(line, end) for part in parts for line in part.lines)


def _ended(text: str, end: str) -> str:
    return text if text.endswith("\n") or not text else text + end


def _marked(ours: str, theirs: str, end: str) -> str:
    return (
        f"<<<<<<< ours{end}{_ended(ours, end)}======={end}{_ended(theirs, end)}>>>>>>> theirs{end}"
    )


def _blocks(text: str, spans: Iterable[_Span]) -> list[_Block]:
    """The spans, and the paragraphs between them."""
    pieces, at = [], len(BOM) if text.startswith(BOM) else 0
    for start, stop, key in [*spans, (len(text), len(text), "")]:
        pieces += [(piece, "") for piece in re.split(r"(?<=\n)(?=[ \t]*\r?\n)", text[at:start])]
        pieces.append((text[max(at, start) : stop], key))
        at = max(at, stop)
    blocks, gap, seen = [], "", Counter[str]()
    for piece, given in pieces:
        lines = split_lines(piece)
        filled = [number for number, line in enumerate(lines) if line.strip()]
        if not filled:
            gap += piece
            continue
        first, last = filled[0], filled[-1] + 1
        body = "".join(lines[first:last])
        key = given or " ".join(body.split())
        numbered = f"{key}\n{seen[key]}" if seen[key] else key
        blocks.append(_Block(numbered, gap + "".join(lines[:first]), body))
        seen[key] += 1
        gap = "".join(lines[last:])
    return blocks


def _conflicts(
    versions: Sequence[list[_Block]], is_typed: Callable[[_Block], bool]
) -> list[_Conflict]:
    """What each side put in the place of one and the same block, where the two differ."""
    base, ours, theirs = ([block for block in each if is_typed(block)] for each in versions)
    before, mine, other = ([block.key for block in each] for each in (base, ours, theirs))
    shared = {*before} | ({*mine} & {*other})

    def rewritten(blocks: list[_Block], keys: list[str]) -> list[tuple[set[str], list[_Block]]]:
        steps = SequenceMatcher(None, before, keys, autojunk=False).get_opcodes()
        return [
            ({*before[i:j]} - {*keys}, [b for b in blocks[k:m] if b.key not in shared])
            for step, i, j, k, m in steps
            if step == "replace"
        ]

    their_changes = rewritten(theirs, other)
    return [
        (our_new, their_new)
        for our_old, our_new in rewritten(ours, mine)
        for their_old, their_new in their_changes
        if our_old & their_old and our_new and their_new
    ]


def _merged(
    our_text: str,
    base: list[_Block],
    ours: list[_Block],
    theirs: list[_Block],
    conflicts: Sequence[_Conflict],
    is_outline: bool = False,
) -> Merged:
    """Ours, without what they took out and with what they added."""
    end = line_end(our_text)
    before, other = ({block.key for block in each} for each in (base, theirs))
    gone = before - other
    # A bullet that lost its heading would pass for one that a person moved.
    blocks = [b for b in ours if b.key not in gone or (is_outline and b.is_heading)]
    for our_new, their_new in conflicts:
        texts = (
            "".join(b.gap + b.text for b in new).lstrip("\r\n") for new in (our_new, their_new)
        )
        before |= {block.key for block in their_new}
        first = next((n for n, block in enumerate(blocks) if block in our_new), len(blocks))
        blocks = [block for block in blocks if block not in our_new]
        blocks.insert(first, our_new[0]._replace(text=_marked(next(texts), next(texts), end)))
    blocks = _with_added(blocks, theirs, before)
    blocks = [
        block
        for block, following in pairwise([*blocks, _Block("", "", "#")])
        if block.key not in gone or not following.is_heading
    ]
    return Merged(_joined(blocks, (ours, theirs), our_text), bool(conflicts))


def _joined(blocks: list[_Block], versions: Iterable[list[_Block]], our_text: str) -> str:
    """Blocks that no version has side by side get a blank line between them, except in a list."""
    end = line_end(our_text)
    neighbours = {(a.key, b.key) for each in versions for a, b in pairwise(each)}
    pieces = [BOM * our_text.startswith(BOM), *(b.gap + b.text for b in blocks[:1])]
    for above, block in pairwise(blocks):
        is_close = (above.key, block.key) in neighbours or (above.is_item and block.is_item)
        pieces[-1] = _ended(pieces[-1], end)
        pieces.append((block.gap or ("" if is_close else end)) + block.text)
    return "".join(pieces)


def _with_added(blocks: list[_Block], theirs: list[_Block], known: set[str]) -> list[_Block]:
    """Each new block goes below the one that it follows in theirs."""
    blocks, keys, at = list(blocks), [block.key for block in blocks], 0
    present = set(keys)
    for block in theirs:
        if block.key in present:
            at = keys.index(block.key) + 1
        elif block.key not in known:
            while block.is_heading and at < len(blocks) and not blocks[at].is_heading:
                at += 1  # or it would claim the rest of our section
            blocks.insert(at, block)
            keys.insert(at, block.key)
            at += 1
    return blocks
