"""The steps of the pipeline, in order: load, reconcile, read edits, match, promote.

After loading, each looks at the pending state and gives records for the ledger.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from curator.git.history import first_day, last_removals
from curator.git.line_history import Origin, line_origins
from curator.git.run import GitError
from curator.matching import Matcher
from curator.matching.language import is_other_language
from curator.memory import edits, matches
from curator.memory.context import Context
from curator.memory.listings import read_listing_edits
from curator.memory.load import load_workspace, watched_paths
from curator.memory.outline import ID, Outline, outline
from curator.memory.reconcile import entry_records
from curator.memory.regroup import regroup
from curator.memory.sessions import (
    Dated,
    Origins,
    date_entries,
    needs_history,
    new_file_corrections,
    with_repeats,
)
from curator.memory.state import PendingState
from curator.model import ParsedEntry
from curator.store import layout
from curator.store.local import stamps
from curator.store.records import Promoted, Record, Reject, Rematched
from curator.store.transaction import recover
from curator.store.workspace import Workspace
from curator.text.phrases import counted
from curator.text.regions import refuse_conflict_markers

_ENOUGH = 3  # fewer could be the detector's mistakes, and are not worth a large download
_FEW = 200  # new entries, which are joined before a list is shown


def load_state(
    context: Context,
    named: Sequence[str] = (),
    agents: Collection[str] = (),
    with_private: bool = False,
) -> PendingState:
    """The workspace, with what has changed in its files since the ledger was last written."""
    pending = PendingState(
        context, load_workspace(context, named, agents, with_private=with_private)
    )
    pending.record(reconcile(pending))
    unsure = sum(
        pending.ledger.seen[e.id].provisional
        for e in pending.entries.values()
        if e.location == "live"
    )
    if unsure:
        pending.warn(
            f"This clone is shallow or partial, so the sessions of {counted(unsure, 'entry')} are "
            "a guess. The first run with the whole history (`git fetch --unshallow`) corrects them."
        )
    pending.record(_read_memory_edits(pending))
    read_listing_edits(pending)
    return pending


def read_state(
    context: Context, named: Sequence[str] = (), with_private: bool = True
) -> PendingState:
    """For commands that only read, and load no model. They alone see private entries."""
    recover(context.workspace)
    return load_state(context, named, with_private=with_private)


def read_stamped_state(context: Context) -> tuple[PendingState, dict[str, str]]:
    """For a reading that is kept: with the stamps that tell when it is out of date."""
    before = stamps(watched_paths(context))  # first, so that an edit made meanwhile shows
    pending = read_state(context)
    root = context.workspace.root
    return pending, stamps(f"{root}/{path}" for path in pending.files.parsed) | before


def read_matched_state(context: Context, with_private: bool = False) -> PendingState:
    """For commands that only read, and show new entries where the next run will put them."""
    pending = read_state(context, with_private=with_private)
    pending.record(match(pending))
    return pending


def reconcile(pending: PendingState) -> list[Record]:
    """The entries that are new, edited, moved, back or gone."""
    files = pending.files
    records = entry_records(
        pending.ledger,
        files.found,
        files.parsed,
        partial(days_and_sessions, pending),
        files.contents,
        files.unreadable,
    )
    return with_repeats(
        records, pending.ledger, files.parsed, lambda paths: _origins(pending, paths)
    )


def days_and_sessions(pending: PendingState, new: Sequence[ParsedEntry]) -> dict[str, Dated]:
    """By key, for entries whose day and session the ledger does not know for sure."""
    if not new:
        return {}
    git, parsed = pending.context.workspace.git, pending.files.parsed
    undated = sorted({w.source for w in new if needs_history(w) and w.source in parsed})
    origins, cut_off = _origins(pending, undated)
    uncommitted = Origin(pending.today, git.author if undated else "curator", None)
    files = [(parsed[source].entries, origins.get(source, ())) for source in undated]
    corrections = new_file_corrections(files, uncommitted, first_day(git) if undated else None)
    dated: dict[str, Dated] = {}
    for entries, lines in files:
        days = date_entries(entries, lines, uncommitted, cut_off, corrections)
        for written, found in zip(entries, days, strict=True):
            # Of two equal entries, the older decides.
            if written.key not in dated or found.day < dated[written.key].day:
                dated[written.key] = found
    rest = [written for written in new if written.key not in dated]
    dated |= zip((w.key for w in rest), date_entries(rest, (), uncommitted), strict=True)
    return {written.key: dated[written.key] for written in new}


def _origins(pending: PendingState, paths: Sequence[str]) -> Origins:
    git = pending.context.workspace.git
    try:
        return Origins(
            line_origins(git, paths, pending.today), git.shallow_roots() if paths else ()
        )
    except GitError:  # a partial clone that cannot reach its remote: all looks uncommitted
        return Origins({}, {None})


def _read_memory_edits(pending: PendingState) -> Iterator[Record]:
    """A person's edits of MEMORY.md, as decisions."""
    yield from list(edits.decisions_in(pending.files.outline, pending.ledger, pending.owners))
    yield from _past_deletions(pending)


