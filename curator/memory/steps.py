"""The steps of the pipeline. Each looks at the pending state and gives records for the ledger."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from curator.git.history import first_day, last_removals
from curator.git.line_history import Origin, line_origins
from curator.git.run import GitError
from curator.matching.language import is_other_language
from curator.memory import edits, matches
from curator.memory import reconcile as reconciling
from curator.memory.context import Context
from curator.memory.listings import read_listing_edits
from curator.memory.load import load_workspace, watched_paths
from curator.memory.matches import AuthorLinks
from curator.memory.outline import ID, Outline, outline
from curator.memory.sessions import (
    Dated,
    Origins,
    date_entries,
    needs_history,
    new_file_corrections,
    with_repeats,
)
from curator.memory.state import Draft
from curator.model import ParsedEntry
from curator.store import layout
from curator.store.local import stamps
from curator.store.records import Fact, Promoted, Reject, Rematched
from curator.store.transaction import recover
from curator.store.workspace import Workspace
from curator.text.phrases import counted
from curator.text.regions import refuse_conflict_markers

_ENOUGH = 3  # fewer could be the detector's mistakes, and are not worth a large download
_FEW = 200  # new entries; so many take the models some seconds


def tell_of_other_languages(draft: Draft, new: Collection[str]) -> None:
    """Call it once `new` is matched. The ledger shows whether it was said, so in every clone."""
    context, state = draft.context, draft.state
    if context.settings.matcher != "models" or any(isinstance(f, Rematched) for f in draft.facts):
        return
    if not (fresh := _foreign(draft, state.judged.intersection(new))):
        return
    own = (batch for batch in state.batches.values() if batch.by == context.matcher.name)
    earlier = _foreign(draft, {id_ for batch in own for id_ in batch.entries}.difference(new))
    if earlier < _ENOUGH <= earlier + fresh:
        draft.warn(
            "Some lessons are not in English, so only their near copies are joined. To match them "
            "by meaning, run `curator run --rematch --matcher multilingual` (a download of "
            '1.1 GB), and keep it with `matcher = "multilingual"` in curator.toml.'
        )


def _foreign(draft: Draft, ids: Iterable[str]) -> int:
    """How many are plainly not English, counted no further than is needed."""
    statements = (draft.state.seen[id_].statement for id_ in ids if id_ in draft.state.seen)
    return len(list(islice(filter(is_other_language, statements), _ENOUGH)))


def load_draft(
    context: Context,
    named: Sequence[str] = (),
    agents: Collection[str] = (),
    with_private: bool = False,
) -> Draft:
    """The workspace, with what has changed in its files since the ledger was last written."""
    draft = Draft(context, load_workspace(context, named, agents, with_private=with_private))
    draft.record(reconcile(draft))
    unsure = sum(
        draft.state.seen[e.id].provisional for e in draft.entries.values() if e.location == "live"
    )
    if unsure:
        draft.warn(
            f"This clone is shallow or partial, so the sessions of {counted(unsure, 'entry')} are "
            "a guess. The first run with the whole history (`git fetch --unshallow`) corrects them."
        )
    draft.record(read_memory_edits(draft))
    read_listing_edits(draft)
    return draft


def read_draft(context: Context, named: Sequence[str] = (), with_private: bool = True) -> Draft:
    """For commands that only read, and load no model. They alone see private entries."""
    recover(context.workspace)
    return load_draft(context, named, with_private=with_private)


def read_stamped_draft(context: Context) -> tuple[Draft, dict[str, str]]:
    """For a reading that is kept: with the stamps that tell when it is out of date."""
    before = stamps(watched_paths(context))  # first, so that an edit made meanwhile shows
    draft = read_draft(context)
    root = context.workspace.root
    return draft, stamps(f"{root}/{path}" for path in draft.files.parsed) | before


def read_matched_draft(context: Context, with_private: bool = False) -> Draft:
    """For commands that only read, and show new entries where the next run will put them."""
    draft = read_draft(context, with_private=with_private)
    draft.record(match(draft))
    return draft


def reconcile(draft: Draft) -> list[Fact]:
    """The entries that are new, edited, moved, back or gone."""
    files = draft.files
    facts = reconciling.reconcile(
        draft.state,
        files.found,
        files.parsed,
        partial(days_and_sessions, draft),
        files.contents,
        files.unreadable,
    )
    return with_repeats(facts, draft.state, files.parsed, lambda paths: _origins(draft, paths))


def read_memory_edits(draft: Draft) -> Iterator[Fact]:
    """A person's edits of MEMORY.md, as rulings."""
    yield from list(edits.rulings_in(draft.files.outline, draft.state, draft.owners))
    yield from _past_deletions(draft)


