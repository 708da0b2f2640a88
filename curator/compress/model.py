"""A conversation as sentences, with the words, names and phrases that carry their meaning."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import Literal

from curator.agents.conversation import Turn
from curator.compress.cues import SMALL_TALK
from curator.text.negations import is_negation
from curator.text.phrases import word_set
from curator.text.words import STOP_WORDS, split_words, stem

Section = Literal[
    "goal",
    "constraint",
    "decision",
    "preference",
    "person",
    "task",
    "problem",
    "work",
    "state",
    "detail",
]
LONGEST_LEAD = 90  # characters
# Stop words that tell one wish or value from another: "wake up", "the first flight".
_TELL_APART = word_set("up down out off back first last next new use using keep avoid stop always")
_FILLERS = (STOP_WORDS | SMALL_TALK | {"i"}) - _TELL_APART
_TRUST = {"assistant": 0.8}
Sort = Literal["code", "masked", "day", "time", "money", "amount", "number", "name", "term"]
MEASURES = ("day", "time", "money", "amount", "number")
TERM_WEIGHT = 0.75  # the most that plain words get
KEY_WEIGHT = 0.8  # from here on, a phrase is a fact that the recall test asks for

PATH = re.compile(
    r"(?<![\w./@:~-])/?(?:[\w.@-]{1,60}/){0,12}[\w-][\w.-]{1,80}\.(?:py|pyi|[cm]?[jt]sx?|go|rs|rb"
    r"|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|mdc?|ya?ml|toml|jsonl?|ini|cfg|txt|html|s?css"
    r"|vue|svelte|tf|proto|xml|gradle|lock|exs?|dart|scala|lua)\b"
)
CODE = re.compile(
    rf"`[^`\n]{{1,120}}`|{PATH.pattern}|\b[^\W_]{{1,40}}_\w+|\b[a-z]{{2,40}}[A-Z][a-z]\w*"
    r"|(?<![\w-])--[a-z][\w-]+|\b\w{2,60}\(\)"
)
_NAME = re.compile(
    rf"{PATH.pattern}|\b[^\W_]{{1,40}}_\w+|\b[A-Za-z][a-z]{{1,40}}[A-Z]\w+|(?<![\w-])--[a-z][\w-]+"
    r"|\b[A-Z]{2,10}-\d+|#\d+|\b\w{2,60}(?=\(\))|\b[a-z]{2,30}(?:-[a-z]{2,30}){2,}|https?://\S+"
)
_QUOTED = re.compile(r'`[^`]{1,120}`|"[^"]{1,120}"')


@dataclass(slots=True, eq=False)
class Sentence:
    turn: Turn
    text: str
    exchange: int  # a person's turn and the replies to it share a number
    place: int  # in the whole session
    heading: str = ""  # the title or lead-in that it stands under
    listed: bool = False
    pasted: bool = False  # the error line of a pasted log
    lead: str = ""  # shown before it: the question that it answers, or the words over its list
    section: Section | None = None  # none for small talk and narration
    weight: float = 0.0
    essential: bool = False  # the self-check fails without it
    retired: bool = False
    words: frozenset[str] = field(init=False)
    names: frozenset[str] = field(init=False)
    trust: float = field(init=False)
    # Only the three tiers read a sentence this closely.
    topic: int = 0
    asks: bool = False  # for information, so its words state nothing
    hedged: bool = False
    phrases: list["Phrase"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.reword(self.text)
        self.trust = _TRUST.get(self.turn.role, 1.0)

    def reword(self, text: str) -> None:
        self.text, self.words, self.names = text, words_in(text), names_in(text)

    def end(
        self, how: Literal["changed", "closed", "unsure"], reason: str, by: "Sentence"
    ) -> "Event":
        """Retire it, unless that is unsure, and give the line for the audit log."""
        self.retired = how != "unsure"
        return Event(
            turn=by.turn.index,
            event=how,
            reason=reason,
            old=self.text,
            new=by.text,
            old_turn=self.turn.index,
        )

    @property
    def by_user(self) -> bool:
        return self.turn.role == "user"

    @property
    def shown(self) -> str:
        return f"{self.lead} {self.text}".lstrip()


@dataclass(slots=True, eq=False)
class Phrase:
    sentence: Sentence = field(repr=False)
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


def is_filler(word: str) -> bool:
    """Whether it says nothing of what a conversation is about."""
    bare = re.sub("['’](?:s|d|ll|m|re|ve)$", "", word.lower())
    return bare in _FILLERS or (is_negation(bare) and bare not in _TELL_APART)


def stems(text: str) -> list[str]:
    """The words that say something, without their endings, and then the numbers."""
    found = [stem(word) for word in split_words(text) if word[1:] and word not in _FILLERS]
    return found + re.findall(r"(?<![^\W_])\d+", text)


def words_in(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def names_in(text: str) -> frozenset[str]:
    """Identifiers, files, flags, tickets and quoted words. A path counts as its last part."""
    names = [name.rpartition("/")[2] for name in _NAME.findall(text)]
    names += (quoted[1:-1] for quoted in _QUOTED.findall(text) if not _NAME.search(quoted))
    return frozenset(name.casefold() for name in names if name)
