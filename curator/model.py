"""The frozen data that the layers pass to each other."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Feedback = Literal["a", "b", "c"]
Pair = tuple[str, str]
# Told what is under way, how much of it is done and how much there is.
Progress = Callable[[str, int, int], None]


def pair(a: str, b: str) -> Pair:
    """The key of two ids, whichever comes first."""
    return (a, b) if a <= b else (b, a)


@dataclass(frozen=True, slots=True)
class Fields:
    """An entry's labelled values, under their native names whatever the file calls them."""

    category: str | None = None
    tags: tuple[str, ...] = ()
    why: str | None = None
    notes: str | None = None
    evidence: str | None = None
    type: str = "lesson"
    importance: int | None = None
    pinned: bool = False
    confidence: str = "speculative"
    scope: str = "project"
    version: str | None = None
    source: str | None = None
    related: tuple[str, ...] = ()
    same_as: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    expires: dt.date | None = None
    last_verified: dt.date | None = None
    other: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Written:
    """An entry as its file gives it, before git and the ledger are consulted."""

    key: str  # the hash of its words, written session and date
    statement: str  # one line: plain text, with code in backticks
    prose: str  # all that it says, in the same form, without labels, metadata or code blocks
    text: str  # the bytes from start to end, decoded
    source: str
    line: int
    start: int
    end: int
    date: dt.date | None = None
    session: str | None = None  # from a field
    label: str | None = None  # from an enclosing heading, such as "US-002"
    feedback: Feedback | None = None
    fields: Fields = Fields()
    context: str = ""  # the enclosing headings and labels, as written
    rollup: bool = False  # stands in a hand-kept section of rules that restates other entries


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong at a place in a file; the message ends with the remedy."""

    source: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message}"


@dataclass(frozen=True, slots=True)
class Reading:
    """All that one file yields."""

    entries: tuple[Written, ...] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # non-lessons, counted by reason
    problems: tuple[Problem, ...] = ()


class Item(NamedTuple):
    """What the matcher sees of an entry."""

    id: str
    statement: str
    prose: str


class Verdict(NamedTuple):
    """How likely two entries are to agree and to contradict each other, in per cent."""

    same: int
    opposite: int
