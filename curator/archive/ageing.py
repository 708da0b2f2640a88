"""What is due for the archive, what is merely stale, and why the rest stays."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from curator.memory import promotion
from curator.memory.ledger_state import LedgerState
from curator.memory.ownership import may_archive_from
from curator.memory.state import PendingState
from curator.model import Entry, Memory, Move, Pattern, Tier
from curator.store import layout
from curator.store.archive import ArchivedItem, log_day, log_id
from curator.store.settings import Settings
from curator.text.phrases import counted, some


@dataclass(frozen=True)
class Ageing:
    state: LedgerState
    memory: Memory
    archivable_sources: Collection[str]  # the files that curator may take text from
    settings: Settings
    today: dt.date
    misnamed_logs: Mapping[str, dt.date] = field(default_factory=dict)  # with their true days

    def pattern(self, entry: Entry) -> Pattern:
        return self.memory.patterns[self.state.pattern_of(entry.id)]

    def movable(self) -> list[Entry]:
        entries = self.memory.entries.values()
        return [
            e
            for e in entries
            if e.location == "live" and e.written.source in self.archivable_sources
        ]

    def is_old(self, day: dt.date) -> bool:
        return (self.today - day).days >= self.settings.archive_days

    def protection(self, entry: Entry) -> str | None:
        """Why the entry stays, however old it is."""
        fields, restored = entry.written.fields, self.state.restored.get(entry.id)
        settings = self.settings
        pin = self.pattern(entry).pin
        if fields.pinned if pin is None else pin:
            return "pinned"
        if settings.protect_important and (fields.importance or 0) >= settings.importance:
            return f"importance {fields.importance}"
        used = self.pattern(entry).used
        if settings.protect_used and used and (self.today - used[-1]).days <= settings.used_days:
            return f"used on {used[-1]}"
        if restored and not self.is_old(restored):
            return f"restored on {restored}"
        return None

    def tier(self, entry: Entry) -> Tier:
        if entry.location == "cold":
            return "cold"
        if entry.location == "archived":
            return "archived"
        if (self.today - entry.day).days < self.settings.recent_days or self.protection(entry):
            return "recent"
        return "archived" if self.is_old(entry.day) else "active"

    def due(self) -> list[Move]:
        moves = []
        logs: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.movable():
            if layout.is_daily_log(entry.written.source):
                logs[entry.written.source].append(entry)
            elif not self.protection(entry):
                reason = self._reason(entry)
                if reason:
                    moves.append(move_entry(entry, reason))
        for source in filter(layout.is_daily_log, self.archivable_sources):
            day = log_day(source) or max((entry.day for entry in logs[source]), default=self.today)
            day = self.misnamed_logs.get(source, day)
            restored = self.state.restored.get(log_id(source), day)
            if self.is_old(max(day, restored)) and not any(map(self.protection, logs[source])):
                reason = f"a daily log, {(self.today - day).days} days old"
                moves.append(move_log(source, day, logs[source], reason))
        declined = self.state.declined
        return [move for move in moves if not declined or self.proposal(move.id) not in declined]

    def superseded(self) -> list[Move]:
        """What is due because a decision or a newer lesson replaced it."""
        entries = self.memory.entries
        moves = (move for move in self.due() if move.id in entries)
        return [move for move in moves if self.pattern(entries[move.id]).status == "superseded"]

    def is_due_for_cold(self, record: ArchivedItem) -> bool:
        settings = self.settings
        if not (settings.compression and settings.cold):
            return False
        days = [day for _, day in self.state.archived.get(record.id, {}).values()]
        archived = max(days, default=record.archived)
        entry = self.memory.entries.get(record.id)
        return (
            (self.today - record.day).days >= settings.cold_days
            and (self.today - archived).days >= settings.cold_after_days
            and not (entry and self.protection(entry))
        )

    def proposal(self, item: str) -> str:
        entry = self.memory.entries.get(item)
        return promotion.move(item, len(self.pattern(entry).sessions) if entry else 0)

    def stale(self) -> list[Entry]:
        """Old entries that nothing confirmed. They move only when asked."""
        return [
            entry
            for entry in self.movable()
            if self.is_old(entry.day) and not self.protection(entry) and not self._reason(entry)
            if not entry.written.flagged and not layout.is_daily_log(entry.written.source)
            if not self.pattern(entry).promoted
        ]

    def stale_moves(self) -> list[Move]:
        return [
            move_entry(entry, f"stale: unconfirmed after {(self.today - entry.day).days} days")
            for entry in self.stale()
        ]

    def _reason(self, entry: Entry) -> str | None:
        status = self.pattern(entry).status
        if entry.written.flagged:
            return None
        if status == "superseded":
            return "superseded"
        if expired := self.pattern(entry).expired:
            return f"expired on {expired}"
        if status == "confirmed" and self.is_old(entry.day):
            return f"confirmed and {(self.today - entry.day).days} days old"
        return None


def move_entry(entry: Entry, reason: str) -> Move:
    written = entry.written
    return Move(entry.id, written.statement, written.source, entry.day, reason, (entry.id,))


def move_log(source: str, day: dt.date, entries: list[Entry], reason: str) -> Move:
    ids = tuple(entry.id for entry in entries)
    return Move(log_id(source), f"Daily log of {day}", source, day, reason, ids)


def ageing_of(pending: PendingState, archivable_sources: Collection[str] = ()) -> Ageing:
    """Without sources it can still tell each entry's tier, but finds nothing to move."""
    sources = dict.fromkeys(sorted(archivable_sources))
    logs = pending.files.misnamed_logs if sources else {}
    return Ageing(
        pending.ledger, pending.memory, sources, pending.context.settings, pending.today, logs
    )


