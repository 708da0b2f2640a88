"""A conversation as sentences, and each sentence as the phrases that carry its meaning."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

from curator.agents.conversation import Turn

Kind = Literal["constraint", "preference", "decision", "task", "person", "detail"]
Sort = Literal["code", "masked", "day", "time", "money", "amount", "number", "name", "term"]
MEASURES = ("day", "time", "money", "amount", "number")
TERM_WEIGHT = 0.75  # the most that plain words get
KEY_WEIGHT = 0.8  # from here on, a phrase is a fact that the recall test asks for


@dataclass(slots=True, eq=False)
class Phrase:
    sentence: "Sentence" = field(repr=False)
    start: int
    end: int
    sort: Sort
    key: str  # the same for every spelling of one value
    text: str  # as it is shown
    unit: str = ""
    day: dt.date | None = None
    clause: int = 0
    link: str = ""  # the preposition before it
    label: "Phrase | None" = None  # the words that say what it is
    asked: str = ""  # or what the question that it answers called it
    negated: bool = False
    weight: float = 0.0
    repeats: "Phrase | None" = None
    successor: "Phrase | None" = None
    withdrawn: bool = False
    unsure: bool = False
    echoes: list[int] = field(default_factory=list)  # turns that repeat it, or lent it words

    @property
    def live(self) -> bool:
        return not (self.repeats or self.successor or self.withdrawn or self.sentence.retired)

    @property
    def latest(self) -> "Phrase":
        """Itself, or the value that has taken its place."""
        phrase = self.repeats or self
        if not phrase.successor:
            return self
        while phrase.successor:
            phrase = phrase.successor
        return phrase


@dataclass(slots=True, eq=False)
class Sentence:
    turn: Turn
    text: str
    topic: int = 0
    order: tuple[int, int] = (0, 0)  # its turn, and its place in that
    kind: Kind = "detail"
    heading: str = ""  # of the list that it is an item of
    asks: bool = False  # for information, so its words state nothing
    hedged: bool = False
    phrases: list[Phrase] = field(default_factory=list)
    retired: bool = False
    trust: float = 1.0

    @property
    def by_user(self) -> bool:
        return self.turn.role == "user"


@dataclass(slots=True, eq=False)
class Topic:
    turns: list[Turn]
    work_began: int  # the first of the topics that only pauses part from this one
    is_request: bool  # it opens by asking for one thing, so its values are all about that
    sentences: list[Sentence] = field(default_factory=list)
    title: str = ""
    outcome: Literal["", "done", "failed", "cancelled"] = ""

    @property
    def request_title(self) -> str:
        """The title of a request, which names what is asked for. Empty for any other topic."""
        return self.title if self.is_request else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A line of the audit log."""

    turn: int
    event: Literal["scrubbed", "blocked", "changed", "unsure", "dated", "closed", "expired"]
    reason: str
    old: str | None = None
    new: str | None = None
    old_turn: int | None = None
