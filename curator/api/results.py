"""What the public API returns. `--json` prints the same fields under the same names."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

from curator.model import Feedback, Status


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
    sides: list[Mention]
    file: str


@dataclass(frozen=True, kw_only=True)
class Candidate:
    id: str
    statement: str
    status: Status
    sessions: list[str]
    needed: int
    ready: bool
    held: str | None
    conflicts: list[Mention]
    similar: list[Mention]
    command: str


@dataclass(frozen=True, kw_only=True)
class Match:
    """Two patterns that may be one."""

    sides: list[Mention]
    likelihood: float
    completes: bool  # merging them would bring a promotion


@dataclass(frozen=True, kw_only=True)
class Sighting:
    entry: EntryInfo
    commit: str | None
    grouped: str  # why it is in this pattern


@dataclass(frozen=True, kw_only=True)
class Explanation:
    id: str
    pattern: PatternInfo
    why: str | None
    caveats: list[str]
    in_memory: bool
    memory_reason: str
    summary_reason: str
    sightings: list[Sighting]
    conflicts: list[ConflictInfo]
    similar: list[Mention]
    related: list[Mention]
    rulings: list[str]


@dataclass(frozen=True, kw_only=True)
class Pending:
    candidates: list[Candidate]
    matches: list[Match]
    conflicts: list[ConflictInfo]
    flagged: list[Mention]
    single_sightings: int  # those left out of `candidates`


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


@dataclass(frozen=True, kw_only=True)
class Report(LogRecord):
    """The log record of a command that changes a workspace, and what a person may do next."""

    dry_run: bool = False
    commit: str | None = None
    files: list[str] = field(default_factory=list)
    diff: str | None = None
    sources: dict[str, int] = field(default_factory=dict)  # entries, by file
    held: list[Mention] = field(default_factory=list)
    flagged: list[Mention] = field(default_factory=list)
    conflicts: list[ConflictInfo] = field(default_factory=list)
    shortlist: list[Mention] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Alert:
    code: str
    severity: Literal["warning", "critical"]
    message: str
    remedy: str


@dataclass(frozen=True, kw_only=True)
class Health:
    status: Literal["healthy", "warning", "critical"]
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
