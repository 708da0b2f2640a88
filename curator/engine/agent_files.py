"""The summary's regions in the agents' instruction files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from curator.agents import INSTRUCTION_FILES
from curator.agents.settings import has_hooks
from curator.agents.setups import SETUPS
from curator.curation.instructions import already_said
from curator.curation.ledger_state import LedgerState
from curator.errors import RefusedError
from curator.model import Change, Instruction, Memory
from curator.render.agents import instructions_in, with_summary
from curator.render.instruction_file import InstructionFile
from curator.render.lines import line_end
from curator.render.region import BEGIN, find_region, outside_region
from curator.render.summary import Line
from curator.store import layout
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.text.phrases import counted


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

    def with_text(self, kept: Mapping[str, str]) -> str:
        """Its text, with its part of `kept` right below the region."""
        span = find_region(self.path, self.text) if self.path in kept else None
        if not span:
            return self.text
        more = f"\n{kept[self.path]}".replace("\n", line_end(self.text))
        return self.text[: span[1]] + more + self.text[span[1] :]

    def is_ours_to_commit(self, workspace: Workspace) -> bool:
        """Not if a person has uncommitted work in it, outside the region."""
        committed = (workspace.git.content(self.path) or b"").decode(errors="replace")
        try:
            before, now = (outside_region(self.path, t).split() for t in (committed, self.text))
        except RefusedError:
            return False
        fresh = not committed and now in ([], self.target.opening.split())
        return (before == now or fresh) and not workspace.git.ignored([self.path])


def is_memory_itself(workspace: Workspace, real_path: str) -> bool:
    """An instruction file that is a link to MEMORY.md or the summary needs no region."""
    return real_path in map(workspace.real_path, (layout.MEMORY, layout.SUMMARY))


def has_hooks_for(workspace: Workspace, agent: str) -> bool:
    try:
        return has_hooks(workspace.read_text(SETUPS[agent].files[0].path))
    except RefusedError:
        return False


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
        text, left_out = with_summary(file.target, file.with_text(kept), news)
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
