"""Bytes to entries: one reader, built on document structure and a table of names.

`lines` and `blocks` find the structure, `walk` decides which blocks make an entry, and `collector`
builds it. A long file is read in segments, so that each can be cached.
"""

import codecs
import zlib
from dataclasses import replace
from itertools import pairwise

from curator.journal.blocks import blocks_of
from curator.journal.collector import Collector, entry_key
from curator.journal.echoes import TAG
from curator.journal.lines import Block, split_lines
from curator.journal.list_entries import LOOSE_PROSE
from curator.journal.walk import Stack, Walk, file_section
from curator.model import ParsedEntry, ParsedFile
from curator.text import fences
from curator.text.lazy import regex
from curator.text.markup import plain

NO_ENTRY = (
    "the file holds text but no entry was found; "
    "write each lesson as a bullet, or under a heading of its own"
)
_LONG = 32 * 1024
_HEADINGS_A_SEGMENT = 32
# A fence, a comment or a heading. One search of the bytes is much quicker than a loop over lines.
_MARK = regex(
    rb"\n(?:[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?:%b(?=\n)|<!--)"
    rb"|(?P<hashes>#{1,6}) )" % fences.PATTERN.encode()
)
_ENTRY = regex(
    rb"(?i)(?:(?<=\n\n)|(?<=\n\r\n))#{2,6} +(?:learning \d|\[?\d{4}-\d\d-\d\d"
    rb"|[^\n]*\n\s{0,4}```ya?ml\r?\n(?:date|session):)[^\r\n]*"
)
# These make a file one entry, or hold headings that are not its own.
_FRONT_MATTER = regex(rb"(?:\xef\xbb\xbf)?\s*---")
_OWN_OUTPUT = b"curator:begin", b"curator: begin", b"# memory summary\n", b"# memory summary\r"


def read(data: bytes, source: str) -> ParsedFile:
    """All that a file yields; `source` is its POSIX path in the workspace.

    Raises RefusedError for a file that is not UTF-8 or is larger than MAX_FILE_BYTES.
    """
    return read_segment(data, source, [], is_whole=True)[0]


def read_segment(
    data: bytes, source: str, stack: Stack, is_whole: bool
) -> tuple[ParsedFile, Stack]:
    """`stack` is what the segment before gave, and empty for the first."""
    lines = split_lines(data, source)
    blocks = blocks_of(lines.texts, json_lines=source.lower().endswith((".jsonl", ".ndjson")))
    found, section = Collector(lines, source), file_section(source)
    walk = Walk(blocks, found)
    if stack:
        walk.resume(stack)
    else:
        walk.read(section)
    is_silent = is_whole and not found.entries and not found.problems
    if is_silent and section.expects != "diary" and (unread := _unread(blocks, found)):
        found.warn(unread[0].start, NO_ENTRY)
    return found.reading(), walk.stack


def _unread(blocks: list[Block], found: Collector) -> list[Block]:
    """The text of a file without entries, unless it is all an index or a form yet to be filled."""
    not_text = ("heading", "rule", "marker", "own", "echo")
    text = [block for block in blocks if block.kind not in not_text]
    skipped = found.skipped
    if skipped["placeholder"] and set(skipped) <= {"placeholder", "introduction", LOOSE_PROSE}:
        return []
    explained = skipped["index line"] + min(skipped["introduction"], 2)
    # A form says what to write, perhaps in a comment, and may quote an example.
    is_form = explained or b"<!--" in found.lines.data
    rest = [block for block in text if block.kind not in ("quote", "code", "yaml")]
    return [] if is_form and len(rest) <= explained else text


def read_one(text: str, source: str, context: str = "") -> ParsedEntry:
    """The entry that `text` is known to be, read as it was below its `context`."""
    size = len(text.encode())
    # Alone below its heading, a paragraph would take the heading for its own title. A bullet in
    # between, or a heading that names no subject, prevents that.
    for between in ("", "- none\n\n", "###### Lessons\n\n", "# Lessons\n\n"):
        before = (context + between).encode()
        for entry in read(before + text.encode(), source).entries:
            if entry.start >= len(before):
                return replace(entry, text=text, line=1, start=0, end=size, context=context)
    said = plain(text)
    return ParsedEntry(
        entry_key(text, None, None), said, said, text, source, 1, 0, size, context=context
    )


def is_indivisible(data: bytes) -> bool:
    if b"</" in data and any(tag[1] for tag in TAG.finditer(data.decode(errors="replace"))):
        return True
    lower = data.lower()
    return bool(_FRONT_MATTER.match(data)) or any(sign in lower for sign in _OWN_OUTPUT)


def segments(data: bytes) -> list[bytes]:
    """Cut a long file into pieces that can be read each on its own.

    A cut falls before an entry's heading that follows another of its level, where nothing in the
    reader looks ahead. The heading's own bytes decide, so an edit moves no other cut.
    """
    if len(data) < _LONG or is_indivisible(data):
        return [data]
    cuts, fence, level, comment_end = [0], b"", 0, 0
    # With a line end in front, each match starts at the offset that its line has in `data`.
    for mark in _MARK.finditer(b"\n" + data.replace(codecs.BOM_UTF8, b"   ", 1)):
        start, marker, hashes = mark.start(), mark["marker"], mark["hashes"]
        if start < comment_end or (fence and not marker):
            continue
        if fence:
            fence = b"" if marker.startswith(fence) else fence
        elif marker:
            fence = marker
        elif not hashes:
            closing = data.find(b"-->", start)
            comment_end = closing if closing >= 0 else len(data)
        else:
            entry = level == len(hashes) and _ENTRY.match(data, start)
            level = len(hashes)
            if entry and zlib.crc32(entry[0].replace(b"\r", b"")) % _HEADINGS_A_SEGMENT == 0:
                cuts.append(start)
    return [data[start:end] for start, end in pairwise([*cuts, len(data)])]
