"""What the public API returns. `--json` prints the same fields under the same names."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

from curator.model import Feedback, Status, Tier


@dataclass(frozen=True, kw_only=True)
class EntryInfo:
    id: str
    statement: str
    text: str
    source: str
    line: int
    date: dt.date | None
    day: dt.date
    session: str
    feedback: Feedback | None
    pattern: str | None
    archived: bool
    fields: dict[str, object]


@dataclass(frozen=True, kw_only=True)
class PatternInfo:
    id: str
    statement: str
    status: Status
    sessions: list[str]
    entries: list[str]
    conflicts: list[str]
    similar: list[str]
    category: str
    pinned: bool


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A pattern, or a hand-written instruction, where something else refers to it."""

    id: str
    statement: str
    sessions: list[str]
    source: str
    line: int
    note: str | None = None


@dataclass(frozen=True, kw_only=True)
class ConflictInfo:
    id: str
    sides: list[Mention]  # a side's `note` says where it applies, if that was decided before
    file: str
    seen: str = ""  # give it back with a decision, which is refused if this has changed since


@dataclass(frozen=True, kw_only=True)
class Candidate:
    id: str
    statement: str
    status: Status
    sessions: list[str]
    needed: int
    ready: bool
    held: str | None
    freshness: float
    confidence: str
    conflicts: list[Mention]
    similar: list[Mention]
    command: str
    reported: bool = False  # it has a correction, pin or caveat that only an agent vouches for
    why: str | None = None
    habit: bool = False  # its card says that it always applies
    shortlisted: str | None = None  # why it is worth a look, if `run` says that it is
    seen: str = ""  # give it back with a decision, which is refused if this has changed since


@dataclass(frozen=True, kw_only=True)
class Match:
    """Two patterns that may be one."""

    sides: list[Mention]
    likelihood: float
    completes: bool  # merging them would bring a promotion
    seen: str = ""  # give it back with a decision, which is refused if this has changed since


@dataclass(frozen=True, kw_only=True)
class Occurrence:
    entry: EntryInfo
    commit: str | None
    grouped: str  # why it is in this pattern
    tier: Tier
    shown: str  # its text as that tier gives it


@dataclass(frozen=True, kw_only=True)
class Frequency:
    commits: int  # that changed a file which the check looks at
    fired: int  # those of them that wrote the mistake anew


@dataclass(frozen=True, kw_only=True)
class PastMistake:
    commit: str
    subject: str
    path: str
    code: str


@dataclass(frozen=True, kw_only=True)
class CheckInfo:
    id: str  # changes with the card
    card: str  # its file
    rule: str
    files: list[str]
    wrong: list[str]
    unless: list[str]
    enforced: bool
    proved: bool
    proof: str  # in words
    before: Frequency  # the lesson's own commit
    after: Frequency
    mistakes: list[PastMistake]  # the newest


@dataclass(frozen=True, kw_only=True)
class CardInfo:
    id: str  # changes with the card
    path: str
    entry: str
    text: str  # of its file
    by_person: bool


@dataclass(frozen=True, kw_only=True)
class Explanation:
    id: str
    pattern: PatternInfo
    why: str | None
    caveats: list[str]
    freshness: float
    confidence: str
    citations: list["Citation"]
    in_memory: bool
    memory_reason: str
    summary_reason: str
    sightings: list[Occurrence]
    conflicts: list[ConflictInfo]
    similar: list[Mention]
    related: list[Mention]
    rulings: list[str]
    checks: list[CheckInfo] = field(default_factory=list)
    cards: list[CardInfo] = field(default_factory=list)
    muted: list[str] = field(default_factory=list)  # globs; the empty one means everywhere
    seen: str = ""  # give it back with a decision, which is refused if this has changed since


@dataclass(frozen=True, kw_only=True)
class Pending:
    candidates: list[Candidate]
    matches: list[Match]
    conflicts: list[ConflictInfo]
    flagged: list[Mention]
    single_sightings: int  # those left out of `candidates`
    new_cards: list[Mention] = field(default_factory=list)  # of lessons that are not listed above
    transcript_questions: int = 0  # those that wait for `refine`, on this machine


@dataclass(frozen=True, kw_only=True)
class MoveInfo:
    id: str
    statement: str
    source: str
    day: dt.date
    reason: str


@dataclass(frozen=True, kw_only=True)
class ArchiveCandidates:
    due: list[MoveInfo]
    stale: list[MoveInfo]
    protected: list[MoveInfo]
    notes: list[str] = field(default_factory=list)  # why other entries do not move


