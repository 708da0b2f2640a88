"""Set aside what was put into an agent's context, and then copied into a file.

That is curator's notes and summary, and injected blocks. They are taken out of the blocks after
the file is parsed, so the entries around them keep their extents, and with those their ids.
"""

import re
from collections.abc import Iterator, Sequence

from curator.journal.lines import Block
from curator.text import fences
from curator.text.lazy import regex
from curator.text.markers import INJECTED_TAGS
from curator.text.markup import mask_code

TAG = regex(rf"<(/?)({INJECTED_TAGS})(?: [^<>\n]{{0,200}})?\\?>", re.I)

_QUOTING = " \t>"
_BULLET = regex(r"(?:[-*+•]|\d+[.)]) ")
_LONGEST_MENTION = 3  # words between two tags, as in "between <skill> and </skill>"
_MOST_LINES = 1_000  # of a summary
_SUMMARY_TITLE = regex(r"(?:[-*+] )?#+ memory summary", re.I)
_SUMMARY_SECTION = regex(
    r"#+ (?:(?:new )?standing rules|patterns|key decisions \(.*|active projects|tech stack"
    r"|from the journals.*)",
    re.I,
)
_FOOTER = regex(r"[_*]Updated\b|Updated \d{4}-\d\d-\d\d\. \d")
_LINE_HASHES = regex(r"<!--\s*curator:\s*lines\b.*-->")  # below a summary's title
_REGION = regex(r"<!--\s*curator:\s*(begin|end)")
# What hooks say around their notes, with any label that a log put before it.
_OWN_LINE = regex(
    r"^(?:[^\n]{0,80}: )?[^\w\n]{0,9}(?:"
    + "|".join(
        sentence.replace(" ", r"\s+")
        for sentence in (
            "Notes from earlier work here that may apply",
            r"This command was not run\. A person here confirmed a lesson about it",
            "If the lesson does not apply, running the same command again is allowed",
            "When you learn something that a later session should know, record it: `[^`]*`",
            "If the user has just corrected you or set a rule, [^`]{0,80}`[^`]*`",
        )
    )
    + r")[^\w\n]*(?:$|(?<=- ))",
    re.M,
)
# How a note ends: its sessions, its source and the reason that it came.
_NOTE_END = regex(
    r"\(\d+\s+sessions?;\s+[^;]{1,120}?(?:\.\w+|:\d+|…);\s.*?(?:\)[^\w\n]*$|\Z)", re.M | re.S
)


def set_aside(blocks: list[Block], texts: list[str]) -> None:
    """Take the copied text out of each block. One with nothing else becomes an "echo"."""
    lines = [text.lstrip(_QUOTING) for text in texts]
    copied = {*_tagged(lines), *_summaries(lines)}
    for block in blocks:
        _clean(block, copied)


def summary_end(texts: Sequence[str], start: int) -> int | None:
    """The end of the copy of a summary that starts on this line, if one does."""
    first = texts[start].lstrip(_QUOTING)
    has_title = bool(_SUMMARY_TITLE.fullmatch(first))
    if not has_title and first.lstrip("#").lower() != " new standing rules":
        return None
    lines = [text.lstrip(_QUOTING) for text in texts[start : start + _MOST_LINES]]
    for number, line in enumerate(lines[1:] if has_title else (), 1):
        if _SUMMARY_TITLE.fullmatch(line):
            break
        if _FOOTER.match(line):
            last = number
            while lines[last][-1] not in "_*." and any(lines[last + 1 : last + 2]):
                last += 1
            return start + last + 1
    end = _sections_end(lines, has_title)
    return start + end if end else None


def _sections_end(lines: list[str], has_title: bool) -> int:
    """With no footer, a summary is its own headings, each with one unbroken list."""
    end, awaits_list = 0, False
    for number, line in enumerate(lines[has_title:], has_title):
        if _SUMMARY_SECTION.fullmatch(line):
            awaits_list = True
        elif _BULLET.match(line) and (awaits_list or end == number):
            end, awaits_list = number + 1, False
        elif line and end == number and line[0] != "#":  # a wrapped bullet
            end += 1
        elif line and not _LINE_HASHES.fullmatch(line):
            break
    return end


