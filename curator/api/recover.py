"""`recover`: bring lessons that only git history holds into the archive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from curator.curation.reconcile import seen_fact
from curator.curation.sessions import Dated, date_entries, new_file_corrections
from curator.engine.apply import changing, retried
from curator.engine.archive import plan_arrivals
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.lost_lessons import Lost, lost_lessons
from curator.engine.plan import plan_files
from curator.model import Move, ParsedEntry
from curator.results import Report
from curator.store.git.blobs import Blobs
from curator.store.git.history import first_addition_of, first_day
from curator.store.git.line_history import Origin, past_origins

_REASON = "recovered from git history"


@retried
def recover(context: Context, dry_run: bool) -> Report:
    with changing(context, "recover", dry_run=dry_run) as job:
        draft, git = job.draft, context.workspace.git
        if not git.has_whole_history():
            draft.warn("This clone is shallow or partial, so a whole one may hold more lessons.")
        lost = lost_lessons(draft, afresh=True)
        seen, arriving = [], []
        for written, dated in _dated(draft, lost):
            id_ = draft.state.ids.get(written.key, written.key)
            if known := draft.state.seen.get(id_):
                dated = Dated(known.day, known.session)
            move = Move(id_, written.statement, written.source, dated.day, _REASON, (id_,))
            seen.append(seen_fact(id_, written, dated, known))
            arriving.append((move, written))
        changes, archived, moves, _ = plan_arrivals(draft, arriving)
        notes = [] if lost else ["git history holds no lesson that the files have lost"]
        plan = plan_files(draft, changes, notes, [*seen, *archived])
        return job.apply(replace(plan, moves=tuple(moves)))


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
