"""The frozen data that the packages pass to each other, and the fixed lists of choices."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

Scope = Literal["project", "team", "global"]
Confidence = Literal["speculative", "auto", "validated"]
EntryType = Literal["lesson", "decision", "project", "stack", "asset"]
Feedback = Literal["a", "b", "c"]  # used as it was; used after small changes; rejected
CaptureSource = Literal["git-hook", "ci", "pr-review"]
Tier = Literal["recent", "active", "archived", "cold"]
Status = Literal["candidate", "confirmed", "contested", "flagged", "rejected", "superseded"]

SCOPES: tuple[Scope, ...] = get_args(Scope)
CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
ENTRY_TYPES: tuple[EntryType, ...] = get_args(EntryType)
FEEDBACKS: tuple[Feedback, ...] = get_args(Feedback)
DEFRAG_STEPS = ("duplicates", "quality", "links", "stale")
AGENT_AUTHOR = "agent"  # the `author` of an entry that `add` wrote in an agent's shell
UNREVIEWED = "reported by an agent, not yet reviewed"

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
    # Where its author says that it applies.
    files: tuple[str, ...] = ()  # globs
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    correction: bool = False  # an agent's report of what a person told it
    superseded: bool = False  # its author marked it as no longer true
    other: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ParsedEntry:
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
    hazard: str | None = None  # why it needs a person's confirmation, set by the screening
    rollup: bool = False  # stands in a hand-kept section of rules that restates other entries
    private: bool = False  # its file is not in git, so nothing of it may leave this machine
    folder: str = ""  # it holds only there, as in "packages/web/"
    instruction_files: tuple[str, ...] = ()  # those that have it, which agents load by themselves

    @property
    def flagged(self) -> bool:
        """Its author says that the advice was rejected, so it is no evidence for it."""
        return self.feedback == "c"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong at a place in a file; the message ends with the remedy."""

    source: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message}"


@dataclass(frozen=True, slots=True)
class ParsedFile:
    """All that one file yields."""

    entries: tuple[ParsedEntry, ...] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # non-lessons, counted by reason
    problems: tuple[Problem, ...] = ()


class MatchText(NamedTuple):
    """What the matcher sees of an entry."""

    id: str
    statement: str
    prose: str


class Use(NamedTuple):
    """A session's word that a pattern or an entry was of real use."""

    id: str
    day: dt.date


class Verdict(NamedTuple):
    """How likely two entries are to agree and to contradict each other, in per cent."""

    same: int
    opposite: int


class Repeat(NamedTuple):
    """Another day on which an undated entry was written, in the same words."""

    day: dt.date
    session: str


Location = Literal["live", "archived", "cold", "gone"]