def _summaries(lines: list[str]) -> Iterator[int]:
    begin = None
    for number, line in enumerate(lines):
        if "# " in line and (end := summary_end(lines, number)):
            yield from range(number, end)
        elif mark := _REGION.match(line):
            if mark[1] == "end" and begin is not None:
                yield from range(begin, number + 1)
            begin = number if mark[1] == "begin" else None


def _tagged(lines: list[str]) -> Iterator[int]:
    """The lines of blocks whose tags stand at the edges of lines, as a mention's seldom do."""
    if not any(TAG.search(line) for line in lines if "<" in line):
        return
    opened: dict[str, tuple[int, bool]] = {}  # its first line, and whether it has that to itself
    for number, (line, is_code) in enumerate(zip(lines, fences.in_code(lines), strict=True)):
        for tag in TAG.finditer(mask_code(line)):
            name, before = tag[2].lower(), line[: tag.start()].rstrip("\\")
            starts = not before or bool(_BULLET.fullmatch(before))
            ends = tag.end() == len(line)
            if tag[1]:
                if name in opened and (ends or not before):
                    yield from range(opened.pop(name)[0], number + ends)
            elif not is_code and (starts or (ends and before.endswith((": ", ". ")))):
                if name in opened:
                    yield from _unclosed(lines, *opened[name])
                opened[name] = (number + (not starts), starts and ends)
    for start, is_alone in opened.values():
        yield from _unclosed(lines, start, is_alone)


def _unclosed(lines: list[str], start: int, is_alone: bool) -> range:
    """A block that was cut off runs to the end of its paragraph."""
    end = start + is_alone
    while is_alone and end < len(lines) and lines[end] and not _BULLET.match(lines[end]):
        end += 1
    return range(start, end)


def _clean(block: Block, copied: set[int]) -> None:
    span = range(block.start, block.end)
    if block.kind in ("own", "marker"):
        return
    if block.start in copied and copied.issuperset(span):
        is_echo = True
    elif block.kind in ("item", "quote") and block.children:
        for child in block.children:
            _clean(child, copied)
        block.children = [child for child in block.children if child.kind != "echo"]
        is_echo = not block.children
    elif block.kind in ("paragraph", "heading", "code") and block.text:
        lines = enumerate(block.text.split("\n"), block.start + (block.kind == "code"))
        kept = "\n".join(line for number, line in lines if number not in copied)
        block.text = _without_notes(kept if block.kind == "code" else _without_tagged(kept))
        is_echo = not block.text
    else:
        return
    if is_echo:
        block.kind, block.text, block.level, block.children = "echo", "", 0, []


def _without_tagged(text: str) -> str:
    """Without the blocks that open and close in the middle of a paragraph."""
    if "<" not in text:
        return text
    opened: dict[str, re.Match[str]] = {}
    kept, done = [], 0
    for tag in TAG.finditer(mask_code(text)):
        if not tag[1]:
            opened[tag[2]] = tag
        elif (opening := opened.pop(tag[2], None)) and (
            len(text[opening.end() : tag.start()].split()) > _LONGEST_MENTION
        ):
            kept.append(text[done : opening.start()])
            done = tag.end()
    return "".join([*kept, text[done:]]).strip()


def _without_notes(text: str) -> str:
    stretches = _OWN_LINE.split(text) if "appl" in text or " it" in text else [text]
    if len(stretches) == 1 and not _NOTE_END.search(text):
        return text
    kept = []
    for stretch in stretches:
        *notes, rest = _NOTE_END.split(stretch)
        # A note starts at its bullet, if the parser has not taken that off.
        kept += [re.sub(r"\n[ \t>]*[-*+] ", "\0", note).rpartition("\0")[0] for note in notes]
        kept.append(rest)
    return "\n".join(filter(None, map(str.strip, kept)))
