"""memory.md: what a layout has chosen, how it is written, and how it is fitted to the budget."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import ClassVar, Literal

from curator.agents.conversation import Turn
from curator.compress.model import Event, Phrase, Section, Sentence, Topic
from curator.compress.verification import Entity, Expected
from curator.text.escape import block, code, fenced, inline
from curator.text.phrases import counted, printable
from curator.text.tokens import count_tokens

_FEW_FILES = 8
_ROUNDS = 12


@dataclass(frozen=True, slots=True)
class Part:
    """A line of the summary."""

    first: int
    last: int
    text: str


@dataclass(frozen=True, slots=True)
class Style:
    """A topic is told in bare phrases, or in whole sentences."""

    topic: int
    name: Literal["phrases", "sentences"]


# A value, a whole sentence, a turn word for word, a topic's bare title, or a file that was changed.
Item = Phrase | Sentence | Turn | Topic | Style | str

Heading = Section | Literal["files", "summary"]


class Layout(ABC):
    """How one kind of conversation is weighed and laid out. Making one weighs its sentences."""

    kind: ClassVar[Literal["hand-off", "memory"]]
    headings: ClassVar[dict[Heading, str]]
    allocations: ClassVar[tuple[str, ...]]  # the ways to spend the budget, in the order of trying
    checked: ClassVar[str]  # what the self-check looks for

    def __init__(self, thread: str, turns: Sequence[Turn], sentences: list[Sentence]) -> None:
        self.thread, self.turns, self.sentences = thread, turns, sentences
        self.spoken = [turn for turn in turns if turn.role in ("user", "assistant") and turn.text]
        self.events: list[Event] = []
        self.essential: list[Sentence] = []  # the page says how many of these it leaves out
        self.files: list[str] = []  # the most important first
        self.expected: list[Expected] = []

    @abstractmethod
    def settle(self) -> None:
        """Fill in the lists above, once the reversed sentences are retired."""

    @abstractmethod
    def everything(self) -> list[Item]:
        """All that is worth a place, for a resumed page that need not be compacted."""

    @abstractmethod
    def choose(self, page: "Page", allocation: str) -> "Page":
        """Fill the rest of the page."""

    @abstractmethod
    def lines(self, said: list[Sentence]) -> list[str]:
        """For the chosen sentences of one section."""

    @abstractmethod
    def summary(self, page: "Page") -> list[Part]: ...

    @abstractmethod
    def entities(self, page: "Page") -> list[Entity]: ...


@dataclass(frozen=True)
class Page:
    layout: Layout
    budget: int
    items: tuple[Item, ...] = ()
    written_summary: tuple[Part, ...] | None = None  # by an outside judge

    def filled(self, wanted: Iterable[Item], share: float = 1, rounds: int = _ROUNDS) -> "Page":
        """Add the longest run of the items that fits a share of the budget; skip one, and go on."""
        limit = min(self.budget, self.tokens + int(share * self.budget))
        page, present = self, set(self.items)
        rest = [item for item in dict.fromkeys(wanted) if item not in present][:limit]
        for _ in range(rounds):
            low, high, best = 0, len(rest), page
            while low < high:
                middle = (low + high + 1) // 2
                tried = replace(page, items=(*page.items, *rest[:middle]))
                if tried.tokens <= limit:
                    low, best = middle, tried
                else:
                    high = middle - 1
            page, rest = best, rest[low + 1 :]
            del rest[max(limit - page.tokens, 0) + _ROUNDS :]
        return page

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sorted((i for i in self.items if isinstance(i, Sentence)), key=lambda s: s.place)

    @cached_property
    def recent(self) -> list[Turn]:
        return sorted((i for i in self.items if isinstance(i, Turn)), key=lambda turn: turn.index)

    @cached_property
    def files(self) -> list[str]:
        return sorted(item for item in self.items if isinstance(item, str))

    @cached_property
    def summary(self) -> list[Part]:
        written = self.written_summary
        return self.layout.summary(self) if written is None else list(written)

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @cached_property
    def text(self) -> str:
        blocks = [self._title()]
        for name, heading in self.layout.headings.items():
            if lines := list(self._lines(name)):
                blocks.append(f"## {heading}\n" + "".join(f"- {line}\n" for line in lines))
        if self.recent:
            blocks.append(f"## Latest turns\n{fenced(_transcript(self.recent), '')}")
        return "\n".join(blocks)

    def _title(self) -> str:
        layout = self.layout
        end = max((turn.time for turn in layout.turns if turn.time), default=None)
        span = counted(len(layout.turns), "turn") + (f", to {end.date()}" if end else "")
        return f"# {layout.kind.capitalize()} of {inline(layout.thread)} ({span})\n"

    def _lines(self, name: Heading) -> Iterator[str]:
        if name == "summary":
            yield from (block(part.text) for part in self.summary)
        elif name == "files":
            yield from _file_lines(self.files)
            if more := len(self.layout.files) - len(self.files):
                yield f"({counted(more, 'more file')} left out)"
        else:
            said = [sentence for sentence in self.sentences if sentence.section == name]
            yield from map(block, self.layout.lines(said))
            if more := len({s for s in self.layout.essential if s.section == name} - set(said)):
                what = counted(more, "more open task") if name == "task" else f"{more:,} more"
                yield f"({what} left out)"


def _file_lines(files: list[str]) -> Iterator[str]:
    if len(files) > _FEW_FILES:  # each folder is then named once
        for folder, group in groupby(sorted(files, key=posixpath.split), posixpath.dirname):
            paths = list(group)
            names = ", ".join(map(posixpath.basename, paths))
            yield code(f"{folder}/{{{names}}}" if folder and paths[1:] else ", ".join(paths))
    elif files:
        yield ", ".join(map(code, files))


def _transcript(turns: Iterable[Turn]) -> str:
    # Indented, so that no line of a turn can pass for another speaker's.
    return "\n".join(
        f"{turn.role}: " + "\n  ".join(printable(turn.text).strip().splitlines()) for turn in turns
    )
