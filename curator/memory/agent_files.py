"""The summary's regions in the agents' instruction files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from curator.agents import INSTRUCTION_FILES, InstructionFile
from curator.agents.settings import has_hooks
from curator.agents.setups import SETUPS
from curator.errors import RefusedError
from curator.memory.ledger_state import LedgerState
from curator.memory.matches import already_said
from curator.memory.outline import outline
from curator.memory.summary_file import Line, stamped
from curator.model import Change, Instruction, Memory
from curator.screening import redact
from curator.store import layout
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.markup import inline, normal_form
from curator.text.phrases import counted
from curator.text.regions import (
    BEGIN,
    END,
    find_region,
    line_end,
    outside_region,
    split_at_region,
    with_region,
)
from curator.text.sentences import sentences

IMPORTS_AGENTS = re.compile(r"(?:^|\s)@(?:\./)?AGENTS\.md\b")

_HOW_TO_EDIT = "To change them, add, reword or delete lines here."
_OPENING = (
    "## Memory\n\nLessons from earlier sessions, kept by `curator`. "
    f"{_HOW_TO_EDIT}\n"
    'Before a task, run `curator recall --task "…"` (or `--file`, `--command`, `--error`).\n'
    'Record a lesson with `curator add "…"`, and `--correction` if a person told you.\n'
)
RULES_OPENING = f"Lessons confirmed for these files, kept by `curator`. {_HOW_TO_EDIT}\n"
# All that any release has written around the lines of a region or of the summary.
FRAME = (
    f"{BEGIN}\n{_OPENING}{END}\n{RULES_OPENING}"
    + _OPENING.replace(_HOW_TO_EDIT, "To change them, edit `memory/MEMORY.md`.")
    + "Memory summary. Standing rules. Patterns. Key Decisions (last 30 days). Active Projects. "
    "Tech Stack. From the journals, not yet confirmed."
)
_ADVICE_WORDS = range(3, 60)
_FRONT_MATTER = re.compile(r"\A\ufeff?---\r?\n.*?\n---\r?$", re.DOTALL | re.MULTILINE)


@dataclass
class AgentFile:
    target: InstructionFile
    path: str  # past any link
    content: bytes | None

    @property
    def text(self) -> str:
        return decode(self.path, self.content)

    @cached_property
    def instructions(self) -> dict[str, Instruction]:
        return {rule.id: rule for rule in instructions_in(self.path, self.text)}

    @cached_property
    def marks(self) -> set[str]:
        return {bullet.mark for bullet in outline(self.text).bullets}

    def with_text(self, kept: Mapping[str, str]) -> str:
        """Its text, with its part of `kept` right below the region."""
        if self.path not in kept:
            return self.text
        above, region, below = split_at_region(self.path, self.text)
        more = f"\n{kept[self.path]}".replace("\n", line_end(self.text)) if region else ""
        return above + region + more + below

    def is_ours_to_commit(self, workspace: Workspace) -> bool:
        """Not if a person has uncommitted work in it, outside the region."""
        committed = (workspace.git.content(self.path) or b"").decode(errors="replace")
        try:
            before, now = (outside_region(self.path, t).split() for t in (committed, self.text))
        except RefusedError:
            return False
        fresh = not committed and now in ([], self.target.opening.split())
        return (before == now or fresh) and not workspace.git.ignored([self.path])


def read_agent_files(workspace: Workspace, adding: Collection[str] = ()) -> list[AgentFile]:
    """The files that have a region, and those of the agents being added."""
    files: dict[str, AgentFile] = {}
    for name, target in INSTRUCTION_FILES.items():
        try:
            file = AgentFile(target, workspace.real_path(target.path), workspace.read(target.path))
        except RefusedError:
            if name in adding:
                raise
            continue
        marked = BEGIN.encode() in (file.content or b"") and find_region(file.path, file.text)
        if (marked or name in adding) and not is_memory_itself(workspace, file.path):
            files.setdefault(file.path, file)
    return list(files.values())


def is_memory_itself(workspace: Workspace, real_path: str) -> bool:
    """An instruction file that is a link to MEMORY.md or the summary needs no region."""
    return real_path in map(workspace.real_path, (layout.MEMORY, layout.SUMMARY))


def has_hooks_for(workspace: Workspace, agent: str) -> bool:
    try:
        return has_hooks(workspace.read_text(SETUPS[agent].files[0].path))
    except RefusedError:
        return False


def refresh(
    workspace: Workspace,
    files: Sequence[AgentFile],
    lines: Sequence[Line],
    state: LedgerState,
    memory: Memory,
    kept: Mapping[str, str],
) -> tuple[list[Change], list[str], dict[str, Sequence[Line]]]:
    """The changes that bring each region up to date, alerts about room, and each one's lines.

    `kept` is text to put below a file's region.
    """
    changes, alerts = [], []
    written: dict[str, Sequence[Line]] = {}
    for file in files:
        news = [
            line
            for line in lines
            if not line.pattern
            or line.pattern not in memory.patterns
            or not already_said(state, memory.patterns[line.pattern], file.instructions)
        ]
        text, left_out = _with_summary(file.target, file.with_text(kept), news)
        written[file.path] = news[: len(news) - left_out]
        if left_out:
            alerts.append(
                f"{file.path} has no room for {counted(left_out, 'line')} of the summary. "
                "Shorten its hand-written part."
            )
        if text.encode() != file.content:
            commit = file.is_ours_to_commit(workspace)
            changes.append(Change(file.path, file.content, text.encode(), commit=commit))
    return changes, alerts, written


def _with_summary(target: InstructionFile, text: str, lines: Sequence[Line]) -> tuple[str, int]:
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
    if target.soft_lines:
        yield _Limit(target.soft_lines, in_lines=True)


def front_matter(text: str) -> str:
    """With its last line's end; empty if there is none."""
    found = _FRONT_MATTER.match(text)
    return text[: found.end() + 1] if found else ""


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
