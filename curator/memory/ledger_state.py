"""The fold of the ledger: what all its records add up to."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import NamedTuple

import msgspec

from curator.memory.summary_file import Line, marks_of, stamp_of
from curator.model import Entry, Pair, Verdict, pair
from curator.store import records as f
from curator.store.ledger import Page
from curator.store.records import Listed, Rendered, Shown


class Renders:
    def __init__(self) -> None:
        self.latest: list[str] = []  # several after branches merge
        self.lines: dict[str, set[str]] = defaultdict(set)  # all ever generated, by pattern
        self.statements: dict[str, set[str]] = defaultdict(set)
        self._by_stamp: dict[str, Rendered] = {}

    def add(self, render: Rendered) -> None:
        if render.base is None or render.base in self._by_stamp:
            self._by_stamp.setdefault(render.stamp, render)
        self.latest = sorted({*self.latest} - {*render.after} | {render.stamp})
        for pattern, shown in render.bullets.items():
            if shown:
                self.lines[pattern].update(shown.lines)
                self.statements[pattern].add(shown.statement)

    def knows(self, stamp: str) -> bool:
        return stamp in self._by_stamp

    def shown(self, stamp: str | None) -> dict[str, Shown]:
        bullets: dict[str, Shown | None] = {}
        while stamp in self._by_stamp:
            render = self._by_stamp[stamp]
            bullets.update({p: shown for p, shown in render.bullets.items() if p not in bullets})
            stamp = render.base
        return {pattern: shown for pattern, shown in bullets.items() if shown}

    def current(self) -> dict[str, Shown]:
        """The bullets of the latest render, or of each branch's after a merge."""
        return {p: shown for stamp in self.latest for p, shown in self.shown(stamp).items()}

    def fact_for(self, stamp: str, shown: dict[str, Shown]) -> Rendered | None:
        """The fact for a new render, or None if it is the present one."""
        if self.latest == [stamp] or not (shown or self.latest):
            return None
        base = next((s for s in self.latest if s in self._by_stamp), None)
        old = self.shown(base)
        changed = {p: shown.get(p) for p in sorted({*old, *shown}) if old.get(p) != shown.get(p)}
        return Rendered(stamp, base, tuple(self.latest), changed)


class Listings:
    """The versions of the summary and of each region."""

    def __init__(self) -> None:
        self.latest: dict[str, set[str]] = defaultdict(set)  # by file; several after a merge
        self.after: dict[tuple[str, str], tuple[str, ...]] = {}  # by file and stamp
        self.lesson_of: dict[str, str] = {}  # by the mark of each line ever generated
        self._by_stamp: dict[str, dict[str, str]] = {}

    def add(self, listed: Listed) -> None:
        if listed.lines:
            self._by_stamp.setdefault(listed.stamp, listed.lines)
        self.lesson_of |= listed.lines
        self.latest[listed.file] = self.latest[listed.file] - {*listed.after} | {listed.stamp}
        self.after[listed.file, listed.stamp] = listed.after

    def lines(self, stamp: str | None) -> dict[str, str]:
        return self._by_stamp.get(stamp or "", {})

    def facts_for(self, written: Mapping[str, Sequence[Line]]) -> Iterator[Listed]:
        """A fact for each file whose lines are not its present ones. Equal lines are told once."""
        told = set(self._by_stamp)
        for file, lines in written.items():
            stamp, latest = stamp_of(lines), self.latest[file]
            if latest != {stamp} and (lines or latest):
                new = {} if stamp in told else marks_of(lines)
                yield Listed(file, stamp, tuple(sorted(latest)), new)
                told.add(stamp)


class LastRuling(NamedTuple):
    ruling: f.Confirm | f.Reject | f.Supersede
    moment: tuple[dt.date, int]
    serial: int


@dataclass
class PatternDecisions:
    """What has been recorded about one pattern."""

    promotion: f.Promoted | None = None
    promoted_on: dt.date | None = None
    last_ruling: LastRuling | None = None
    statement: str | None = None
    category: str | None = None
    context: str | None = None
    pin: f.Pin | None = None
    lead: str | None = None
    combine: bool = False
    hidden_lines: frozenset[str] = frozenset()
    rulings: list[tuple[dt.date, f.Ruling]] = field(default_factory=list)

    @property
    def has_decision(self) -> bool:
        """Whether it has a status that joining another pattern could overturn."""
        return bool(self.promotion or self.last_ruling)


