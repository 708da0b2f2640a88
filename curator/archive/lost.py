"""Find the lessons that git history holds and the files have lost. Nothing is fetched."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from curator.agents import INSTRUCTION_FILES
from curator.agents.loading import is_instruction_file
from curator.errors import RefusedError
from curator.git.history import (
    Rewrite,
    first_addition_of,
    first_day,
    is_ancestor,
    rewrites,
    uncommitted_rewrites,
)
from curator.git.line_history import Origin, past_origins
from curator.git.objects import Blobs
from curator.git.run import GitError
from curator.journal import Segment, read_screened
from curator.memory import entry_edits
from curator.memory.sessions import Dated, date_entries, new_file_corrections
from curator.memory.state import PendingState
from curator.model import ParsedEntry
from curator.screening import redact
from curator.screening.findings import allowed
from curator.store import layout
from curator.store.cache import Cache
from curator.store.globs import is_excluded, matches
from curator.store.records import Gone
from curator.text.negations import sides
from curator.text.phrases import counted
from curator.text.regions import outside_region
from curator.text.words import split_words, words

_PHRASE = 3  # words
_STANDS = 0.6  # of an entry's phrases, found in one text
_REWORDED = 0.55  # of their stems, shared with an entry that came as it went
_RETITLED = 0.3  # is enough under the same heading
_AT_ONCE = 25  # changes whose files are in memory together
_MOST_NAMED = 200  # more would not fit on a command line
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n(?![ \t]*\w)")  # not where a line was only wrapped

_Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Lost:
    written: ParsedEntry  # redacted, since what was deleted may have been deleted for a reason
    blob: str  # the last version of its file that had it


@dataclass(frozen=True)
class _Scan:
    head: str
    found: list[Lost]  # newest first


def lost_lessons(pending: PendingState, afresh: bool = False) -> list[Lost]:
    """Oldest first. `afresh` reads all history again, as a partial clone may have gained files."""
    git = pending.context.workspace.git
    head = git.head() if git.folder else None
    if not head:
        return []
    try:
        past = [*_uncommitted(pending), *_committed(pending, head, afresh)]
    except GitError:  # a clone without old trees
        return []
    candidates: dict[str, Lost] = {}
    for lost in past:
        id_ = pending.ledger.id_of(lost.written.key)
        # A wording that was undone. Its question is asked again instead.
        is_undone = lost.written.source.startswith(layout.WORDED) and id_ not in pending.ledger.seen
        if not is_undone and not _is_accounted_for(pending, id_):
            candidates.setdefault(id_, lost)
    entries = _without_standing([lost.written for lost in candidates.values()], _texts(pending))
    return [candidates[pending.ledger.id_of(w.key)] for w in reversed(_last_wordings(entries))]


def tell_of_lost_lessons(pending: PendingState) -> None:
    """On the first run, and on one that finds entries gone. `health` always says how many."""
    is_news = not pending.ledger.clock or any(
        isinstance(record, Gone) for record in pending.records
    )
    if is_news and (lost := lost_lessons(pending)):
        pending.warn(
            f"Git history holds {counted(len(lost), 'lesson')} that the files have lost. "
            "`curator recover` lists them, for you to pick from."
        )


def with_dates(pending: PendingState, lost: Sequence[Lost]) -> Iterator[tuple[ParsedEntry, Dated]]:
    """As a run would have dated each entry while its file still had it."""
    if not lost:
        return
    git = pending.context.workspace.git
    versions: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in lost:
        versions[each.written.source, each.blob].add(each.written.key)
    blobs = {blob for _, blob in versions}
    origins = past_origins(git, sorted({path for path, _ in versions}), blobs)
    contents, began = Blobs(git).read(blobs), first_day(git)
    dates: dict[str, Dated] = {}
    for (path, blob), keys in versions.items():
        entries, lines = pending.files.parse(path, contents[blob]).entries, origins.get(blob, ())
        # A partial clone cannot trace lines, but it knows which commit wrote this version.
        whole = None if lines else first_addition_of(git, blob)
        whole = whole or Origin(pending.today, git.author, None)
        corrections = new_file_corrections([(entries, lines)], whole, began)
        days = date_entries(entries, lines, whole, corrections=corrections)
        dates |= {w.key: day for w, day in zip(entries, days, strict=True) if w.key in keys}
    yield from ((each.written, dates[each.written.key]) for each in lost)


def _is_accounted_for(pending: PendingState, id_: str) -> bool:
    """It is in a file or in the archive, or a decision retired it."""
    state = pending.ledger
    if id_ not in state.seen:
        return False
    return state.about(state.pattern_of(id_)).is_retired or id_ not in state.gone


def _texts(pending: PendingState) -> Iterator[str]:
    """Wherever a lesson may have moved to. MEMORY.md's own bullets only quote lessons."""
    files = pending.files
    said: dict[str, list[str]] = defaultdict(list)
    for written, _ in files.found:
        said[written.source].append(written.prose)
    yield from ("\n\n".join([files.text(path), *said[path]]) for path in files.contents)
    by_hand = pending.memory.by_hand.values()
    yield "\n\n".join(rule.representative.written.prose for rule in by_hand)
    for file in INSTRUCTION_FILES.values():
        text = ""
        with suppress(RefusedError):  # one that cannot be read holds nothing
            text = outside_region(file.path, pending.context.workspace.read_text(file.path))
        yield text