@dataclass(frozen=True, slots=True)
class Card:
    """What a lesson says and when it applies. docs/refine.md explains the keys."""

    entry: str
    by: str = ""
    lesson: bool = True
    always: bool = False
    files: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    topics: tuple[tuple[str, ...], ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    enforce: bool = False
    rule: str = ""

    @property
    def has_triggers(self) -> bool:
        return any((self.files, self.code, self.topics, self.commands, self.errors, self.wrong))


@dataclass(frozen=True, slots=True)
class Entry:
    """A written entry with its lasting id, day and session."""

    id: str
    written: ParsedEntry
    day: dt.date
    session: str
    order: int  # its position in the ledger, which tells apart entries of one day
    location: Location = "live"
    repeats: tuple[Repeat, ...] = ()
    cards: tuple[Card, ...] = ()  # those in force
    is_lesson: bool = True  # False once an answer or a card calls it none
    has_persons_card: bool = False  # one that a person wrote or edited

    @property
    def moment(self) -> tuple[dt.date, int]:
        return self.day, self.order

    @property
    def is_instruction(self) -> bool:
        """Whether it stands in an instruction file, and in no journal."""
        return self.written.source in self.written.instruction_files

    @property
    def item(self) -> MatchText:
        return MatchText(self.id, self.written.statement, self.written.prose)


@dataclass(frozen=True, slots=True)
class Pattern:
    """The entries that say the same thing, and where they stand."""

    id: str
    statement: str
    status: Status
    entries: tuple[Entry, ...]  # oldest first
    representative: Entry  # the one whose words it shows
    sessions: tuple[str, ...]
    category: str
    why: str | None = None
    promoted: dt.date | None = None  # the day it entered MEMORY.md, while it is there
    held: str | None = None  # why enough sessions do not promote it
    expired: dt.date | None = None
    used: tuple[dt.date, ...] = ()
    endorsed: bool = False  # a person confirmed it
    ready: bool = False  # has earned a promotion that is not recorded yet
    caveats: tuple[str, ...] = ()
    reviewer_caveats: tuple[str, ...] = ()  # those that a person wrote in MEMORY.md
    context: str | None = None  # where it applies, from a settled conflict
    objections: tuple[str, ...] = ()  # newer opposition, shown beside it
    conflicts: tuple[str, ...] = ()
    similar: tuple[str, ...] = ()  # likeliest first
    related: tuple[str, ...] = ()
    hidden_lines: frozenset[str] = frozenset()  # generated lines that a person took out
    pin: bool | None = None  # a person's decision to pin or unpin it
    decision_count: int = 0
    unreviewed: tuple[Entry, ...] = ()  # what agents wrote since a person confirmed or pinned it
    card: Card | None = None  # the one whose rule the statement is, or was before a rewording
    proposed: tuple[str, ...] = ()  # what answers would change in a person's decision
    is_decided: bool = False  # a person confirmed, pinned or reworded it

    @property
    def retired(self) -> bool:
        return self.status in ("rejected", "superseded")

    @property
    def instruction_files(self) -> tuple[str, ...]:
        """Those in which a person keeps it. It then needs no place in MEMORY.md."""
        own = (e.written.instruction_files for e in self.entries if e.is_lesson)
        return tuple(dict.fromkeys(path for paths in own for path in paths))

    @property
    def is_habit(self) -> bool:
        """Whether a card says that it always applies."""
        return any(card.always for entry in self.entries for card in entry.cards)

    @property
    def pinned(self) -> bool:
        if self.pin is not None:
            return self.pin
        return any(entry.written.fields.pinned for entry in self.entries)

    @property
    def pinned_by_person(self) -> bool:
        if self.pin is not None:
            return self.pin
        return any(e.written.fields.pinned and e not in self.unreviewed for e in self.entries)

    @property
    def reported(self) -> bool:
        """A correction or a pin that only an agent vouches for, until a person decides on it."""
        if self.endorsed or self.pinned_by_person:
            return False
        return self.pinned or any(entry.written.fields.correction for entry in self.unreviewed)

    @property
    def reports(self) -> list[str]:
        """What agents say of it that waits for a person's review."""
        found = ["a pin"] if self.pinned and not self.pinned_by_person else []
        if self.reported and any(entry.written.fields.correction for entry in self.unreviewed):
            found.append("a correction")
        found += self.proposed
        marked = (caveat.partition(f"{UNREVIEWED}: ") for caveat in self.caveats)
        return found + [f"the caveat “{note}”" for _, mark, note in marked if mark]

    @property
    def confidence(self) -> str:
        given = {entry.written.fields.confidence for entry in self.entries}
        claims = (e for e in self.entries if e.written.fields.confidence == "validated")
        if self.endorsed or any(entry not in self.unreviewed for entry in claims):
            return "validated"
        return "auto" if given == {"auto"} else "speculative"

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(t for entry in self.entries for t in entry.written.fields.tags))

    @property
    def importance(self) -> int:
        return max(entry.written.fields.importance or 0 for entry in self.entries)

    @property
    def type(self) -> str:
        return self.representative.written.fields.type

    @property
    def last_seen(self) -> dt.date:
        repeated = [repeat.day for entry in self.entries for repeat in entry.repeats]
        return max([self.entries[-1].day, *repeated])


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two opposed patterns, or a pattern and a hand-written instruction."""

    id: str
    sides: Pair
    opened: dt.date
    outcome: str | None = None  # None while it is open


@dataclass(frozen=True, slots=True)
class Instruction:
    """A hand-written line in an agent's instruction file."""

    id: str
    statement: str
    source: str
    line: int


@dataclass(frozen=True, slots=True)
class Memory:
    """What a workspace knows."""

    entries: Mapping[str, Entry]
    patterns: Mapping[str, Pattern]
    conflicts: tuple[Conflict, ...] = ()
    instructions: Mapping[str, Instruction] = field(default_factory=dict)
    # Patterns that may be one, likeliest first, in per cent.
    similarity: Mapping[Pair, int] = field(default_factory=dict)
    # A person's own bullets in MEMORY.md. They are in no ledger, and take no decisions.
    by_hand: Mapping[str, Pattern] = field(default_factory=dict)

    @property
    def lessons(self) -> list[Pattern]:
        """The patterns, and a person's own bullets."""
        return [*self.patterns.values(), *self.by_hand.values()]

    def statement(self, side: str) -> str:
        """The words of one side of a conflict."""
        return (self.patterns.get(side) or self.instructions[side]).statement

    def opposition(self, pattern: Pattern) -> tuple[str, ...]:
        """What the other side of each of its conflicts says."""
        return tuple(f"others say: {self.statement(other)}" for other in pattern.conflicts)


@dataclass(frozen=True, slots=True)
class Change:
    """One file's bytes before and after; None where it does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    may_grow: bool = False  # an agent may append to it at any moment
    commit: bool = True


@dataclass(frozen=True, slots=True)
class Move:
    """An entry, or a whole daily log, that is due for the archive."""

    id: str
    statement: str
    source: str
    day: dt.date
    reason: str
    entries: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a command would change."""

    memory: Memory
    changes: tuple[Change, ...]
    alerts: tuple[str, ...]
    skipped: Mapping[str, int]
    promoted: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    frozen: int = 0  # records moved to the cold tier
    opened: tuple[str, ...] = ()  # new conflicts
    decisions: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()  # the decisions again, in sentences without ids
    notes: tuple[str, ...] = ()  # what else it does, in words
    undid: str | None = None  # the run that an undo takes back
    withdrawn: tuple[str, ...] = ()  # an entry of each lesson that no file holds any more
    left_to_history: frozenset[str] = frozenset()  # the entries of a `recover` that it takes back
    new_entries: int = 0
    unjudged: int = 0
    tokens_before: int = 0
    tokens_after: int = 0


class Shrunk(NamedTuple):
    """A journal brought within a token budget, or an instruction file without some lessons."""

    change: Change
    leaving: list[ParsedEntry]
    tokens_before: int
    tokens_after: int
    is_instructions: bool = False
