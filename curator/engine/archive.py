"""Work out the file changes that move entries and daily logs to the archive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from curator.engine.cold_tier import Stored, freeze
from curator.engine.draft import Draft
from curator.model import Change, Move, ParsedEntry, Problem
from curator.store import archive, layout
from curator.store.facts import Archived
from curator.text.digest import digest


def plan_moves(
    draft: Draft, moves: Sequence[Move], frozen: Sequence[Stored], straight_to_cold: bool
) -> tuple[list[Change], list[Move]]:
    """The changes, and the moves that they carry out."""
    changes: list[Change] = []
    by_id = {move.id: move for move in moves if move.id in draft.entries}
    folders: dict[str, list[archive.Record]] = defaultdict(list)
    # After a merge or a crash the same text may be both live and archived.
    filed = {(record.id, record.text): path for path, record in draft.shelf.records}
    taken: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for source in sorted(draft.cuttable) if by_id else ():
        entries = () if layout.is_daily_log(source) else draft.shelf.readings[source].entries
        leaving = [written for written in entries if draft.state.ids[written.key] in by_id]
        if not leaving or not (change := cut(draft, source, leaving)):
            continue
        changes.append(change)
        for written, offset in zip(leaving, _offsets(change.before or b"", leaving), strict=True):
            move = by_id[draft.state.ids[written.key]]
            taken[move.id, written.text, source].append(offset)
            if (move.id, written.text) not in filed:
                filed[move.id, written.text] = ""
                kind = "assets" if written.fields.type == "asset" else "learnings"
                folders[f"archive/{kind}/{move.day:%Y/%m}"].append(_record(draft, move, written))
    logs = [move for move in moves if move.id not in by_id]
    for move in logs:
        content = draft.shelf.files[move.source]
        changes.append(Change(move.source, content, None, may_grow=True))
        taken[move.id, content.decode(), move.source].append(0)
        if (move.id, content.decode()) not in filed:
            record = archive.Record(
                move.id, move.source, move.day, draft.today, move.reason, content.decode()
            )
            folders[_log_path(draft, move, content)].append(record)
    arriving = [record for records in folders.values() for record in records] * straight_to_cold
    cold_changes, cold_files = freeze(draft, frozen, arriving)
    changes += cold_changes
    filed |= cold_files
    for place, records in () if straight_to_cold else sorted(folders.items()):
        if place.startswith(layout.DAILY_ARCHIVE):
            path, content = place, records[0].text.encode()
        else:
            content = archive.compose(records)
            path = f"{place}/{draft.today}-{digest(content, 8)}.md"
        changes.append(Change(path, None, content))
        filed |= {(record.id, record.text): path for record in records}
    draft.record(
        Archived(id_, filed[id_, text], archive.fingerprint(text), source, tuple(offsets))
        for (id_, text, source), offsets in taken.items()
    )
    done = {id_ for id_, _, _ in taken}
    return changes, [move for move in moves if move.id in done]


def _offsets(content: bytes, entries: Sequence[ParsedEntry]) -> Iterator[int]:
    """Without carriage returns, so that they hold in a clone with other line ends."""
    returns = position = 0
    for written in entries:
        returns += content.count(b"\r", position, written.start)
        position = written.start
        yield position - returns


def cut(draft: Draft, source: str, leaving: Sequence[ParsedEntry]) -> Change | None:
    before = draft.shelf.files[source]
    starts = [0, *(written.end for written in leaving)]
    stops = [*(written.start for written in leaving), len(before)]
    after = b"".join(before[start:stop] for start, stop in zip(starts, stops, strict=True))
    gone = {written.start for written in leaving}
    staying = [w.key for w in draft.shelf.readings[source].entries if w.start not in gone]
    if [written.key for written in draft.shelf.read(source, after).reading.entries] != staying:
        reason = (
            "not archived, because the entries around it would read differently without it. "
            "Give each of them a heading of its own."
        )
        draft.problems.append(Problem(source, leaving[0].line, reason))
        return None
    spent = source.startswith(f"{layout.SESSIONS}/") and not after.strip()
    return Change(source, before, None if spent else after, may_grow=True)


def _record(draft: Draft, move: Move, written: ParsedEntry) -> archive.Record:
    return archive.Record(
        id=move.id,
        source=written.source,
        day=move.day,
        archived=draft.today,
        reason=move.reason,
        text=written.text,
        context=written.context,
        date=written.date,
        session=written.session,
        label=written.label,
        feedback=written.feedback,
    )


def _log_path(draft: Draft, move: Move, content: bytes) -> str:
    folder = f"{layout.DAILY_ARCHIVE}/{move.day.year}/Q{(move.day.month + 2) // 3}"
    name = move.source.rpartition("/")[2]
    second = f"{folder}/{name}" in draft.shelf.files  # another log for that day
    return f"{folder}/{digest(content, 8)}/{name}" if second else f"{folder}/{name}"
