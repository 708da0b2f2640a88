"""A file of instructions that an agent loads, and how much of it the agent takes."""

from typing import NamedTuple


class InstructionFile(NamedTuple):
    path: str
    opening: str = ""  # what a new file must start with
    hard_bytes: int | None = None  # the agent reads no further
    soft_bytes: int | None = None  # its maker advises no more
    soft_lines: int | None = None
    has_imports: bool = False  # the agent follows `@path` in it