def _known_sources(pending: PendingState) -> set[str]:
    """Not the instruction files: what leaves one was taken out on purpose."""
    paths = {*pending.files.parsed, *(seen.source for seen in pending.ledger.seen.values())}
    return {path for path in paths if not is_instruction_file(path)}


def _committed(pending: PendingState, head: str, afresh: bool) -> list[Lost]:
    """Only the commits since the last scan are read."""
    workspace, settings = pending.context.workspace, pending.context.settings
    git, globs = workspace.git, [*layout.USUAL_SOURCES, *settings.all_sources]
    known = _known_sources(pending)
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
        return _Scan(head, [*_lost_in(pending, changes), *last.found])

    cache = Cache(workspace.cache / "lost-lessons", _Scan)
    inputs = globs, named, settings.exclude, sorted(git.shallow_roots()), allowed()
    found = cache.update(repr(inputs), scan).found
    cache.save()
    return found


def _uncommitted(pending: PendingState) -> Iterator[Lost]:
    git, contents = pending.context.workspace.git, pending.files.contents
    known = _known_sources(pending)
    changes = [
        change
        for change in uncommitted_rewrites(git, {path.partition("/")[0] for path in known})
        if change.path in known and not layout.is_generated(change.path)
        if not is_excluded(change.path, pending.context.settings.exclude)
    ]
    old = Blobs(git).read({change.old for change in changes})
    for change in changes:
        before, after = old.get(change.old, b""), contents.get(change.path, b"")
        yield from _compare(change, before, after, partial(_entries, pending.files.segments))


def _lost_in(pending: PendingState, changes: Sequence[Rewrite]) -> Iterator[Lost]:
    workspace = pending.context.workspace
    blobs = Blobs(workspace.git)
    # Never saved: it only spares parsing the parts that neighbouring versions share.
    read = partial(_entries, Cache(workspace.cache / "sources", Segment))
    for first in range(0, len(changes), _AT_ONCE):
        pending.context.progress("Reading old versions", first, len(changes))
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
    for written in reversed(_dropped(read(change.path, before), read(change.path, after), text)):
        yield Lost(replace(written, text=redact(written.text)), change.old)


def _entries(segments: Cache[Segment], path: str, content: bytes) -> list[ParsedEntry]:
    with suppress(RefusedError):  # too large, or not UTF-8
        return list(read_screened(content, path, segments.get).reading.entries)
    return []


