"""Fit the summary into an instruction file, and read what that file says already."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.model import Instruction
from curator.render.instruction_file import InstructionFile
from curator.render.outline import outline
from curator.render.region import BEGIN, END, outside_region, with_region
from curator.render.summary import Line, stamped
from curator.screening import redact
from curator.text.digest import digest
from curator.text.markup import inline, normal_form
from curator.text.sentences import sentences

IMPORTS_AGENTS = re.compile(r"(?:^|\s)@(?:\./)?AGENTS\.md\b")

_HOW_TO_EDIT = "To change them, add, reword or delete lines here."
_OPENING = (
    "## Memory\n\nLessons from earlier sessions, kept by `curator`. "
    f"{_HOW_TO_EDIT}\n"
    'Before a task, run `curator recall --task "…"` (or `--file`, `--command`, `--error`).\n'
    'Record a lesson with `curator add "…"`, and `--correction` if a person told you.\n'
)
# All that any release has written around the lines of a region or of the summary.
FRAME = (
    f"{BEGIN}\n{_OPENING}{END}\n"
    + _OPENING.replace(_HOW_TO_EDIT, "To change them, edit `memory/MEMORY.md`.")
    + "Memory summary. Standing rules. Patterns. Key Decisions (last 30 days). Active Projects. "
    "Tech Stack. From the journals, not yet confirmed."
)
_ADVICE_WORDS = range(3, 60)
_FRONT_MATTER = re.compile(r"\A\ufeff?---\r?\n.*?\n---\r?$", re.DOTALL | re.MULTILINE)


def with_summary(target: InstructionFile, text: str, lines: Sequence[Line]) -> tuple[str, int]:
    """The file with as many of the lines as its agent takes, and how many did not fit."""

    def holding(count: int) -> str:
        return with_region(
            target.path, text or target.opening, _OPENING + stamped(lines[:count], 3)
        )

    # Advice that the hand-written part has already gone past is no reason to leave lessons out.
    binding = [limit for limit in _limits(target) if limit.hard or limit.allows(holding(1))]
    count = len(lines)
    while count and not all(limit.allows(holding(count)) for limit in binding):
        count -= 1
    return holding(count), len(lines) - count


class _Limit(NamedTuple):
    most: int
    in_lines: bool = False
    hard: bool = False

    def allows(self, text: str) -> bool:
        if self.hard:  # only what comes before the region's end matters to it
            text = text.rpartition("<!-- curator:end -->")[0]
        return (text.count("\n") if self.in_lines else len(text.encode())) <= self.most


def _limits(target: InstructionFile) -> Iterator[_Limit]:
    if target.hard_bytes:
        yield _Limit(target.hard_bytes, hard=True)
    if target.soft_bytes:
        yield _Limit(target.soft_bytes)
    if target.soft_lines:
        yield _Limit(target.soft_lines, in_lines=True)


def instructions_in(path: str, text: str) -> Iterator[Instruction]:
    """The hand-written bullets and sentences."""
    text = outside_region(path, text)
    found = outline(_FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text))
    blocks = [(line, paragraph) for _, line, paragraph in found.prose]
    for bullet in found.bullets:
        blocks += ((bullet.start, inline(part.text)) for part in (bullet.head, *bullet.parts))
    for line, block in sorted(blocks):
        for sentence in sentences(redact(block)):
            if len(normal_form(sentence).split()) in _ADVICE_WORDS and not sentence.endswith(":"):
                yield Instruction(f"i-{digest(normal_form(sentence))}", sentence, path, line + 1)
