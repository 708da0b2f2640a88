"""A marked region that curator owns, in a file that it does not."""

import re

from curator.errors import RefusedError
from curator.render.lines import BOM, line_end, refuse_conflict_markers
from curator.text.markup import normal_form

BEGIN = "<!-- curator:begin -->"
END = "<!-- curator:end -->"
_MARK_OR_FENCE = re.compile(
    rf"^{BOM}? {{0,3}}(?:({BEGIN}|{END})[ \t]*|(`{{3,}}|~{{3,}})[^`\n]*?)\r?$\n?", re.MULTILINE
)


def find_region(path: str, text: str) -> tuple[int, int] | None:
    """From the start of the opening marker to the end of the closing one's line."""
    marks, fence = [], None
    for found in _MARK_OR_FENCE.finditer(text) if "curator:" in text else ():
        if found[2]:  # markers in a code example are only an example
            fence = found[2] if not fence else None if found[2].startswith(fence) else fence
        elif not fence:
            marks.append(found)
    if not marks:
        return None
    refuse_conflict_markers(path, text)
    if [mark[1] for mark in marks] != [BEGIN, END]:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise RefusedError(
            f"{path}:{line}: curator needs one `{BEGIN}` line, then one `{END}` line. "
            "Put the missing one back, or delete the extra one."
        )
    return marks[0].start(1), marks[1].end()


def with_region(path: str, text: str, content: str) -> str:
    """The text with this content in its region, which is added at the end if there is none."""
    end = line_end(text)
    region = f"{BEGIN}\n\n{content}\n{END}\n".replace("\n", end)
    if span := find_region(path, text):
        old = text[span[0] : span[1]]
        reformatted = old == region or normal_form(old) == normal_form(region)
        return text if reformatted else text[: span[0]] + region + text[span[1] :]
    if not text.removeprefix(BOM):
        return text + region
    return text + end * (1 if text.endswith("\n") else 2) + region


def outside_region(path: str, text: str) -> str:
    """The text with the region's lines left blank."""
    start, stop = find_region(path, text) or (0, 0)
    return text[:start] + "\n" * text.count("\n", start, stop) + text[stop:]


def without_region(path: str, text: str) -> str:
    start, stop = find_region(path, text) or (0, 0)
    before, end = text[:start], line_end(text)
    if stop == len(text) and before.endswith(end * 2):
        before = before.removesuffix(end)  # the blank line that came with it
    return before + text[stop:]
