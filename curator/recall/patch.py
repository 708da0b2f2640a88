"""Read the lesson files and cards that have changed since the index was built, and those alone.

This runs inside a hook, without the ledger. What only the ledger can decide waits for the rebuild.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.errors import RefusedError
from curator.journal import Segment, read_screened
from curator.journal.lines import MAX_FILE_BYTES
from curator.journal.scope import scoped
from curator.model import Card, ParsedEntry
from curator.recall.document import (
    MOST_TOKENS,
    Document,
    one_line,
    outside,
    rules_of,
    stated,
    topics_of,
)
from curator.recall.index import Patch, RecallIndex, today
from curator.recall.postings import postings_beside
from curator.recall.query import REPORTED, Lesson, note
from curator.recall.triggers.guess import triggers_of
from curator.screening.findings import allow
from curator.store import layout
from curator.store.globs import is_excluded
from curator.store.local import EACH_FILE, stamps
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.phrases import shorten
from curator.text.regions import find_region
from curator.text.tokens import searched_rarity
from curator.text.words import words

if TYPE_CHECKING:
    from curator.store.cache import Cache

_SHORT_FILE = 4_000  # bytes. It is parsed sooner than the cache is opened
_MOST_PARSED = 64_000  # bytes in one piece, which no deadline could interrupt
_MOST_ADDED = 50  # entries, the last in their files first


class Known(NamedTuple):
    """An entry, as the index has it."""

    id: str
    key: str
    pattern: str
    file: str  # empty unless it is in a lesson file
    mark: str
    wording: str
    sessions: int
    plain: bool  # it is told, and with no condition or decision that the ledger would add


class Place(NamedTuple):
    """How one scope's workspace was read."""

    scope: str
    root: str
    globs: list[str]
    exclude: list[str]
    not_secrets: list[str]
    sources: list[str]
    card_folder: str
    cards: dict[str, tuple[str, str]]  # by name: the stamp, and the entry's id
    refused: list[list[str]]  # the stems of each rejected, muted, superseded or expired wording
    regions: dict[str, str]  # by instruction file: what `region_mark` gave


def mark_of(written: ParsedEntry) -> str:
    """Changes with all that decides whether and how it is told."""
    said = written.statement, written.prose, written.feedback, written.hazard, written.fields
    return digest(repr(said), 8)


def wording_of(written: ParsedEntry) -> str:
    return digest(written.statement.casefold().strip(" .!"))


def region_mark(workspace: Workspace, path: str) -> str:
    """An edit of our part of an instruction file is a decision, which only the ledger can weigh."""
    with suppress(RefusedError):
        text = workspace.read_text(path)
        return digest(text[slice(*span)]) if (span := find_region(path, text)) else ""
    return "unreadable"


def card_stamps(folder: str) -> dict[str, str]:
    """By name."""
    with suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208 - pathlib is slow for thousands of files
        return dict(zip(names, stamps(f"{folder}/{n}" for n in names).values(), strict=True))
    return {}


def make_patch(index: RecallIndex, deadline: float) -> tuple[Patch | None, dict[str, str]]:
    """With the stamps that it holds for. None if more has changed than lessons and cards."""
    before = index.about("stamps")
    now = stamps(before)
    changed = {path for path, stamp in now.items() if stamp != before[path]}
    if not changed.issubset(index.about("narrow")):
        return None, now
    ended: list[int] = []
    new: list[Document] = []
    for place in index.about("places"):
        changes = _Changes(index, Place(*place), deadline)
        if changes.has_decision(changed):
            return None, now
        now |= changes.read(changed)
        ended += changes.ended()
        new += changes.documents()
    rows = enumerate(new, index.size())
    triggers = [(key, part, row, detail) for row, d in rows for key, part, detail in triggers_of(d)]
    postings = [(t, p.weight, [*p.rows], [*p.scores]) for t, p in postings_beside(index, new)]
    return Patch(ended, [each.lesson for each in new], triggers, postings), now