@dataclass(frozen=True, kw_only=True)
class LogRecord:
    """What a run's YAML log holds."""

    timestamp: str
    job: str
    status: Literal["success", "partial", "failed"]
    duration: float
    patterns_extracted: int = 0
    patterns_confirmed: int = 0
    entries_archived: int = 0
    memory_summary_updated: bool = False
    alerts: list[str] = field(default_factory=list)
    run: str = ""
    entries: int = 0
    new_entries: int = 0
    unjudged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    tokens_before: int = 0
    tokens_after: int = 0
    promoted: list[Mention] = field(default_factory=list)
    archived: list[MoveInfo] = field(default_factory=list)
    conflicts_opened: list[str] = field(default_factory=list)
    rulings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outcome: list[str] = field(default_factory=list)  # the decisions and MEMORY.md, in plain words


@dataclass(frozen=True, kw_only=True)
class PastChange:
    """A run or a decision that changed the memory."""

    run: str
    timestamp: str
    job: str
    outcome: list[str]
    undone: bool
    next_to_undo: bool


@dataclass(frozen=True, kw_only=True)
class LostLesson:
    """A lesson that no file holds any more."""

    id: str
    statement: str
    source: str
    day: dt.date


@dataclass(frozen=True, kw_only=True)
class Report(LogRecord):
    """The log record of a command that changes a workspace, and what a person may do next."""

    dry_run: bool = False
    commit: str | None = None
    files: list[str] = field(default_factory=list)
    diff: str | None = None
    sources: dict[str, int] = field(default_factory=dict)  # entries, by file
    added: list[str] = field(default_factory=list)  # the statements that came into MEMORY.md
    removed: list[str] = field(default_factory=list)  # and those that left it
    withdrawn: list[LostLesson] = field(default_factory=list)  # no longer shown; named once
    lost: list[LostLesson] = field(default_factory=list)  # what `recover` still has to offer
    held: list[Mention] = field(default_factory=list)
    flagged: list[Mention] = field(default_factory=list)
    conflicts: list[ConflictInfo] = field(default_factory=list)
    shortlist: list[Mention] = field(default_factory=list)
    journal_tokens: dict[str, int] = field(default_factory=dict)  # by file, after a run
    seen_now: dict[str, str] = field(default_factory=dict)  # after a decision: new `seen`, by old


@dataclass(frozen=True, kw_only=True)
class Enforcement(Report):
    checks: list[CheckInfo]


@dataclass(frozen=True, kw_only=True)
class KeptLesson:
    """A lesson that stays in an instruction file. docs/upkeep.md explains the reasons."""

    entry: str
    statement: str
    line: int
    reason: str
    agents: list[str]  # those that would no longer get it


@dataclass(frozen=True, kw_only=True)
class ShrunkFile:
    path: str
    tokens_before: int
    tokens_after: int
    # Only for an instruction file:
    saved_per_session: dict[str, int] = field(default_factory=dict)  # tokens, by agent
    kept: list[KeptLesson] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Shrinkage:
    files: list[ShrunkFile]
    report: Report


@dataclass(frozen=True, kw_only=True)
class Alert:
    code: str
    severity: Literal["warning", "critical"]
    message: str
    remedy: str


@dataclass(frozen=True, kw_only=True)
class Citation:
    """A lesson cites a path or an identifier that is no longer there."""

    pattern: str
    statement: str
    path: str  # or the identifier
    moved_to: str | None
    kind: Literal["path", "identifier"] = "path"


@dataclass(frozen=True, kw_only=True)
class TierSize:
    entries: int
    bytes: int
    tokens: int
    tokens_saved: int


@dataclass(frozen=True, kw_only=True)
class ScorePart:
    points: int
    out_of: int


@dataclass(frozen=True, kw_only=True)
class Reach:
    """Whether the lessons get to agents."""

    headline: str
    recallable: int  # the lessons that recall can give
    in_summary: int
    in_rule_files: int
    agents: list[str]  # those that have hooks here, or load the summary
    shown_lately: int  # different lessons, in the last seven days, on this machine


@dataclass(frozen=True, kw_only=True)
class NextStep:
    text: str
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Health:
    status: Literal["healthy", "warning", "critical"]
    score: int
    score_parts: dict[str, ScorePart]
    tiers: dict[str, TierSize]
    citations: list[Citation]
    summary_tokens: int
    summary_cap: int
    entries: int
    entries_archived: int
    entries_unmatched: int
    patterns: int
    patterns_by_status: dict[str, int]
    conflicts: int
    archive_bytes: int
    patterns_per_week: float
    stale: int
    stale_share: float
    last_run: str | None
    alerts: list[Alert]
    lost_lessons: int = 0  # those that only git history holds
    journal_tokens: dict[str, int] = field(default_factory=dict)  # by file
    journal_tokens_before: dict[str, int] = field(default_factory=dict)  # of those once shrunk
    journal_tokens_if_shrunk: dict[str, int] = field(default_factory=dict)  # of the long ones
    in_memory: int = 0  # the patterns in MEMORY.md
    unanswered: NextStep | None = None  # how many lessons wait for `refine`, if any do
    reach: Reach
    next_step: NextStep


