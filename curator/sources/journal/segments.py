"""Cut a long file into segments that can be read, and cached, each on its own.

A cut falls before an entry's heading that follows another of its level, where nothing in the
reader looks ahead. The heading's own bytes decide, so an edit leaves the other cuts where they are.
"""

import codecs
import re
import zlib
from itertools import pairwise

from curator.sources.journal.echoes import TAG
from curator.text import fences

_LONG = 32 * 1024
_HEADINGS_A_SEGMENT = 32
# A fence, a comment or a heading. One search of the bytes is much quicker than a loop over lines.
_MARK = re.compile(
    rb"\n(?:[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?:%b(?=\n)|<!--)"
    rb"|(?P<hashes>#{1,6}) )" % fences.PATTERN.encode()
)
_ENTRY = re.compile(
    rb"(?i)(?:(?<=\n\n)|(?<=\n\r\n))#{2,6} +(?:learning \d|\[?\d{4}-\d\d-\d\d"
    rb"|[^\n]*\n\s{0,4}```ya?ml\r?\n(?:date|session):)[^\r\n]*"
)
# These make a file one entry, or hold headings that are not its own.
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*---")
_OWN_OUTPUT = b"curator:begin", b"curator: begin", b"# memory summary\n", b"# memory summary\r"


def is_indivisible(data: bytes) -> bool:
    if b"</" in data and any(tag[1] for tag in TAG.finditer(data.decode(errors="replace"))):
        return True
    lower = data.lower()
    return bool(_FRONT_MATTER.match(data)) or any(sign in lower for sign in _OWN_OUTPUT)


def segments(data: bytes) -> list[bytes]:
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
