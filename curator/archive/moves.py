"""Work out the file changes that move entries and daily logs to the archive and its cold tier."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from curator.archive.ageing import ageing_of, move_entry
from curator.archive.source_edits import cut, without_footers
from curator.memory.state import PendingState
from curator.model import Change, Move, ParsedEntry, Problem, Shrunk
from curator.store import archive, cold, layout
from curator.store.archive import ArchivedItem
from curator.store.files import decode
from curator.store.records import Archived
from curator.text.digest import digest

Stored = tuple[str, ArchivedItem]
SHRUNK = "its journal was shrunk"
MOVED = "its card says when it applies"  # so it left an instruction file


class MovePlan(NamedTuple):
    changes: list[Change]
    records: list[Archived]
    moves: list[Move]  # those that the changes carry out
    problems: list[Problem]  # why the others stay


class _Taken(NamedTuple):
    """A text that leaves a source."""

    record: ArchivedItem
    offset: int
    destination: str  # a folder; for a daily log, its new path


def plan_moves(
    pending: PendingState,
    moves: Sequence[Move],
    frozen: Sequence[Stored],
    straight_to_cold: bool,
    shrunk: Sequence[Shrunk],
) -> MovePlan:
    """Take `moves` out of their sources, and `frozen` from the archive to the cold tier."""
    # A file is cut once in a run. What is due in a shrunk one waits for the next.
    journals = {each.change.path for each in shrunk}
    moves = [move for move in moves if move.source not in journals]
    changes, taken, problems = _take_entries(pending, moves, journals)
    for move in (move for move in moves if move.id not in pending.entries):
        content = pending.files.contents[move.source]
        changes.append(Change(move.source, content, None, may_grow=True))
        taken.append(_take_daily_log(pending, move))
    for journal in shrunk:
        ids = dict.fromkeys(pending.ledger.ids[written.key] for written in journal.leaving)
        reason = MOVED if journal.is_instructions else SHRUNK
        own = {id_: move_entry(pending.entries[id_], reason) for id_ in ids}
        moves += own.values()
        changes.append(journal.change)
        taken += _take(pending, journal.change, journal.leaving, own)
    files, records = _file(pending, taken, frozen, straight_to_cold)
    changes += files
    for change in changes:
        if obstacle := pending.context.workspace.obstacle(change.path):
            reason = "nothing is archived, because this is not a folder. Rename it."
            return MovePlan([], [], [], [Problem(obstacle, 1, reason)])
    done = {each.record.id for each in taken}
    return MovePlan(changes, records, [move for move in moves if move.id in done], problems)


def plan_arrivals(pending: PendingState, arriving: Sequence[tuple[Move, ParsedEntry]]) -> MovePlan:
    """Archive entries that no file holds, so that there is nothing to cut or to put back."""
    taken = [_Taken(_record(pending, move, w), 0, _folder(move, w)) for move, w in arriving]
    files = list(_new_files(pending, taken))
    records = [
        Archived(record.id, change.path, archive.fingerprint(record.text), record.source)
        for change, items in files
        for record in items
    ]
    return MovePlan([change for change, _ in files], records, [move for move, _ in arriving], [])


def warm_records(pending: PendingState) -> list[Stored]:
    return [
        (path, record)
        for path, record in pending.files.records
        if not cold.holds_items(path) and path not in pending.files.secrets
        if not record.is_rest
    ]


def due_for_cold(pending: PendingState) -> list[Stored]:
    ageing = ageing_of(pending)
    return [stored for stored in warm_records(pending) if ageing.is_due_for_cold(stored[1])]


def taken_out(pending: PendingState, stored: Collection[Stored]) -> Iterator[Change]:
    """The archive's files without these records. A cold file is never rewritten."""
    leaving: dict[str, set[ArchivedItem]] = defaultdict(set)
    for path, record in stored:
        if not cold.holds_items(path):
            leaving[path].add(record)
    for path, records in sorted(leaving.items()):
        before = pending.files.contents[path]
        text = decode(path, before) if archive.holds_items(path) else ""
        for filed in reversed(list(archive.parse(path, before))) if text else ():
            if filed.item in records:
                text = text[: filed.start] + text[filed.end :]
        yield Change(path, before, None if archive.is_empty(text) else text.encode())


def _file(
    pending: PendingState, taken: Sequence[_Taken], frozen: Sequence[Stored], straight_to_cold: bool
) -> tuple[list[Change], list[Archived]]:
    """The archive's changes, and the ledger's records of where each text went."""
    # The file that holds each text. After a merge or a crash, one may be archived already.
    filed = {(record.id, record.text): path for path, record in pending.files.records}
    arriving: dict[tuple[str, str], _Taken] = {}
    for each in taken:
        if (each.record.id, each.record.text) not in filed:
            arriving.setdefault((each.record.id, each.record.text), each)
    to_cold = [each.record for each in arriving.values()] if straight_to_cold else []
    changes, cold_files, records = _freeze(pending, frozen, to_cold)
    filed |= cold_files
    for change, items in () if straight_to_cold else _new_files(pending, arriving.values()):
        changes.append(change)
        filed |= {(record.id, record.text): change.path for record in items}
    offsets: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for record, offset, _ in taken:
        offsets[record.id, record.text, record.source].append(offset)
    records += (
        Archived(id_, filed[id_, text], archive.fingerprint(text), source, tuple(at))
        for (id_, text, source), at in offsets.items()
    )
    return changes, records