def staying(ageing: Ageing) -> list[Move]:
    """The old entries that curator may archive, but that are neither due nor stale."""
    listed = {id_ for move in ageing.due() for id_ in move.entries}
    listed |= {entry.id for entry in ageing.stale()}
    old = (e for e in ageing.movable() if ageing.is_old(e.day) and e.id not in listed)
    return [move_entry(entry, _why_it_stays(ageing, entry)) for entry in old]


def _why_it_stays(ageing: Ageing, entry: Entry) -> str:
    if protection := ageing.protection(entry):
        return protection
    if layout.is_daily_log(entry.written.source):
        return "its daily log stays"
    if entry.written.flagged:
        return "feedback c"
    if ageing.proposal(entry.id) in ageing.state.declined:
        return "its move was declined"
    return ageing.pattern(entry).status


def obstacles(pending: PendingState) -> Iterator[str]:
    """The settings and files that keep entries from being considered at all."""
    ageing, settings = ageing_of(pending), pending.context.settings
    live = [entry for entry in pending.entries.values() if entry.location == "live"]
    old = [e.written.source for e in live if ageing.is_old(e.day) and not ageing.protection(e)]
    if live and not any(ageing.is_old(entry.day) for entry in live):
        age = max((pending.today - min(entry.day for entry in live)).days, 0)
        yield (
            f"Entries move after {counted(settings.archive_days, 'day')} (`archive_days`), "
            f"and the oldest is {counted(age, 'day')} old."
        )
    yield from _why_barred(pending, [p for p in old if p not in pending.files.archivable_sources])


def _why_barred(pending: PendingState, barred: list[str]) -> Iterator[str]:
    """`barred` has the file of each old entry that curator may not cut."""
    settings = pending.context.settings
    if only_read := [path for path in barred if not may_archive_from(path, settings)]:
        yield (
            f"Files that curator only reads hold {_counted_in(only_read)}. "
            "To let it archive from them, list them as `archive_sources` in curator.toml."
        )
    if secret := [p for p in barred if p in pending.files.secrets and p not in only_read]:
        yield f"Files with secrets hold {_counted_in(secret)}. Run `curator scrub` first."
    explained = {*only_read, *secret}
    if ignored := [path for path in barred if path not in explained]:
        yield f"Files that git ignores hold {_counted_in(ignored)}. They are never archived."


def _counted_in(paths: list[str]) -> str:
    return f"{counted(len(paths), 'old entry')} ({some(sorted(set(paths)))})"
