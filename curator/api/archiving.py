"""Work out the file changes that move entries and daily logs to the archive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from curator.api.draft import Draft
from curator.model import Change, Move, Problem, Written
from curator.sources.screened import read_screened
from curator.store import archive, layout
from curator.store.facts import Archived
from curator.text.digest import digest


def plan_moves(draft: Draft, moves: Sequence[Move]) -> tuple[list[Change], list[Move]]:
    """The changes, and the moves that they carry out."""
    changes: list[Change] = []
    done: list[Move] = []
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
    for folder, records in sorted(folders.items()):
        content = archive.compose(records)
        path = f"{folder}/{draft.today}-{digest(content, 8)}.md"
        changes.append(Change(path, None, content))
        filed |= {(record.id, record.text): path for record in records}
    draft.record(
        Archived(id_, filed[id_, text], archive.fingerprint(text), source, tuple(offsets))
        for (id_, text, source), offsets in taken.items()
    )
    cut_ids = {id_ for id_, _, _ in taken}
    for move in moves:
        if move.id not in by_id:
            changes += _move_log(draft, move)
        if move.id not in by_id or move.id in cut_ids:
            done.append(move)
    return changes, done


def _offsets(content: bytes, entries: Sequence[Written]) -> Iterator[int]:
    """Without carriage returns, so that they hold in a clone with other line ends."""
    returns = position = 0
    for written in entries:
        returns += content.count(b"\r", position, written.start)
        position = written.start
        yield position - returns


def cut(draft: Draft, source: str, leaving: Sequence[Written]) -> Change | None:
    before = draft.shelf.files[source]
    starts = [0, *(written.end for written in leaving)]
    stops = [*(written.start for written in leaving), len(before)]
    after = b"".join(before[start:stop] for start, stop in zip(starts, stops, strict=True))
    gone = {written.start for written in leaving}
    staying = [w.key for w in draft.shelf.readings[source].entries if w.start not in gone]
    if [written.key for written in read_screened(after, source).reading.entries] != staying:
        reason = (
            "not archived, because the entries around it would read differently without it. "
            "Give each of them a heading of its own."
        )
        draft.problems.append(Problem(source, leaving[0].line, reason))
        return None
    spent = source.startswith(f"{layout.SESSIONS}/") and not after.strip()
    return Change(source, before, None if spent else after, inbox=True)


def _record(draft: Draft, move: Move, written: Written) -> archive.Record:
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


def _move_log(draft: Draft, move: Move) -> list[Change]:
    content, files = draft.shelf.files[move.source], draft.shelf.files
    folder = f"{layout.DAILY_ARCHIVE}/{move.day.year}/Q{(move.day.month + 2) // 3}"
    name = move.source.rpartition("/")[2]
    path = f"{folder}/{name}"
    if files.get(path, content) != content:  # a second log for that day
        path = f"{folder}/{digest(content, 8)}/{name}"
    draft.record(
        [Archived(move.id, path, archive.fingerprint(content.decode()), move.source, (0,))]
    )
    arrival = [] if path in files else [Change(path, None, content)]
    return [*arrival, Change(move.source, content, None, inbox=True)]
