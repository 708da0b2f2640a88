"""An entry's days and sessions, and the one rule for which sessions count.

Agents invent dates and seldom name sessions, so git's history is preferred to what is written.
The same undated text, written again on another day, is another occurrence. Its copies have one
hash, so they stay one entry, which carries the further days and sessions.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from curator.git.history import first_additions, first_day
from curator.git.line_history import Origin
from curator.git.run import Git, GitError
from curator.memory.ledger_state import LedgerState
from curator.model import Entry, ParsedEntry, ParsedFile, Repeat
from curator.screening import redact
from curator.store import layout
from curator.store.archive import log_day
from curator.store.records import Record, Seen

_CREDIBLE_DAYS = 30
_BULK_IMPORT = 10  # this many entries in one commit were not written in one sitting
_SLIP_DAYS = 14  # a date this near its arrival, but for the year, has the wrong year
_PASTE = 5  # a commit that repeats this many different entries copied them

Corrections = Mapping[tuple[Origin, dt.date], dt.date]
_Arrival = tuple[ParsedEntry, Origin]


class Dated(NamedTuple):
    day: dt.date
    session: str
    provisional: bool = False  # the clone lacks the history that would tell


class Origins(NamedTuple):
    lines: Mapping[str, Sequence[Origin]]  # of each file that git has
    cut_off: Collection[str | None] = ()  # the commits before which the clone has no history


def counted_sessions(entries: Iterable[Entry]) -> tuple[str, ...]:
    """The sessions that count towards a promotion, in the order of the entries."""
    names = []
    for entry in entries:
        if is_occurrence(entry.written):
            names.append(entry.session)
            names += (repeat.session for repeat in entry.repeats)
    return distinct_sessions(names)


def is_occurrence(written: ParsedEntry) -> bool:
    """Not rejected advice, a hand-kept list that restates other entries, or a private entry."""
    return not (written.flagged or written.rollup or written.private)


def distinct_sessions(names: Iterable[str]) -> tuple[str, ...]:
    """Names that differ only in letter case are one session, under its first spelling."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return tuple(spellings.values())


def needs_history(written: ParsedEntry) -> bool:
    return not (written.session and written.date)


def date_entries(
    entries: Sequence[ParsedEntry],
    lines: Sequence[Origin],
    uncommitted: Origin,
    cut_off: Collection[str | None] = (),
    corrections: Corrections | None = None,
) -> list[Dated]:
    """The day and session of each of one file's entries; `lines` is empty if git lacks it.

    `cut_off` holds the commits before which the clone has no history.
    """
    origins = [arrival(written, lines) if lines else uncommitted for written in entries]
    sizes = Counter(origins)
    dated = []
    for written, origin in zip(entries, origins, strict=True):
        blind = not lines or origin.first or sizes[origin] >= _BULK_IMPORT
        day = origin.day
        # A day's grace, for an agent whose clock is in another time zone.
        if written.date and (
            written.session or blind or -1 <= (origin.day - written.date).days <= _CREDIBLE_DAYS
        ):
            day = written.date
            if corrections and not written.session:
                day = corrections.get((origin, day), day)
        session = _session_of(written, origin, day)
        dated.append(Dated(day, session, needs_history(written) and origin.commit in cut_off))
    return dated


def _session_of(written: ParsedEntry, origin: Origin, day: dt.date) -> str:
    return written.session or f"{written.label or redact(origin.author)} {day}"


def new_file_corrections(
    files: Iterable[tuple[Sequence[ParsedEntry], Sequence[Origin]]],
    uncommitted: Origin,
    began: dt.date | None,
) -> Corrections:
    """For `date_entries`, from the entries and lines of files that may have come together."""
    together: dict[Origin, list[dt.date]] = defaultdict(list)
    for entries, lines in files if began else ():
        for written in entries:
            origin = arrival(written, lines) if lines else uncommitted
            if written.date and (origin.first or not lines):
                together[origin].append(written.date)
    return {
        (origin, date): day
        for origin, dates in together.items()
        if began and len(dates) < _BULK_IMPORT
        for date, day in _corrected_dates(set(dates), origin, began).items()
    }


def misnamed_logs(
    git: Git, sources: Collection[str], today: dt.date, archive_days: int
) -> dict[str, dt.date]:
    """Their true days, by path. Git is asked only if a name is old enough to be archived."""
    named = {path: day for path in sources if layout.is_daily_log(path) and (day := log_day(path))}
    if all((today - day).days < archive_days for day in named.values()):
        return {}
    began = first_day(git)
    if not began:
        return {}
    try:
        added = first_additions(git, {path.rpartition("/")[0] for path in named})
    except GitError:  # history that this clone lacks
        return {}
    origins = {path: added.get(path, Origin(today, "", None)) for path in named} | added
    together: dict[Origin, set[dt.date]] = defaultdict(set)
    for path, origin in origins.items():
        together[origin].update(filter(None, [log_day(path)]))
    fixes = {origin: _corrected_dates(days, origin, began) for origin, days in together.items()}
    return {path: fixes[origins[path]][day] for path, day in named.items() if fixes[origins[path]]}