def founded_by(entry: str) -> str:
    return "p" + entry[1:] if entry.startswith("e") else entry


class LedgerState:
    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self.clock = 0
        self.began: dt.date | None = None
        self.seen: dict[str, f.Seen] = {}
        self.ids: dict[str, str] = {}  # by the hash of any text that the entry has had
        self.gone: dict[str, f.Gone] = {}
        self.verdicts: dict[Pair, Verdict] = {}
        self.opinions: dict[Pair, f.Opinion] = {}
        self.disputes: set[Pair] = set()
        self.judged: set[str] = set()
        self.batches: dict[str, f.Matched] = {}
        self.joins: dict[str, f.Joined] = {}
        self.redirects: dict[str, str] = {}
        self.decided: dict[str, PatternDecisions] = defaultdict(PatternDecisions)
        self.apart: set[Pair] = set()  # entries that a ruling parted
        self.distinct: list[Pair] = []
        self.links: list[Pair] = []
        self.opened: dict[str, tuple[Pair, dt.date]] = {}
        self.resolved: list[f.Resolve] = []
        # By item, and then by file and words: an entry may have been archived in two wordings.
        self.archived: dict[str, dict[tuple[str, str], tuple[f.Archived, dt.date]]] = {}
        self.compared: dict[str, set[str]] = {}
        self.declined: set[str] = set()
        self.cleared: set[str] = set()  # hazardous texts that a person confirmed, by their hash
        self.restored: dict[str, dt.date] = {}
        self.renders = Renders()
        self.listings = Listings()
        self._homes: dict[str, str] = {}
        self._rulings = 0
        for page in pages:
            self.clock, self.began = page.clock, self.began or page.day
            for fact in page.facts:
                self.apply(fact, page.day)

    def resolve(self, pattern: str) -> str:
        """The id that a pattern goes by now."""
        while pattern in self.redirects:
            pattern = self.redirects[pattern]
        return pattern

    def resolve_pair(self, sides: Pair) -> Pair:
        return pair(self.resolve(sides[0]), self.resolve(sides[1]))

    def pattern_of(self, entry: str) -> str:
        return self.resolve(self._homes.get(entry) or founded_by(entry))

    def about(self, pattern: str) -> PatternDecisions:
        return self.decided.get(pattern) or _UNDECIDED

    def trusts(self, entry: Entry) -> bool:
        return not entry.written.hazard or self.text_hash(entry.id) in self.cleared

    def text_hash(self, entry: str) -> str:
        return self.seen[entry].key or entry

    def opposed(self) -> set[Pair]:
        """Entries that an author or an outside judge set against each other."""
        return self.disputes | {p for p, o in self.opinions.items() if o.verdict == "opposite"}

    def open_batches(self) -> list[str]:
        """The batches that no later one has built on: several after branches merge."""
        followed = {earlier for batch in self.batches.values() for earlier in batch.after}
        return sorted(self.batches.keys() - followed)

    def apply(self, fact: f.Fact, day: dt.date) -> None:
        match fact:
            case f.Seen():
                self._see(fact)
            case f.Judged():
                for other, verdict in fact.verdicts.items():
                    self.verdicts.setdefault(pair(fact.entry, other), _verdict(verdict))
            case f.Joined():
                self._join(fact)
            case f.Gone():
                self.gone[fact.entry] = fact
            case f.Matched():
                self.batches[fact.batch] = fact
                self.judged.update(fact.entries)
            case f.Rematched():
                self.verdicts, self.judged, self.batches = {}, set(), {}
            case f.Opinion():
                self.opinions[pair(*fact.entries)] = fact
            case f.Disputed():
                self.disputes.add(pair(*fact.entries))
            case f.Reopened():
                self._homes[fact.entry] = fact.pattern
                self.judged.discard(fact.entry)
                self.verdicts = {p: v for p, v in self.verdicts.items() if fact.entry not in p}
                self.opinions = {p: o for p, o in self.opinions.items() if fact.entry not in p}
            case f.Promoted():
                decided = self.decided[self.resolve(fact.pattern)]
                if not decided.promotion:
                    decided.promotion, decided.promoted_on = fact, day
            case f.Opened():
                self.opened.setdefault(fact.conflict, (fact.sides, day))
            case f.Archived():
                copies = self.archived.setdefault(fact.item, {})
                since = copies.pop((fact.left or fact.file, fact.was or fact.words), (fact, day))[1]
                copies[fact.file, fact.words] = fact, since
            case f.Compared():
                self.compared.setdefault(fact.instructions, set()).update(fact.entries)
            case f.Declined():
                self.declined.update(fact.proposals)
            case f.Restored():
                self.archived.pop(fact.item, None)
                self.restored[fact.item] = day
            case f.Rendered():
                self.renders.add(fact)
            case f.Listed():
                self.listings.add(fact)
            case f.Scrubbed():
                pass
            case _:
                self._rule(fact, day)

    def _see(self, fact: f.Seen) -> None:
        if first := self.seen.get(fact.entry):
            if not first.provisional:
                kept = {"day": first.day, "session": first.session, "provisional": False}
                fact = msgspec.structs.replace(fact, **kept)
            self.gone.pop(fact.entry, None)
        self.seen[fact.entry] = fact
        self.ids[fact.entry] = self.ids[fact.key or fact.entry] = fact.entry

    def _join(self, fact: f.Joined) -> None:
        # Another branch may have placed or ruled on either side meanwhile; that stands.
        into = self.resolve(fact.into)
        if fact.pattern in self.redirects or fact.pattern == into:
            return
        if self.about(fact.pattern).has_decision and self.about(into).has_decision:
            return
        sides = pair(fact.pattern, into)
        parted = (pair(self.pattern_of(a), self.pattern_of(b)) for a, b in self.apart)
        if sides not in parted and sides not in map(self.resolve_pair, self.distinct):
            self.joins[fact.pattern] = fact
            self._redirect(fact.pattern, into)

    def _redirect(self, pattern: str, into: str) -> None:
        if pattern == into:
            return
        self.redirects[pattern] = into
        if old := self.decided.pop(pattern, None):
            kept = self.decided[into]
            rulings = filter(None, (old.last_ruling, kept.last_ruling))
            kept.last_ruling = max(rulings, key=lambda last: last.serial, default=None)
            kept.hidden_lines, kept.rulings = (
                kept.hidden_lines | old.hidden_lines,
                kept.rulings + old.rulings,
            )
            for name in (attribute.name for attribute in fields(PatternDecisions)):
                setattr(kept, name, getattr(kept, name) or getattr(old, name))

    def _rule(self, ruling: f.Ruling, day: dt.date) -> None:
        pattern = self.resolve(ruling.pattern)
        decided = self.decided[pattern]
        decided.rulings.append((day, ruling))
        self._rulings += 1
        match ruling:
            case f.Confirm() | f.Reject() | f.Supersede():
                decided.last_ruling = LastRuling(ruling, (day, len(self.seen)), self._rulings)
                if isinstance(ruling, f.Confirm):
                    self.cleared.update(ruling.texts)
            case f.Reword():
                decided.statement = ruling.statement
            case f.Pin():
                decided.pin = ruling
            case f.Refile():
                decided.category = ruling.category
            case f.Mute():
                decided.hidden_lines |= {ruling.line}
            case f.Merge():
                into = self.resolve(ruling.into)
                self._redirect(pattern, into)
                merged = self.decided[into]
                merged.lead, merged.combine = ruling.lead or merged.lead, ruling.combine
            case f.Split():
                rest = [e for e in self.seen if self.pattern_of(e) == pattern]
                self._homes.update(dict.fromkeys(ruling.entries, ruling.into))
                others = [entry for entry in rest if entry not in ruling.entries]
                self.apart.update(pair(a, b) for a in ruling.entries for b in others[:_ANCHORS])
                if ruling.demote:
                    decided.promotion = decided.promoted_on = None
            case f.Distinguish():
                self.distinct.append((pattern, ruling.other))
            case f.Link():
                self.links.append((pattern, ruling.other))
            case f.Resolve():
                self.resolved.append(ruling)
                for side, context in zip(
                    (pattern, ruling.other), ruling.contexts or (), strict=False
                ):
                    kept = self.decided[self.resolve(side)]
                    kept.context = _both_contexts(kept.context, context)


def _both_contexts(old: str | None, new: str) -> str:
    """Each conflict that a pattern outlasts says one more thing about where it applies."""
    if not old or old.casefold() in new.casefold():
        return new
    return old if new.casefold() in old.casefold() else f"{old}; {new}"


_verdict = cache(Verdict._make)  # there are few different ones, and a great many pairs
_ANCHORS = 5  # enough of a pattern's entries to keep another apart from it, should some be deleted
_UNDECIDED = PatternDecisions()
