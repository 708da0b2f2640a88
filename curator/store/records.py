"""The lines of the ledger. This is a stored format: see docs/api.md before changing it."""

import datetime as dt
from typing import Literal, TypeGuard

import msgspec

from curator.model import Feedback, Repeat


class _Record(
    msgspec.Struct, frozen=True, omit_defaults=True, gc=False, tag_field="fact", tag=str.lower
):
    pass


class Seen(_Record, frozen=True):
    """An entry, with enough of it to stand as evidence if its file goes.

    A later line for the same entry updates all but its day and session, unless they are
    provisional.
    """

    entry: str
    day: dt.date
    session: str
    source: str
    statement: str
    key: str | None = None  # the hash of its present text, once that differs from its id
    signature: str = ""  # a hash of its written session and date
    sketch: str = ""  # a fingerprint of its prose, to recognise it after an edit
    feedback: Feedback | None = None
    notes: str | None = None
    type: str = "lesson"
    confidence: str = "speculative"
    pinned: bool = False
    rollup: bool = False
    hazard: str | None = None
    expires: dt.date | None = None
    superseded: bool = False
    provisional: bool = False  # dated in a clone without history; a later line may correct it
    repeats: tuple[Repeat, ...] = ()
    copies: int = 1  # how often its text stood in the sources when `repeats` was worked out
    reread: bool = False  # its key changed with the reader's idea of its extent, not by an edit


class Gone(_Record, frozen=True):
    entry: str
    counts: bool = False  # its pattern was already decided; a later line may correct this


class Judged(_Record, frozen=True):
    """One entry's verdicts: [same, opposite] in per cent, by the other's id."""

    entry: str
    verdicts: dict[str, tuple[int, int]] = {}


class Matched(_Record, frozen=True):
    """These entries were compared with those of the batches that it comes after."""

    batch: str
    by: str
    entries: tuple[str, ...]
    after: tuple[str, ...] = ()


class Rematched(_Record, frozen=True):
    """The matcher's earlier verdicts no longer apply."""


class Opinion(_Record, frozen=True):
    """An outside judge's verdict on two entries."""

    entries: tuple[str, str]
    verdict: Literal["same", "opposite", "unrelated", "unsure"]
    by: str


class Answered(_Record, frozen=True):
    """What an agent said of an entry. A later one replaces it. Format 3."""

    entry: str
    by: str
    key: str | None = None  # the hash of the text that was asked about, if that is not its id
    lesson: bool = True
    cards: tuple[str, ...] = ()  # a hash of each card as written, to tell a person's edit of it
    same_as: tuple[str, ...] | None = None  # None leaves the local models' verdicts in force
    opposes: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()  # earlier rules, which a person stands behind
    gone: tuple[str, ...] = ()  # names that it cites and that had already left the code


class Parted(_Record, frozen=True):
    """Answers took these entries out of a pattern. Unlike `Split`, it binds nobody. Format 3."""

    pattern: str
    entries: tuple[str, ...]
    into: str
    demote: bool = False  # too few sessions remain for the promotion to stand


class Disputed(_Record, frozen=True):
    """The first entry claims to supersede the second, whose pattern is confirmed."""

    entries: tuple[str, str]


class Joined(_Record, frozen=True):
    pattern: str
    into: str
    by: str


class Reopened(_Record, frozen=True):
    """An edit changed what the entry says, so it starts again in this pattern."""

    entry: str
    pattern: str


class Promoted(_Record, frozen=True):
    pattern: str
    representative: str = msgspec.field(name="lead")
    category: str
    why: str | None = None


class Opened(_Record, frozen=True):
    conflict: str
    sides: tuple[str, str]


class Archived(_Record, frozen=True):
    item: str  # an entry, or a whole daily log
    file: str
    words: str  # a hash of its normalised text
    source: str
    at: tuple[int, ...] = ()  # where it stood in its source, in bytes other than carriage returns
    was: str | None = None  # the hash that this one replaces, after a scrub
    left: str | None = None  # the archive file that it moved from

    @property
    def is_recovered(self) -> bool:
        """It came from git history: it was cut from no source, and updates no earlier line."""
        return not (self.at or self.was or self.left)