@dataclass(frozen=True, kw_only=True)
class Fault:
    source: str
    line: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Verification:
    ok: bool
    faults: list[Fault]


@dataclass(frozen=True, kw_only=True)
class Night:
    action: Literal["none", "opened", "updated", "pushed"]
    branch: str
    report: Report
    url: str | None = None
    title: str | None = None
    body: str | None = None


@dataclass(frozen=True, kw_only=True)
class Hit:
    id: str
    statement: str
    freshness: float
    confidence: str
    scope: str
    tier: Tier
    status: Status
    faded: bool  # its freshness is low
    session_count: int
    uses: int
    score: float
    pattern: str
    entry: str  # the one that matched best
    text: str  # that entry, as its tier gives it
    objections: list[str]
    tags: list[str]
    source: str
    workspace: str
    elsewhere: bool  # from the team's or the global workspace
    outdated: str = ""  # what it cites that is no longer in the repository
    why: str | None = None
    applies: str | None = None  # from a settled conflict
    first_seen: dt.date | None = None
    last_seen: dt.date | None = None
    in_memory: bool = False
    pinned: bool = False
    held: str | None = None  # why sessions do not promote it
    expired: dt.date | None = None
    by_hand: bool = False  # a person's own bullet in MEMORY.md, which takes no decision
    seen: str = ""  # give it back with a decision, which is refused if this has changed since


@dataclass(frozen=True, kw_only=True)
class RecalledLesson:
    id: str
    entry: str  # the one whose words are shown
    statement: str
    reason: str  # why it came
    sessions: int
    source: str
    line: int
    scope: str
    violation: bool = False  # the new code repeats the mistake, by the lesson's own check


@dataclass(frozen=True, kw_only=True)
class ReplayedNote(RecalledLesson):
    file: str  # whose edit brought it; empty if the commit's subject did


@dataclass(frozen=True, kw_only=True)
class ReplayedCommit:
    commit: str
    subject: str
    lessons: list[ReplayedNote]


@dataclass(frozen=True, kw_only=True)
class ReplayedLesson:
    id: str
    statement: str
    commits: int  # how many it came on


@dataclass(frozen=True, kw_only=True)
class Replay:
    commits: list[ReplayedCommit]  # newest first
    most_shown: list[ReplayedLesson]
    unanswered: int  # the lessons that wait for `refine`


@dataclass(frozen=True, kw_only=True)
class RecallExample:
    """`curator recall --KIND TEXT` gives this lesson."""

    kind: Literal["command", "file", "task"]
    text: str
    lesson: RecalledLesson


@dataclass(frozen=True, kw_only=True)
class SetupFile:
    path: str
    action: Literal["create", "edit", "remove", "commit"]
    purpose: str
    in_commit: bool


@dataclass(frozen=True, kw_only=True)
class InitReport(Report):
    setup: list[SetupFile]
    undoable: bool  # git has the earlier text of each file, so `undo` can take the commit back
    agents: list[str] = field(default_factory=list)  # those that have hooks afterwards
    lessons: int | None = None  # how many agents can be told; None if none was to be set up
    example: RecallExample | None = None
    unanswered: NextStep | None = None  # how many lessons wait for `refine`, if any do


@dataclass(frozen=True, kw_only=True)
class Leftover:
    what: str
    paths: list[str]
    command: str | None  # deletes them; None for files that a person has to edit


@dataclass(frozen=True, kw_only=True)
class UninstallReport(Report):
    left: list[Leftover]


@dataclass(frozen=True, kw_only=True)
class DiffLesson(RecalledLesson):
    """A lesson that a change runs into. `source` and `line` are still the lesson's own."""

    file: str  # from the top of the repository
    file_line: int


@dataclass(frozen=True, kw_only=True)
class LintFinding:
    """A line on which a lesson's check fired."""

    path: str  # from the top of the repository
    relative_path: str  # from the folder that curator was started in
    line: int
    column: int
    id: str
    statement: str
    enforced: bool
    fingerprint: str  # of the lesson and the line's text, so that it outlasts edits elsewhere


@dataclass(frozen=True, kw_only=True)
class CardPreview:
    told: list[str]  # the words that agents get; none if the lesson is not recalled
    commits: int  # the recent ones that it was tried on
    fired: list[ReplayedCommit]
    findings: list[LintFinding]  # the first few
    total_findings: int


@dataclass(frozen=True, kw_only=True)
class ShownLesson:
    time: str
    session: str
    agent: str
    moment: str  # its kind; what the agent was doing is not kept
    id: str  # empty for what a session is told at its start
    entry: str
    statement: str
    reason: str
    tokens: int
    denied: bool  # the command was denied once