def _corrected_dates(
    dates: Collection[dt.date], origin: Origin, began: dt.date
) -> dict[dt.date, dt.date]:
    """The true day for each date that new files brought at once; none if they may be old notes.

    `began` is the day of the repository's first commit.
    """
    if origin.day <= began:
        return {}
    slips = {date: day for date in dates if (day := _with_year_mended(date, origin.day))}
    if len(slips) == len(dates):
        return slips
    # An import brings many days. One alone, from before there was a project, was made up.
    if origin.commit and len(dates) == 1 and (began - min(dates)).days > _CREDIBLE_DAYS:
        return dict.fromkeys(dates, origin.day)
    return {}


def _with_year_mended(date: dt.date, arrived: dt.date) -> dt.date | None:
    for ago in range(-1, _SLIP_DAYS + 1):
        day = arrived - dt.timedelta(ago)
        if (day.month, day.day) == (date.month, date.day) and day.year != date.year:
            return min(day, arrived)
    return None


def arrival(written: ParsedEntry, lines: Sequence[Origin]) -> Origin:
    """The oldest of its lines, leaving out short ones, which a diff may take for a neighbour's."""
    own = list(zip(written.text.split("\n"), lines[written.line - 1 :], strict=False))
    longest = max((len(text) for text, _ in own), default=0)
    distinctive = [origin for text, origin in own if len(text) * 2 >= longest]
    return min(distinctive, key=lambda origin: origin.day, default=lines[-1])


def with_repeats(
    records: Sequence[Record],
    state: LedgerState,
    files: Mapping[str, ParsedFile],
    history: Callable[[list[str]], Origins],
) -> list[Record]:
    """These records, with repeats. Git is asked only when a number of copies changes."""
    fresh = {record.entry: record for record in records if isinstance(record, Seen)}
    ids = state.ids | {seen.key or entry: entry for entry, seen in fresh.items()}
    known = state.seen | fresh
    copies = _undated_copies(files, ids)
    changed = [entry for entry, found in copies.items() if len(found) != known[entry].copies]
    if changed:
        origins = history(sorted({w.source for entry in changed for w in copies[entry]}))
        occurrences = _occurrences(files, origins.lines, ids)
        for entry in changed:
            seen = _recounted(known[entry], len(copies[entry]), occurrences[entry], state, origins)
            if seen != known[entry]:
                fresh[entry] = seen
    return [*fresh.values(), *(record for record in records if not isinstance(record, Seen))]


def _undated_copies(
    files: Mapping[str, ParsedFile], ids: Mapping[str, str]
) -> dict[str, list[ParsedEntry]]:
    copies: dict[str, list[ParsedEntry]] = defaultdict(list)
    for written in (written for file in files.values() for written in file.entries):
        if not written.date and not written.session and is_occurrence(written):
            copies[ids[written.key]].append(written)
    return copies


def _recounted(
    seen: Seen, copies: int, arrivals: Sequence[_Arrival], state: LedgerState, origins: Origins
) -> Seen:
    repeats = _repeats(seen, arrivals)
    # As with a deleted entry, tidying copies away does not undo what they have earned.
    settled = seen.entry in state.archived or state.about(state.pattern_of(seen.entry)).has_decision
    if settled or origins.cut_off:
        repeats = max(seen.repeats, repeats, key=len)
    copies = seen.copies if origins.cut_off else copies
    return msgspec.structs.replace(seen, repeats=repeats, copies=copies)


def _occurrences(
    files: Mapping[str, ParsedFile], lines: Mapping[str, Sequence[Origin]], ids: Mapping[str, str]
) -> dict[str, list[_Arrival]]:
    """The arrivals of each entry, oldest first, without those that were copied from another."""
    arrivals = [(w, arrival(w, lines[path])) for path in lines for w in files[path].entries]
    arrivals.sort(key=lambda each: each[1].day)
    found: dict[str, list[_Arrival]] = defaultdict(list)
    again: list[_Arrival] = []
    with_news = set()
    for written, origin in arrivals:
        if not is_occurrence(written):
            continue
        if ids[written.key] in found:
            again.append((written, origin))
        else:
            found[ids[written.key]].append((written, origin))
            with_news.add((written.source, origin))
    repeated = Counter(origin for _, origin in {(w.key, origin) for w, origin in again})
    for written, origin in again:
        is_copied_file = origin.first and (written.source, origin) not in with_news
        if repeated[origin] < _PASTE and not is_copied_file:
            found[ids[written.key]].append((written, origin))
    return found


def _repeats(seen: Seen, arrivals: Sequence[_Arrival]) -> tuple[Repeat, ...]:
    """One for each day but the entry's own."""
    sessions = {
        origin.day: _session_of(written, origin, origin.day) for written, origin in arrivals
    }
    # An entry that was first read uncommitted has a day that no commit has.
    own = seen.day if seen.day in sessions else min(sessions, default=None)
    return tuple(Repeat(day, session) for day, session in sessions.items() if day != own)