def _dropped(
    before: Sequence[ParsedEntry], after: Sequence[ParsedEntry], text: str
) -> list[ParsedEntry]:
    """The entries that one change took out of a file, leaving nothing in their place.

    `text` is the file afterwards. An entry that was struck out or retired is still in it.
    """
    old, new = {w.key: w for w in before}, {w.key: w for w in after}
    gone = [written for key, written in old.items() if key not in new]
    came = [written for key, written in new.items() if key not in old]
    gone = _without_standing(gone, [text])
    return [written for written in gone if not any(_rewords(other, written) for other in came)]


def _without_standing(entries: Sequence[ParsedEntry], texts: Iterable[str]) -> list[ParsedEntry]:
    """Leaves out the entries whose words, or most of them, are in a text that agrees with them."""
    left = [(written, set(_phrases(written.prose))) for written in entries]
    for text in texts:
        if not left:
            break
        sizes = {len(phrase) for _, own in left for phrase in own}
        wanted = {phrase for _, own in left for phrase in own}
        there = {phrase for size in sizes for phrase in _phrases(text, size) if phrase in wanted}
        alike = [written for written, own in left if _mostly(own, there)]
        standing = {written.key for written in _not_reversed(alike, text)}
        left = [(written, own) for written, own in left if written.key not in standing]
    return [written for written, _ in left]


def _not_reversed(entries: Sequence[ParsedEntry], text: str) -> Iterator[ParsedEntry]:
    """Each is judged by the line or sentence that is most like its statement."""
    pieces = [*text.split("\n"), *_SENTENCE_END.split(text)] if entries else []
    worded = {piece: set(split_words(piece)) for piece in pieces}
    for written in entries:
        own = set(split_words(written.statement))
        scores = {piece: _shared(own, theirs) for piece, theirs in worded.items()}
        if not _opposes(written.statement, max(scores, key=scores.__getitem__)):
            yield written


def _opposes(one: str, other: str) -> bool:
    """Whether they swap what to do and what not to do, or clash more than they agree."""
    (do, dont), (other_do, other_dont) = _stance(one), _stance(other)
    forbidden, allowed_now = do & other_dont, dont & other_do
    agreed = do & other_do | dont & other_dont
    return bool(forbidden and allowed_now) or len(forbidden | allowed_now) > len(agreed)


def _stance(advice: str) -> tuple[set[str], set[str]]:
    """The stems that it is only for, and those that it is only against."""
    do, dont = (set(words(side)) for side in sides(advice))
    return do - dont, dont - do


def _last_wordings(newest_first: Iterable[ParsedEntry]) -> list[ParsedEntry]:
    """One of each entry that was lost several times, in slightly different words."""
    kept: list[ParsedEntry] = []
    sittings: dict[str, list[tuple[str, set[_Phrase]]]] = {}
    for written in newest_first:
        own = set(_phrases(written.prose))
        others = sittings.setdefault(entry_edits.signature(written), [])
        alike = (statement for statement, phrases in others if _mostly(own, phrases))
        if all(_opposes(written.statement, statement) for statement in alike):
            others.append((written.statement, own))
            kept.append(written)
    return kept


def _rewords(new: ParsedEntry, old: ParsedEntry) -> bool:
    if entry_edits.signature(new) != entry_edits.signature(old):
        return False  # another day's entry, however alike
    ours, theirs = set(words(new.prose)), set(words(old.prose))
    same_title = _title(new) and _title(new) == _title(old)
    needed = _RETITLED if same_title or old.session else _REWORDED
    return _shared(ours, theirs) >= needed and not _opposes(new.statement, old.statement)


def _shared(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def _title(written: ParsedEntry) -> list[str]:
    first = written.text.partition("\n")[0]
    return split_words(first) if first.startswith("#") else []


def _phrases(text: str, size: int = _PHRASE) -> Iterator[_Phrase]:
    found = split_words(text)
    return zip(*(found[n:] for n in range(min(size, len(found)))), strict=False)


def _mostly(own: set[_Phrase], there: set[_Phrase]) -> bool:
    return len(own & there) >= _STANDS * len(own)
