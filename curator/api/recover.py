"""`recover`: list the lessons that only git history holds, and archive those that are picked."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from curator.curation.lookup import complete_id
from curator.curation.reconcile import seen_fact
from curator.curation.sessions import Dated, date_entries, new_file_corrections
from curator.engine.apply import changing, retried
from curator.engine.archive import plan_arrivals
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.lost_lessons import Lost, id_of, lost_lessons
from curator.engine.plan import plan_files
from curator.engine.report import report_of
from curator.errors import NotFoundError, RefusedError
from curator.model import Move, ParsedEntry
from curator.results import LostLesson, Report
from curator.store.git.blobs import Blobs
from curator.store.git.history import first_addition_of, first_day
from curator.store.git.line_history import Origin, past_origins
from curator.text.phrases import shorten

_REASON = "recovered from git history"


@retried
def recover(context: Context, ids: Sequence[str], everything: bool, dry_run: bool) -> Report:
    """Git cannot tell an overwrite from a deletion that was meant, so a person picks."""
    if ids and everything:
        raise RefusedError("Give either ids or --all.")
    with changing(context, "recover", dry_run=dry_run) as job:
        draft, git = job.draft, context.workspace.git
        if not git.has_whole_history():
            draft.warn("This clone is shallow or partial, so a whole one may hold more lessons.")
        lost = {
            id_of(draft, written): (written, dated)
            for written, dated in _dated(draft, lost_lessons(draft, afresh=True))
        }
        picked = set(lost) if everything else {_pick(reference, lost) for reference in ids}
        seen, arriving, left = [], [], []
        for id_, (written, dated) in lost.items():
            known = draft.state.seen.get(id_)
            day, session = (known.day, known.session) if known else (dated.day, dated.session)
            if id_ in picked:
                move = Move(id_, written.statement, written.source, day, _REASON, (id_,))
                seen.append(seen_fact(id_, written, Dated(day, session) if known else dated, known))
                arriving.append((move, written))
            else:
                left.append(
                    LostLesson(id=id_, statement=written.statement, source=written.source, day=day)
                )
        changes, archived, moves, _ = plan_arrivals(draft, arriving)
        notes = [] if lost else ["git history holds no lesson that the files have lost"]
        plan = replace(plan_files(draft, changes, notes, [*seen, *archived]), moves=tuple(moves))
        # A list alone must not commit the inbox files that are waiting, as a change would.
        report = job.apply(plan) if picked else report_of(plan, draft, job.start)
        return replace(report, lost=left)


def _pick(reference: str, lost: Collection[str]) -> str:
    if id_ := complete_id(reference, lost):
        return id_
    raise NotFoundError(
        f"No lost lesson has the id `{shorten(reference, 80)}`. `curator recover` lists them."
    )


def _dated(draft: Draft, lost: Sequence[Lost]) -> Iterator[tuple[ParsedEntry, Dated]]:
    """As a run would have dated each entry while its file still had it."""
    if not lost:
        return
    git = draft.context.workspace.git
    versions: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in lost:
        versions[each.written.source, each.blob].add(each.written.key)
    blobs = {blob for _, blob in versions}
    origins = past_origins(git, sorted({path for path, _ in versions}), blobs)
    contents, began = Blobs(git).read(blobs), first_day(git)
    dates: dict[str, Dated] = {}
    for (path, blob), keys in versions.items():
        entries, lines = draft.files.parse(path, contents[blob]).entries, origins.get(blob, ())
        # A partial clone cannot trace lines, but it knows which commit wrote this version.
        whole = None if lines else first_addition_of(git, blob)
        whole = whole or Origin(draft.today, git.author, None)
        corrections = new_file_corrections([(entries, lines)], whole, began)
        days = date_entries(entries, lines, whole, corrections=corrections)
        dates |= {w.key: day for w, day in zip(entries, days, strict=True) if w.key in keys}
    yield from ((each.written, dates[each.written.key]) for each in lost)
