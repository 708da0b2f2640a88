"""Bytes to entries: one reader, built on document structure and a table of names."""

from dataclasses import replace

from curator.model import ParsedEntry, ParsedFile
from curator.sources.journal.block import Block
from curator.sources.journal.blocks import blocks_of
from curator.sources.journal.collector import MAX_ENTRY_BYTES, Collector, entry_key
from curator.sources.journal.lines import MAX_FILE_BYTES, split_lines
from curator.sources.journal.list_entries import LOOSE_PROSE
from curator.sources.journal.walk import Stack, Walk, file_section
from curator.text.markup import plain

__all__ = ["MAX_ENTRY_BYTES", "MAX_FILE_BYTES", "NO_ENTRY", "read", "read_one", "read_segment"]

NO_ENTRY = (
    "the file holds text but no entry was found; "
    "write each lesson as a bullet, or under a heading of its own"
)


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