class _Changes:
    """Those of one workspace."""

    def __init__(self, index: RecallIndex, place: Place, deadline: float) -> None:
        self._index, self._place, self._deadline = index, place, deadline
        self._workspace = Workspace(Path(place.root), offline=True)
        self._written: dict[str, ParsedEntry] = {}  # by key: all in the files that were read
        self._gone: list[Known] = []
        self._altered: list[Known] = []  # under the same key
        self._carded: list[Known] = []  # their cards have changed
        self._cards: dict[str, Card | None] = {}  # the changed ones, by name

    def has_decision(self, changed: set[str]) -> bool:
        return any(
            f"{self._place.root}/{path}" in changed and region_mark(self._workspace, path) != mark
            for path, mark in self._place.regions.items()
        )

    def read(self, changed: set[str]) -> dict[str, str]:
        """Gives the stamps of the lesson files that are new."""
        place, root = self._place, self._place.root
        allow(place.not_secrets)
        paths = [path for path in place.sources if f"{root}/{path}" in changed]
        of_cards = changed & {place.card_folder + EACH_FILE, place.card_folder}
        new = self._new_files() if len(changed) > len(paths) + len(of_cards) else []
        new_stamps = stamps(f"{root}/{path}" for path in new)
        self._read_files([*paths, *new])
        for old in self._known("file", (f"{root}/{path}" for path in paths)):
            if old.key not in self._written:
                self._gone.append(old)
            elif old.mark != mark_of(self._written[old.key]):
                self._altered.append(old)
        if of_cards:
            self._read_cards()
        return new_stamps

    def ended(self) -> Iterator[int]:
        """The rows that may no longer hold."""
        touched = [*self._gone, *self._carded]
        patterns = {old.pattern for old in (*self._altered, *self._superseded)}
        patterns.update(old.pattern for old in touched if not old.plain)
        ids = {old.id for old in touched}
        wanted = patterns.union(old.pattern for old in touched)
        query = "SELECT DISTINCT row FROM lessons, json_each(needs) WHERE value IN among"
        for (row,) in self._index.select(query, wanted) if wanted else ():
            lesson = self._index.lesson(row)
            # The other entries of a plain pattern go on speaking for themselves.
            is_other = lesson.id in wanted - patterns and ids.isdisjoint(
                (lesson.origin, lesson.entry)
            )
            if not is_other:
                yield row

    def documents(self) -> Iterator[Document]:
        replaced = {old.pattern for old in self._superseded}
        again = {old.key: old for old in (*self._altered, *self._carded) if old.plain}
        for key, known in [*again.items(), *self._new_entries()][-_MOST_ADDED:]:
            written = self._written.get(key)
            is_ended = known.pattern in replaced or any(_is_named(known, r) for r in self._replaces)
            if written and not is_ended and _may_be_told(written) and not self._is_late():
                yield from _documents(self._place.scope, known, written, self._cards_of(known))

    def _new_entries(self) -> Iterator[tuple[str, Known]]:
        if not all(old.plain for old in self._gone):
            return  # one may be that entry in other words, and so inherit what was decided
        there = {old.key for old in self._known("key", self._written)}
        new = [each for key, each in self._written.items() if key not in there][-_MOST_ADDED:]
        copies = self._known("wording", map(wording_of, new))
        for written in new:
            alike = [old for old in copies if old.wording == wording_of(written)]
            alike += self._named(written.fields.same_as)
            if all(old.plain for old in alike) and not self._is_like_a_refused(written):
                key = written.key
                pattern, sessions = (alike[0].pattern, alike[0].sessions) if alike else ("", 1)
                yield key, Known(key, key, pattern or f"p{key[1:]}", "", "", "", sessions, True)

    def _is_like_a_refused(self, written: ParsedEntry) -> bool:
        """Wider than the matcher's near copies, since a mistake here only makes a lesson late."""
        stems = set(words(written.statement))
        return any(
            2 * len(stems.intersection(other)) >= max(len(stems), len(other))
            for other in self._place.refused
        )

    @cached_property
    def _replaces(self) -> set[str]:
        return {name for each in self._written.values() for name in each.fields.supersedes}

    @cached_property
    def _superseded(self) -> list[Known]:
        return self._named(self._replaces)

    def _named(self, references: Iterable[str]) -> list[Known]:
        """By an entry's or a pattern's id, or the start of one."""
        starts = [_digits(reference) for reference in references]
        query = """SELECT entries.* FROM entries, among
            WHERE instr(id, '-' || value) OR instr(pattern, '-' || value)"""
        return [Known(*row) for row in self._index.select(query, starts)] if starts else []

    def _known(self, column: str, values: Iterable[str]) -> list[Known]:
        query, among = f"SELECT * FROM entries WHERE {column} IN among", list(values)
        return [Known(*row) for row in self._index.select(query, among)] if among else []

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _new_files(self) -> list[str]:
        from curator.journal.places import is_plain_file, usual_files

        workspace, place = self._workspace, self._place
        found = {*workspace.find(place.globs), *usual_files(workspace, besides=place.sources)}
        return [
            path
            for path in sorted(found.difference(place.sources))
            if not is_excluded(path, place.exclude) and not layout.is_generated(path)
            if is_plain_file(workspace, path)
        ]

    def _read_files(self, paths: Iterable[str]) -> None:
        """One that cannot be read, or not in time, counts as empty."""
        for path in paths:
            with suppress(RefusedError, TimeoutError):
                data = b"" if self._is_late() else self._workspace.read(path, MAX_FILE_BYTES + 1)
                known = {old.key for old in self._known("file", [f"{self._place.root}/{path}"])}
                reading = read_screened(data or b"", path, self._segment, known).reading
                for written in scoped(reading, self._workspace.root, path).entries:
                    self._written.setdefault(written.key, written)

    def _segment(self, name: str, data: bytes, parse: Callable[[], Segment]) -> Segment:
        def in_time() -> Segment:
            if len(data) > _MOST_PARSED or self._is_late():
                raise TimeoutError
            return parse()

        is_short = len(data) < _SHORT_FILE and "_segments" not in vars(self)
        return in_time() if is_short else self._segments.get(name, data, in_time)

    @cached_property
    def _segments(self) -> "Cache[Segment]":
        from curator.store.cache import Cache

        return Cache(self._workspace.cache / "sources", Segment)

    def _read_cards(self) -> None:
        before, now = self._place.cards, card_stamps(self._place.card_folder)
        names = [n for n in {*before, *now} if n not in before or before[n][0] != now.get(n)]
        self._cards = {name: self._card(name) for name in sorted(names)}
        owners = {before[name][1] for name in names if name in before}
        owners.update(card.entry for card in self._cards.values() if card)
        self._carded = list({*self._known("id", owners), *self._known("key", owners)})
        files = {old.file for old in self._carded if old.file and old.key not in self._written}
        self._read_files(file.removeprefix(f"{self._place.root}/") for file in sorted(files))

    def _card(self, name: str) -> Card | None:
        from curator.cards.card import MOST_BYTES, parse_card
        from curator.cards.verify import screened

        if self._is_late():
            raise TimeoutError  # no patch then, since an unread card may end any lesson
        path = f"{layout.CARDS}/{name}"
        with suppress(RefusedError):
            data = name.lower().endswith(".md") and self._workspace.read(path, MOST_BYTES + 1)
            return screened(parse_card(path, data)) if data else None
        return None

    def _cards_of(self, known: Known) -> Sequence[Card]:
        names = (name for name, (_, owner) in self._place.cards.items() if owner == known.id)
        cards: Mapping[str, Card | None] = {n: self._card(n) for n in names} | self._cards
        return [card for card in cards.values() if card and card.entry in (known.id, known.key)]


