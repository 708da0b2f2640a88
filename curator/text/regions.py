"""Edit a text file without changing how it was saved: its lines, and a marked region in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.errors import RefusedError
from curator.text import fences
from curator.text.markup import normal_form

BOM = "\ufeff"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)
BEGIN = "<!-- curator:begin -->"
END = "<!-- curator:end -->"
_MARKER = re.compile(rf"{BOM}? {{0,3}}({BEGIN}|{END})[ \t]*\r?\n?")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, breaks only where git and editors do."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def line_end(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def gap_after(text: str) -> str:
    """What it takes for a blank line to stand between this text and more."""
    if not text.strip() or text.endswith(("\n\n", "\r\n\r\n")):
        return ""
    return line_end(text) * (1 if text.endswith("\n") else 2)


def refuse_conflict_markers(path: str, text: str) -> None:
    if marker := _CONFLICT_MARKER.search(text):
        raise RefusedError(
            "a merge conflict is still marked here. "
            "Keep either side and run curator again; it restores what is missing.",
            path=path,
            line=text.count("\n", 0, marker.start()) + 1,
        )


class _Marker(NamedTuple):
    text: str
    line: int
    start: int
    end: int  # of its line


def find_region(path: str, text: str) -> tuple[int, int] | None:
    """From the start of the opening marker to the end of the closing one's line."""
    markers = list(_markers(text)) if "curator:" in text else []
    if not markers:
        return None
    refuse_conflict_markers(path, text)
    if [marker.text for marker in markers] != [BEGIN, END]:
        raise RefusedError(
            f"curator needs one `{BEGIN}` line, then one `{END}` line. "
            "Put the missing one back, or delete the extra one.",
            path=path,
            line=markers[-1].line,
        )
    return markers[0].start, markers[1].end


def _markers(text: str) -> Iterator[_Marker]:
    """Those outside code blocks, where a marker is only an example."""
    lines, offset = split_lines(text), 0
    in_code = fences.in_code([line.removeprefix(BOM) for line in lines])
    for number, (line, is_code) in enumerate(zip(lines, in_code, strict=True), 1):
        found = _MARKER.fullmatch(line)
        if found and not is_code:
            yield _Marker(found[1], number, offset + found.start(1), offset + len(line))
        offset += len(line)


def split_at_region(path: str, text: str) -> tuple[str, str, str]:
    """The text above the region, the region, and the text below. With none, all is below."""
    start, stop = find_region(path, text) or (0, 0)
    return text[:start], text[start:stop], text[stop:]


def region_of(path: str, text: str) -> str:
    return split_at_region(path, text)[1]


def with_region(path: str, text: str, content: str) -> str:
    """The text with this content in its region, which is added at the end if there is none."""
    end = line_end(text)
    region = f"{BEGIN}\n\n{content}\n{END}\n".replace("\n", end)
    above, old, below = split_at_region(path, text)
    if old:
        reformatted = old == region or normal_form(old) == normal_form(region)
        return text if reformatted else above + region + below
    if not text.removeprefix(BOM):
        return text + region
    return text + end * (1 if text.endswith("\n") else 2) + region


def outside_region(path: str, text: str) -> str:
    """The text with the region's lines left blank."""
    above, region, below = split_at_region(path, text)
    return above + "\n" * region.count("\n") + below


def without_region(path: str, text: str) -> str:
    (above, _, below), end = split_at_region(path, text), line_end(text)
    if not below and above.endswith(end * 2):
        above = above.removesuffix(end)  # the blank line that came with it
    return above + below