@dataclass(frozen=True, kw_only=True)
class RecallLog:
    shown: list[ShownLesson]  # newest first
    tokens: int  # of the whole log, however few are listed
    tokens_by_session: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Questions:
    """One batch of what `refine` asks an agent."""

    task: str  # the prompt: what to answer, and in what form
    questions: list[dict[str, Any]]
    waiting: int  # in all, this batch included


@dataclass(frozen=True, kw_only=True)
class Remark:
    """Why an answer, or a part of one, was not taken."""

    entry: str | None  # None for a line that names none
    reason: str


@dataclass(frozen=True, kw_only=True)
class Refinement(Report):
    accepted: list[str]  # ids of entries, and of transcripts' excerpts
    worded: list["CapturedEntry"]  # the entries that answers about excerpts made
    refused: list[Remark]
    dropped: list[Remark]  # what was left out of accepted answers
    would_send: str | None = None  # on a dry run with a program: how much, and to whom


@dataclass(frozen=True, kw_only=True)
class Used:
    id: str
    statement: str
    session: str
    file: str
    new: bool  # False if this session had recorded it today already
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Resemblance:
    sides: list[Mention]
    words: float
    meaning: float | None  # None with the lexical matcher


@dataclass(frozen=True, kw_only=True)
class Grade:
    id: str
    statement: str
    source: str
    line: int
    score: int
    lacks: list[str]


@dataclass(frozen=True, kw_only=True)
class Defrag:
    duplicates: list[Resemblance]
    low_quality: list[Grade]
    related: list[Resemblance]
    stale: list[MoveInfo]
    score_before: int
    score_after: int
    report: Report | None = None  # when it was applied


@dataclass(frozen=True, kw_only=True)
class Added:
    id: str
    statement: str
    status: Literal["added", "skipped"]  # skipped: this session has said it already
    session: str
    file: str
    scope: str
    session_count: int
    needed: int
    progress: str
    joins: Mention | None  # the pattern that it nearly repeats, or that its author named
    opposes: Mention | None
    nearest: list[Mention]
    held: str | None
    card: str | None  # the file of the card that came with it
    dropped: list[str]  # why triggers were left out of that card
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class CapturedEntry:
    id: str
    statement: str
    session: str
    file: str


@dataclass(frozen=True, kw_only=True)
class Capture:
    added: list[CapturedEntry]
    repeated: int
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class TranscriptLesson:
    """What may hold a lesson, and waits for `refine`."""

    kind: str  # "command" or "rule"
    quote: str  # the failed command or the person's words, redacted
    session: str
    transcript: str


@dataclass(frozen=True, kw_only=True)
class TranscriptCapture:
    lessons: list[TranscriptLesson]
    waiting: int  # with those that were queued before
    read: int  # transcripts
    unchanged: int  # those that were passed over, since they had been read to their end
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class Page:
    items: list[Hit]
    total: int
    offset: int
    limit: int


@dataclass(frozen=True, kw_only=True)
class Growth:
    """How many patterns there were by a day."""

    day: dt.date
    found: int
    confirmed: int


@dataclass(frozen=True, kw_only=True)
class Overview:
    repository: str
    health: Health
    last_run: LogRecord | None
    pending: int  # the candidates that `pending` lists
    most_used: Hit | None
    over_time: list[Growth]


@dataclass(frozen=True, kw_only=True)
class MissedFact:
    turn: int | None
    text: str


@dataclass(frozen=True, kw_only=True)
class Recall:
    score: float
    needed: float
    passed: bool
    kept: int
    total: int
    missed: list[MissedFact]


@dataclass(frozen=True, kw_only=True)
class Compression:
    status: Literal["PASS", "FAIL"]
    thread_id: str
    turns: int
    skipped: dict[str, int]  # lines that are no turn, by reason
    new_turns: int | None  # since the snapshot, when resumed
    compacted: bool
    budget: int
    tokens: int
    entities: dict[str, int]  # by type
    events: dict[str, int]  # in the audit log, by kind
    recall: Recall
    constraints: Recall
    entity_accuracy: Recall
    given_facts: Recall | None
    abstractive: str | None  # what became of the judge's summary
    learnt: list[str] | None
    memory: str
    files: list[str]
    dry_run: bool
    kind: Literal["hand-off", "memory"] = "memory"  # a coding session gets a hand-off
    checked: str = ""  # what `status` rests on
    not_checked: str = ""


def conflict_alert(count: int) -> str:
    """The alert of a report with so many open conflicts."""
    return f"{count:,} open conflict{'' if count == 1 else 's'}; see `curator pending`."