def _past_deletions(pending: PendingState) -> list[Reject]:
    """Bullets deleted in an earlier commit, which a later merge may have hidden from the stamp."""
    workspace = pending.context.workspace
    git, state, now = workspace.git, pending.ledger, pending.files.outline
    missing = set(edits.missing(state, pending.owners))
    if not missing or not (pending.owners or now.stamp) or not git.head():
        return []
    deleted = missing & edits.deleted_between(_outline_at(workspace, "HEAD"), now, state)
    with suppress(GitError):  # history that this clone lacks; the bullets are then put back
        path = workspace.real_path(layout.MEMORY)
        for commit, ids in last_removals(git, path, ID, missing).items():
            before, after = _outline_at(workspace, f"{commit}^"), _outline_at(workspace, commit)
            deleted |= ids & edits.deleted_between(before, after, state)
    return [Reject(id_, review=True) for id_ in sorted(set(map(state.resolve, deleted)))]


def _outline_at(workspace: Workspace, revision: str) -> Outline:
    return outline((workspace.committed(layout.MEMORY, revision) or b"").decode(errors="replace"))


def match(
    pending: PendingState, deadline: float | None = None, most: int | None = None
) -> Iterator[Record]:
    """Compare the new and edited entries with the rest. Models load only if there are any.

    `most` bounds the work as `deadline` does, but with the same result on every machine.
    """
    refuse_conflict_markers(layout.MEMORY, "".join(pending.files.outline.lines))
    state, entries = pending.ledger, pending.entries
    yield from matches.reopen(state, entries, pending.edited, pending.context.matcher)
    yield from follow_answers(pending)
    matcher = _matcher(pending)
    new = matches.unjudged(state, entries)
    if most is not None and len(new) > most:
        new = matches.most_urgent(entries, new, most)
    fresh = [e for id_, e in entries.items() if id_ in pending.edited or id_ not in state.judged]
    links = matches.AuthorLinks(state, entries, pending.warn)
    yield from links.before_matching(fresh, matcher)
    if new:
        yield from matches.match(state, entries, new, matcher, deadline)
        yield from follow_answers(pending)
        _tell_of_other_languages(pending, [id_ for id_ in new if not state.is_placed(id_)])
    if links.any_superseding:
        yield from links.after_matching(pending.memory, pending.context.settings.min_sessions)
    yield from _compare_with_instructions(pending)


def reopen_by_wording(pending: PendingState) -> Iterator[Record]:
    """For a command that loads no model: once it records an edit, no run sees that as new."""
    matcher = pending.context.lexical_matcher
    return matches.reopen(pending.ledger, pending.entries, pending.edited, matcher)


def follow_answers(pending: PendingState) -> Iterator[Record]:
    """Join and part entries as the answers say."""
    if any(a.same_as is not None or a.opposes for a in pending.ledger.answers.values()):
        yield from regroup(pending.ledger, pending.memory, pending.context.settings.min_sessions)


def _matcher(pending: PendingState) -> Matcher:
    answered = matches.is_all_answered(pending.ledger, pending.entries)
    return pending.context.lexical_matcher if answered else pending.context.matcher


def join_newest(pending: PendingState) -> Iterator[Record]:
    """A quick `match` for lists: of the newest entries alone, and by their wording."""
    state, entries, matcher = pending.ledger, pending.entries, pending.context.lexical_matcher
    new = matches.unjudged(state, entries)
    if not new:
        return
    fresh = [entries[id_] for id_ in new if id_ not in state.judged]
    yield from matches.AuthorLinks(state, entries, lambda _: None).before_matching(fresh, matcher)
    newest = matches.most_urgent(entries, new, _FEW)
    yield from matches.match(state, entries, newest, matcher, None)


def _tell_of_other_languages(pending: PendingState, new: Collection[str]) -> None:
    """Call it once `new` is matched. The ledger shows whether it was said, so in every clone."""
    context, state = pending.context, pending.ledger
    rematching = any(isinstance(record, Rematched) for record in pending.records)
    if context.settings.matcher != "models" or rematching:
        return
    if not (fresh := _foreign(pending, state.judged.intersection(new))):
        return
    own = (batch for batch in state.batches.values() if batch.by == context.matcher.name)
    earlier = _foreign(pending, {id_ for batch in own for id_ in batch.entries}.difference(new))
    if earlier < _ENOUGH <= earlier + fresh:
        pending.warn(
            "Some lessons are not in English, so only their near copies are joined. To match them "
            "by meaning, run `curator run --rematch --matcher multilingual` (a download of "
            '1.1 GB), and keep it with `matcher = "multilingual"` in curator.toml.'
        )


def _foreign(pending: PendingState, ids: Iterable[str]) -> int:
    """How many are plainly not English, counted no further than is needed."""
    statements = (pending.ledger.seen[id_].statement for id_ in ids if id_ in pending.ledger.seen)
    return len(list(islice(filter(is_other_language, statements), _ENOUGH)))


def _compare_with_instructions(pending: PendingState) -> Iterator[Record]:
    if pending.files.instructions:
        needed, matcher = pending.context.settings.min_sessions, _matcher(pending)
        final = matcher is pending.context.matcher
        yield from matches.compare(pending.ledger, pending.memory, needed, matcher, final)


def promote(pending: PendingState) -> Iterator[Record]:
    """The promotions that have been earned. The rule is in memory/promotion.py."""
    # A decision may have readied a pattern that a hand-written instruction contradicts.
    yield from _compare_with_instructions(pending)
    ready = [pattern for pattern in pending.memory.patterns.values() if pattern.ready]
    yield from (Promoted(p.id, p.representative.id, p.category, p.why) for p in ready)