def _free_name(pending: PendingState, path: str, content: bytes) -> str:
    """The path, or one like it if another file is there."""
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.partition(".")
    number = 1
    while pending.context.workspace.is_taken(path) and pending.files.contents.get(path) != content:
        number += 1
        path = f"{folder}/{stem}-{number}.{suffix}"
    return path


def _freeze(
    pending: PendingState, stored: Sequence[Stored], arriving: Sequence[ArchivedItem] = ()
) -> tuple[list[Change], dict[tuple[str, str], str], list[Archived]]:
    """Cold files for archived and for arriving records, where each went, and the records."""
    months: dict[str, dict[tuple[str, str], ArchivedItem]] = defaultdict(dict)
    for record in (*(record for _, record in stored), *arriving):
        plain = msgspec.structs.replace(record, unterminated=False)
        months[f"{record.day:%Y-%m}"][record.id, record.text] = plain
    workspace = pending.context.workspace
    changes = list(taken_out(pending, stored))
    files: dict[tuple[str, str], str] = {}
    for _, items in sorted(months.items()):
        content = cold.compose(list(items.values()))
        path = cold.name_for(next(iter(items.values())).day, content, workspace.is_taken)
        path = _free_name(pending, path, content)
        changes.append(Change(path, pending.files.contents.get(path), content))
        files |= dict.fromkeys(items, path)
    records = [
        Archived(r.id, files[r.id, r.text], archive.fingerprint(r.text), r.source, left=path)
        for path, r in stored
    ]
    return changes, files, records


def _take_entries(
    pending: PendingState, moves: Sequence[Move], spared: set[str]
) -> tuple[list[Change], list[_Taken], list[Problem]]:
    changes, problems = [], []
    taken: list[_Taken] = []
    by_id = {move.id: move for move in moves if move.id in pending.entries}
    for source in sorted(pending.files.archivable_sources - spared) if by_id else ():
        entries = without_footers(pending.files.parsed[source].entries)
        leaving = [written for written in entries if pending.ledger.ids[written.key] in by_id]
        if not leaving or layout.is_daily_log(source):  # a daily log only moves whole
            continue
        change = cut(pending.files, source, leaving)
        if isinstance(change, Problem):
            problems.append(change)
            continue
        changes.append(change)
        taken += _take(pending, change, leaving, by_id)
    return changes, taken, problems


def _take(
    pending: PendingState, change: Change, leaving: Sequence[ParsedEntry], moves: Mapping[str, Move]
) -> Iterator[_Taken]:
    for written, offset in zip(leaving, _offsets(change.before or b"", leaving), strict=True):
        move = moves[pending.ledger.ids[written.key]]
        yield _Taken(_record(pending, move, written), offset, _folder(move, written))


def _folder(move: Move, written: ParsedEntry) -> str:
    kind = "assets" if written.fields.type == "asset" else "learnings"
    return f"archive/{kind}/{move.day:%Y/%m}"


def _take_daily_log(pending: PendingState, move: Move) -> _Taken:
    content = pending.files.contents[move.source]
    record = ArchivedItem(
        move.id, move.source, move.day, pending.today, move.reason, content.decode()
    )
    return _Taken(record, 0, _log_path(pending, move, content))


def _new_files(
    pending: PendingState, arriving: Iterable[_Taken]
) -> Iterator[tuple[Change, list[ArchivedItem]]]:
    """One for each month's entries, and one for each daily log."""
    destinations: dict[str, list[ArchivedItem]] = defaultdict(list)
    for each in arriving:
        destinations[each.destination].append(each.record)
    for destination, records in sorted(destinations.items()):
        if records[0].is_daily_log:
            yield Change(destination, None, records[0].text.encode()), records
        else:
            content = archive.compose(records)
            path = _free_name(
                pending, f"{destination}/{pending.today}-{digest(content, 8)}.md", content
            )
            yield Change(path, None, content), records


def _offsets(content: bytes, entries: Sequence[ParsedEntry]) -> Iterator[int]:
    """Without carriage returns, so that they hold in a clone with other line ends."""
    returns = position = 0
    for written in entries:
        returns += content.count(b"\r", position, written.start)
        position = written.start
        yield position - returns


def _record(pending: PendingState, move: Move, written: ParsedEntry) -> ArchivedItem:
    return ArchivedItem(
        id=move.id,
        source=written.source,
        day=move.day,
        archived=pending.today,
        reason=move.reason,
        text=written.text,
        context=written.context,
        date=written.date,
        session=written.session,
        label=written.label,
        feedback=written.feedback,
    )


def _log_path(pending: PendingState, move: Move, content: bytes) -> str:
    folder = f"{layout.DAILY_ARCHIVE}/{move.day.year}/Q{(move.day.month + 2) // 3}"
    name = move.source.rpartition("/")[2]
    path, number = f"{folder}/{name}", 0
    # Another log for that day may be there, or a person's file.
    while pending.context.workspace.is_taken(path):
        # The name stays as it is, because the log's id is made from it.
        path = f"{folder}/{digest(content, 8 + number)}/{name}"
        number += 1
    return path