class Restored(_Record, frozen=True):
    item: str


class Scrubbed(_Record, frozen=True):
    file: str
    kinds: tuple[str, ...]


class Shown(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A bullet of MEMORY.md, as hashes of its normalised lines."""

    heading: str
    statement: str
    lines: tuple[str, ...]  # each "Label:hash"


class Rendered(_Record, frozen=True):
    """What MEMORY.md showed under this stamp, as changes to the render `base`."""

    stamp: str
    base: str | None = None
    after: tuple[str, ...] = ()
    bullets: dict[str, Shown | None] = {}


class Listed(_Record, frozen=True):
    """What the summary, or a file's region, showed under this stamp. Format 3."""

    file: str
    stamp: str
    after: tuple[str, ...] = ()
    lines: dict[str, str] = {}  # each line's lesson by its hash, unless the stamp is known already


class RulesFor(_Record, frozen=True):
    """From here on, this agent's rule files are kept, or no longer. Format 3."""

    agent: str
    installed: bool


class Compared(_Record, frozen=True):
    """These entries were compared with this edition of the hand-written instructions."""

    instructions: str
    entries: tuple[str, ...]


class Declined(_Record, frozen=True):
    """What a pull request proposed when it was closed unmerged."""

    proposals: tuple[str, ...]


class _FromReview(_Record, frozen=True, kw_only=True):
    review: bool = False  # made by editing MEMORY.md, the summary or a region


class _Decision(_FromReview, frozen=True):
    """A person's decision."""

    pattern: str


class Confirm(_Decision, frozen=True):
    texts: tuple[str, ...] = ()  # hashes of the held entries that the person thereby lets through
    moved: bool = False  # by moving it out of an instruction file, so the summary leaves it out


class Reject(_Decision, frozen=True):
    pass


class Supersede(_Decision, frozen=True):
    by: str


class Reword(_Decision, frozen=True):
    statement: str


class Pin(_Decision, frozen=True):
    """It overrides what the pattern's entries say. Format 2."""

    pinned: bool


class Silence(_Decision, frozen=True):
    """Recall leaves the lesson out in these files, or with none everywhere. Format 3."""

    files: tuple[str, ...] = ()
    lifted: bool = False  # takes back the same globs, or with none every earlier one


class Refile(_Decision, frozen=True):
    category: str


class Mute(_Decision, frozen=True):
    line: str  # a label such as "Why", or one line as "Caveat:hash"


class Merge(_Decision, frozen=True):
    into: str
    representative: str | None = msgspec.field(default=None, name="lead")  # the entry to show
    combine: bool = False  # show the details of all entries


class Split(_Decision, frozen=True):
    entries: tuple[str, ...]
    into: str
    demote: bool = False  # too few sessions remain for the promotion to stand


class Distinguish(_Decision, frozen=True):
    """The two are different lessons."""

    other: str


class Link(_Decision, frozen=True):
    other: str


class Resolve(_Decision, frozen=True):
    other: str
    outcome: Literal["both", "deprecated", "reworded", "dismissed"]
    contexts: tuple[str, str] | None = None


Decision = (
    Confirm | Reject | Supersede | Reword | Refile | Mute | Merge | Split | Distinguish | Link
) | (Resolve | Pin | Silence)
Record = (
    (Seen | Gone | Judged | Matched | Rematched | Opinion | Joined | Reopened | Promoted | Opened)
    | (Disputed | Archived | Restored | Scrubbed | Rendered | Listed | Compared | Declined)
    | (Answered | Parted | RulesFor | Decision)
)


def is_decision(record: Record) -> TypeGuard[Decision]:
    return isinstance(record, _Decision)


def is_from_review(record: Record) -> bool:
    return isinstance(record, _Decision) and record.review
