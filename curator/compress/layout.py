"""The pieces of memory.md that a memory and a hand-off share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from curator.agents.conversation import Turn
from curator.text.escape import fenced, inline
from curator.text.phrases import counted, printable


@dataclass(frozen=True, slots=True)
class Part:
    """A line of the summary."""

    first: int
    last: int
    text: str


def title(what: str, thread: str, turns: Sequence[Turn]) -> str:
    end = max((turn.time for turn in turns if turn.time), default=None)
    until = f", to {end.date()}" if end else ""
    return f"# {what} of {inline(thread)} ({counted(len(turns), 'turn')}{until})\n"


def latest_turns(turns: Sequence[Turn]) -> Iterator[str]:
    if turns:
        yield f"## Latest turns\n{fenced(_transcript(turns), '')}"


def _transcript(turns: Iterable[Turn]) -> str:
    # Indented, so that no line of a turn can pass for another speaker's.
    return "\n".join(
        f"{turn.role}: " + "\n  ".join(printable(turn.text).strip().splitlines()) for turn in turns
    )


def section(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"## {heading}\n" + "".join(f"- {line}\n" for line in lines)