def _digits(reference: str) -> str:
    return reference.strip().lower().rpartition("-")[2] or "none"


def _is_named(known: Known, reference: str) -> bool:
    return known.id[2:].startswith(_digits(reference))


def _may_be_told(written: ParsedEntry) -> bool:
    """By what it says of itself. memory/attention.py has the whole rule."""
    fields = written.fields
    has_expired = fields.expires and str(fields.expires) < today()
    has_caveat = written.feedback == "b" and fields.notes
    is_held = written.hazard or fields.confidence == "auto"
    return not (is_held or has_expired or has_caveat or written.flagged or fields.superseded)


def _documents(
    scope: str, known: Known, written: ParsedEntry, all_cards: Sequence[Card]
) -> Iterator[Document]:
    """None blocks anything: that takes a person's word, which the ledger and git hold."""
    cards = [card for card in all_cards if card.lesson]
    if all_cards and not cards:
        return
    first = next((card.rule for card in cards if card.rule), written.statement)
    label = REPORTED if written.fields.correction or written.fields.pinned else ""
    own = stated(known.id, written, cards)
    for advice, its in rules_of(first, own, cards, any(card.always for card in cards)):
        lesson = Lesson(
            id=known.pattern,
            entry=known.id,
            statement=one_line(label + advice),
            sessions=max(known.sessions, 1),
            source=shorten(one_line(written.source), 80),
            line=written.line,
            scope=scope,
            tokens=0,
            may_block=False,
            in_summary=False,
            commit=None,
            topics=topics_of(advice, written, searched_rarity),
            origin=known.id,
            part="" if advice == first else f" {digest(advice, 6)}",
            has_card=any(card.has_triggers or card.always for card in cards),
            muted_in=outside(written),
            instruction_files=written.instruction_files,
        )
        tokens = len(note(lesson, "").encode()) // 3 + 1  # seldom too few, and needs no tokenizer
        if tokens <= MOST_TOKENS:
            yield Document(lesson._replace(tokens=tokens), advice, written, None, its)
