"""Cut a long file into segments that can be read, and cached, each on its own.

A cut falls before an entry's heading that follows another of its level, where nothing in the
reader looks ahead. The heading's own bytes decide, so an edit leaves the other cuts where they are.
"""

import re
import zlib
from itertools import pairwise

_LONG = 32 * 1024
_HEADINGS_A_SEGMENT = 32
_MARK = re.compile(rb"(?m)^(?:[ \t]*(?P<fence>`{3,}|~{3,})|(?P<hashes>#{1,6}) )|<!--|-->")
_ENTRY = re.compile(
    rb"(?i)(?:(?<=\n\n)|(?<=\n\r\n))#{2,6} +(?:learning \d|\[?\d{4}-\d\d-\d\d"
    rb"|[^\n]*\n\s{0,4}```ya?ml\r?\n(?:date|session):)[^\r\n]*"
)
# These make a file one entry, or hold headings that are not its own.
_READ_WHOLE = re.compile(rb"(?i)\A(?:\xef\xbb\xbf)?\s*---|curator:\s*begin|# memory summary")


def segments(data: bytes) -> list[bytes]:
    if len(data) < _LONG or _READ_WHOLE.search(data):
        return [data]
    cuts, fence, in_comment, level = [0], b"", False, 0
    for mark in _MARK.finditer(data):
        if mark["fence"]:
            fence = b"" if fence and mark["fence"].startswith(fence) else fence or mark["fence"]
        elif fence:
            continue
        elif not mark["hashes"]:
            in_comment = mark[0] == b"<!--"
        elif not in_comment:
            start, repeats, level = mark.start(), level == len(mark["hashes"]), len(mark["hashes"])
            entry = repeats and _ENTRY.match(data, start)
            if entry and zlib.crc32(entry[0].replace(b"\r", b"")) % _HEADINGS_A_SEGMENT == 0:
                cuts.append(start)
    return [data[start:end] for start, end in pairwise([*cuts, len(data)])]
