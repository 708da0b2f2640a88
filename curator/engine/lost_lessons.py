"""Find the lessons that git history holds and the files have lost. Nothing is fetched."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from curator.agents import INSTRUCTION_FILES
from curator.curation.dropped import dropped, last_wordings, without_standing
from curator.engine.draft import Draft
from curator.errors import RefusedError
from curator.model import ParsedEntry
from curator.render.region import outside_region
from curator.screening import redact
from curator.screening.allowed import allowed
from curator.sources import Segment, read_screened
from curator.store import layout
from curator.store.cache import Cache
from curator.store.facts import Gone, Reject, Supersede
from curator.store.git.blobs import Blobs
from curator.store.git.rewrites import Rewrite, is_ancestor, rewrites, uncommitted_rewrites
from curator.store.git.run import GitError
from curator.store.globs import is_excluded, matches
from curator.text.phrases import counted

_AT_ONCE = 25  # changes whose files are in memory together
_MOST_NAMED = 200  # more would not fit on a command line


@dataclass(frozen=True)
class Lost:
    written: ParsedEntry  # redacted, since what was deleted may have been deleted for a reason
    blob: str  # the last version of its file that had it


@dataclass(frozen=True)
class _Scan:
    head: str
    found: list[Lost]  # newest first


def lost_lessons(draft: Draft, afresh: bool = False) -> list[Lost]:
    """Oldest first. `afresh` reads all history again, as a partial clone may have gained files."""
    git = draft.context.workspace.git
    head = git.head() if git.folder else None
    if not head:
        return []
    try:
        past = [*_uncommitted(draft), *_committed(draft, head, afresh)]
    except GitError:  # a clone without old trees
        return []
    candidates: dict[str, Lost] = {}
    for lost in past:
        id_ = id_of(draft, lost.written)
        if not _is_accounted_for(draft, id_):
            candidates.setdefault(id_, lost)
    entries = without_standing([lost.written for lost in candidates.values()], _texts(draft))
    return [candidates[id_of(draft, w)] for w in reversed(last_wordings(entries))]


def id_of(draft: Draft, written: ParsedEntry) -> str:
    return draft.state.ids.get(written.key, written.key)


def tell_of_lost_lessons(draft: Draft) -> None:
    """On the first run, and on one that finds entries gone. `health` always says how many."""
    is_news = not draft.state.clock or any(isinstance(fact, Gone) for fact in draft.facts)
    if is_news and (lost := lost_lessons(draft)):
        draft.warn(
            f"Git history holds {counted(len(lost), 'lesson')} that the files have lost. "
            "`curator recover` lists them, for you to pick from."
        )


def _is_accounted_for(draft: Draft, id_: str) -> bool:
    """It is in a file or in the archive, or a ruling retired it."""
    state = draft.state
    if id_ not in state.seen:
        return False
    last = state.about(state.pattern_of(id_)).last_ruling
    is_retired = last is not None and isinstance(last.ruling, Reject | Supersede)
    return is_retired or id_ not in state.gone


def _texts(draft: Draft) -> Iterator[str]:
    """Wherever a lesson may have moved to. MEMORY.md's own bullets only quote lessons."""
    files = draft.files
    said: dict[str, list[str]] = defaultdict(list)
    for written, _ in files.found:
        said[written.source].append(written.prose)
    yield from ("\n".join([files.text(path), *said[path]]) for path in files.contents)
    yield "\n".join(rule.lead.written.prose for rule in draft.memory.by_hand.values())
    for file in INSTRUCTION_FILES.values():
        text = ""
        with suppress(RefusedError):  # one that cannot be read holds nothing
            text = outside_region(file.path, draft.context.workspace.read_text(file.path))
        yield text


def _committed(draft: Draft, head: str, afresh: bool) -> list[Lost]:
    """Only the commits since the last scan are read."""
    workspace, settings = draft.context.workspace, draft.context.settings
    git, globs = workspace.git, [*layout.USUAL_SOURCES, *settings.all_sources]
    known = {*draft.files.parsed, *(seen.source for seen in draft.state.seen.values())}
    named = sorted(p for p in known if not layout.is_generated(p) and not matches(p, globs))

    def scan(last: _Scan | None) -> _Scan:
        if afresh or not last or not (last.head == head or is_ancestor(git, last.head, head)):
            last = _Scan("", [])
        if last.head == head:
            return last
        changes = [
            change
            for change in rewrites(git, globs, named[:_MOST_NAMED], head, last.head)
            if change.path in named or matches(change.path, globs)
            if not is_excluded(change.path, settings.exclude)
            if not layout.is_generated(change.path)
        ]
        return _Scan(head, [*_lost_in(draft, changes), *last.found])

    cache = Cache(workspace.cache / "lost-lessons", _Scan)
    inputs = globs, named, settings.exclude, sorted(git.shallow_roots()), allowed()
    found = cache.update(repr(inputs), scan).found
    cache.save()
    return found


def _uncommitted(draft: Draft) -> Iterator[Lost]:
    git, contents = draft.context.workspace.git, draft.files.contents
    known = {*draft.files.parsed, *(seen.source for seen in draft.state.seen.values())}
    changes = [
        change
        for change in uncommitted_rewrites(git, {path.partition("/")[0] for path in known})
        if change.path in known and not layout.is_generated(change.path)
        if not is_excluded(change.path, draft.context.settings.exclude)
    ]
    old = Blobs(git).read({change.old for change in changes})
    for change in changes:
        before, after = old.get(change.old, b""), contents.get(change.path, b"")
        yield from _compare(change, before, after, partial(_entries, draft.files.segments))


def _lost_in(draft: Draft, changes: Sequence[Rewrite]) -> Iterator[Lost]:
    workspace = draft.context.workspace
    blobs = Blobs(workspace.git)
    # Never saved: it only spares parsing the parts that neighbouring versions share.
    read = partial(_entries, Cache(workspace.cache / "sources", Segment))
    for first in range(0, len(changes), _AT_ONCE):
        draft.context.progress("Reading old versions", first, len(changes))
        batch = changes[first : first + _AT_ONCE]
        contents = blobs.read({id_ for change in batch for id_ in (change.old, change.new) if id_})
        for change in batch:
            before, after = (contents.get(id_ or "", b"") for id_ in (change.old, change.new))
            yield from _compare(change, before, after, read)


def _compare(
    change: Rewrite, before: bytes, after: bytes, read: Callable[[str, bytes], list[ParsedEntry]]
) -> Iterator[Lost]:
    if set(before.splitlines()) <= {*after.splitlines(), b""}:  # most changes only append
        return
    text = redact(after.decode(errors="replace"))
    for written in reversed(dropped(read(change.path, before), read(change.path, after), text)):
        yield Lost(replace(written, text=redact(written.text)), change.old)


def _entries(segments: Cache[Segment], path: str, content: bytes) -> list[ParsedEntry]:
    with suppress(RefusedError):  # too large, or not UTF-8
        return list(read_screened(content, path, segments.get).reading.entries)
    return []