def match(draft: Draft, deadline: float | None = None, most: int | None = None) -> Iterator[Fact]:
    """Compare the new and edited entries with the rest. Models load only if there are any.

    `most` bounds the work as `deadline` does, but with the same result on every machine.
    """
    refuse_conflict_markers(layout.MEMORY, "".join(draft.files.outline.lines))
    state, entries, matcher = draft.state, draft.entries, draft.context.matcher
    yield from matches.reopen(state, entries, draft.edited, matcher)
    new = matches.unjudged(state, entries)
    if most is not None and len(new) > most:
        new = matches.most_urgent(entries, new, most)
    fresh = [e for id_, e in entries.items() if id_ in draft.edited or id_ not in state.judged]
    links = AuthorLinks(state, entries, draft.warn)
    yield from links.before_matching(fresh, matcher)
    if new:
        yield from matches.match(state, entries, new, matcher, deadline)
        tell_of_other_languages(draft, new)
    if links.any_superseding:
        yield from links.after_matching(draft.memory, draft.context.settings.min_sessions)
    yield from _compare_with_instructions(draft)


def join_newest(draft: Draft, by_meaning: bool) -> Iterator[Fact]:
    """A quick `match` for lists: of the newest entries alone, and with models only if few wait."""
    state, entries, context = draft.state, draft.entries, draft.context
    new = matches.unjudged(state, entries)
    if not new:
        return
    matcher = context.matcher if by_meaning and len(new) <= _FEW else context.lexical_matcher
    fresh = [entries[id_] for id_ in new if id_ not in state.judged]
    yield from AuthorLinks(state, entries, lambda _: None).before_matching(fresh, matcher)
    newest = matches.most_urgent(entries, new, _FEW)
    yield from matches.match(state, entries, newest, matcher, None)


def promote(draft: Draft) -> Iterator[Fact]:
    """The promotions that have been earned. The rule is in memory/promotion.py."""
    # A ruling may have readied a pattern that a hand-written instruction contradicts.
    yield from _compare_with_instructions(draft)
    ready = [pattern for pattern in draft.memory.patterns.values() if pattern.ready]
    yield from (Promoted(p.id, p.lead.id, p.category, p.why) for p in ready)


def days_and_sessions(draft: Draft, new: Sequence[ParsedEntry]) -> dict[str, Dated]:
    """By key, for entries whose day and session the ledger does not know for sure."""
    if not new:
        return {}
    git, parsed = draft.context.workspace.git, draft.files.parsed
    undated = sorted({w.source for w in new if needs_history(w) and w.source in parsed})
    origins, cut_off = _origins(draft, undated)
    uncommitted = Origin(draft.today, git.author if undated else "curator", None)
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


def _origins(draft: Draft, paths: Sequence[str]) -> Origins:
    git = draft.context.workspace.git
    try:
        return Origins(line_origins(git, paths, draft.today), git.shallow_roots() if paths else ())
    except GitError:  # a partial clone that cannot reach its remote: all looks uncommitted
        return Origins({}, {None})


def _compare_with_instructions(draft: Draft) -> Iterator[Fact]:
    if draft.files.instructions:
        needed, matcher = draft.context.settings.min_sessions, draft.context.matcher
        yield from matches.compare(draft.state, draft.memory, needed, matcher)


def _past_deletions(draft: Draft) -> list[Reject]:
    """Bullets deleted in an earlier commit, which a later merge may have hidden from the stamp."""
    workspace = draft.context.workspace
    git, state, now = workspace.git, draft.state, draft.files.outline
    missing = set(edits.missing(state, draft.owners))
    if not missing or not (draft.owners or now.stamp) or not git.head():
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
