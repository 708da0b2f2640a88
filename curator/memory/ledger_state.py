"""The fold of the ledger: what all its records add up to."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import msgspec

from curator.matching import near_copy
from curator.memory.renders import Listings, Renders
from curator.model import Entry, Pair, Verdict, pair
from curator.screening import differ_in_redaction
from curator.store import records
from curator.store.ledger import Page
from curator.store.records import Listed, Rendered

BY_ANSWERS = "answers"  # in place of a matcher's name
EVERYWHERE = ""
_ANCHORS = 5  # enough of a pattern's entries to keep another apart from it, should some be deleted
_verdict = cache(Verdict._make)  # there are few different ones, and a great many pairs
_Matching = (
    records.Judged
    | records.Joined
    | records.Matched
    | records.Rematched
    | records.Opinion
    | records.Disputed
    | records.Reopened
    | records.Compared
)
_Upkeep = (
    records.Promoted
    | records.Opened
    | records.Archived
    | records.Restored
    | records.Declined
    | Rendered
    | Listed
    | records.RulesFor
)
_Regrouping = records.Merge | records.Split | records.Distinguish | records.Link | records.Resolve


class LastDecision(NamedTuple):
    decision: records.Confirm | records.Reject | records.Supersede
    moment: tuple[dt.date, int]
    serial: int


@dataclass
class PatternDecisions:
    """What has been recorded about one pattern."""

    promotion: records.Promoted | None = None
    promoted_on: dt.date | None = None
    last_decision: LastDecision | None = None
    statement: str | None = None
    category: str | None = None
    context: str | None = None
    pin: records.Pin | None = None
    representative: str | None = None
    combine: bool = False
    looked: int = 0  # when a person last stood behind its words, as a count of records
    hidden_lines: frozenset[str] = frozenset()
    muted: frozenset[str] = frozenset()  # globs, or `EVERYWHERE`
    decisions: list[tuple[dt.date, records.Decision]] = field(default_factory=list)

    @property
    def has_decision(self) -> bool:
        """Whether it has a status that joining another pattern could overturn."""
        return bool(self.promotion or self.last_decision)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.last_decision and isinstance(self.last_decision.decision, records.Confirm))

    @property
    def is_retired(self) -> bool:
        """Whether it was last rejected or superseded."""
        return bool(self.last_decision) and not self.is_confirmed

    @property
    def chosen_entry(self) -> str | None:
        """The one whose words a merge or the promotion settled on."""
        return self.representative or (self.promotion.representative if self.promotion else None)

    def muted_after(self, silence: records.Silence) -> frozenset[str]:
        if silence.lifted:
            return self.muted.difference(silence.files or self.muted)
        return self.muted.union(silence.files or [EVERYWHERE])


_UNDECIDED = PatternDecisions()


class LedgerState:
    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self.clock = 0
        self.began: dt.date | None = None
        self.seen: dict[str, records.Seen] = {}
        self.ids: dict[str, str] = {}  # by the hash of any text that the entry has had
        self.gone: dict[str, records.Gone] = {}
        self.verdicts: dict[Pair, Verdict] = {}
        self.opinions: dict[Pair, records.Opinion] = {}
        self.answers: dict[str, records.Answered] = {}
        self._outdated: dict[str, records.Answered] = {}  # in force again if the edit is undone
        self.lost_cards: set[str] = set()  # entries whose meaning was edited after their cards came
        self.disputes: set[Pair] = set()
        self.judged: set[str] = set()
        self.batches: dict[str, records.Matched] = {}
        self.joins: dict[str, records.Joined] = {}
        self.redirects: dict[str, str] = {}
        self.decided: dict[str, PatternDecisions] = defaultdict(PatternDecisions)
        self.apart: set[Pair] = set()  # entries that a decision parted
        self.parted: set[str] = set()  # entries that answers took out of a pattern
        self.distinct: list[Pair] = []
        self.links: list[Pair] = []
        self.opened: dict[str, tuple[Pair, dt.date]] = {}
        self.resolved: list[records.Resolve] = []
        # By item, and then by file and words: an entry may have been archived in two wordings.
        self.archived: dict[str, dict[tuple[str, str], tuple[records.Archived, dt.date]]] = {}
        self.compared: dict[str, set[str]] = {}
        self.declined: set[str] = set()
        self.cleared: set[str] = set()  # hazardous texts that a person confirmed, by their hash
        self.restored: dict[str, dt.date] = {}
        self.renders = Renders()
        self.listings = Listings()
        self.rule_agents: set[str] = set()  # those that rule files are installed for
        self._homes: dict[str, str] = {}
        self._decisions = 0
        # When things happened, as a count of the records so far.
        self._now = 0
        self._worded_at: dict[str, int] = {}  # by entry: when it came, or last changed its meaning
        self._answered_at: dict[str, int] = {}
        self._proposed_at: dict[str, int] = {}  # by entry for new cards, by pattern for a join
        self._redirected_at: dict[str, int] = {}
        self._bound_at: dict[str, int] = {}  # by pattern: when a person merged into or retired it
        for page in pages:
            self.clock, self.began = page.clock, self.began or page.day
            for record in page.records:
                self.apply(record, page.day)

    def resolve(self, pattern: str) -> str:
        """The id that a pattern goes by now."""
        while pattern in self.redirects:
            pattern = self.redirects[pattern]
        return pattern

    def resolve_pair(self, sides: Pair) -> Pair:
        return pair(self.resolve(sides[0]), self.resolve(sides[1]))

    def id_of(self, key: str) -> str:
        """The entry that has, or once had, the text with this hash. A new one goes by its hash."""
        return self.ids.get(key, key)

    def pattern_of(self, entry: str) -> str:
        return self.resolve(self._homes.get(entry) or founded_by(entry))

    def about(self, pattern: str) -> PatternDecisions:
        return self.decided.get(pattern) or _UNDECIDED

    def trusts(self, entry: Entry) -> bool:
        return not entry.written.hazard or self.text_hash(entry.id) in self.cleared

    def text_hash(self, entry: str) -> str:
        return self.seen[entry].key or entry

    def opposed(self) -> set[Pair]:
        """Entries that an author, an answer or an outside judge set against each other."""
        judged = (p for p, opinion in self.opinions.items() if opinion.verdict == "opposite")
        return {*self.disputes, *judged, *self.said_opposite()}

    def parted_patterns(self) -> list[Pair]:
        """Those that a person took for different lessons."""
        settled = [(r.pattern, r.other) for r in self.resolved if r.outcome != "dismissed"]
        return list(map(self.resolve_pair, self.distinct + settled))

    def said_same(self) -> list[Pair]:
        said = ((id_, o) for id_, answer in self.answers.items() for o in answer.same_as or ())
        return sorted({pair(*each) for each in said if self._speaks_of(*each)})

    def said_opposite(self) -> set[Pair]:
        said = ((id_, other) for id_, answer in self.answers.items() for other in answer.opposes)
        return {pair(*each) for each in said if self._speaks_of(*each)}

    def is_placed(self, entry: str) -> bool:
        """Whether an answer says which entries are the same as this one."""
        return self.overrules(entry, entry)

    def overrules(self, entry: str, other: str) -> bool:
        """Whether the answer about `entry` replaces the models' verdict on the two."""
        return self._speaks_of(entry, other) and self.answers[entry].same_as is not None

    def is_overruled(self, entries: Pair) -> bool:
        return self.overrules(*entries) or self.overrules(entries[1], entries[0])

    def standing_verdicts(self) -> dict[Pair, Verdict]:
        if not self.answers:
            return self.verdicts
        return {p: verdict for p, verdict in self.verdicts.items() if not self.is_overruled(p)}

    def _speaks_of(self, entry: str, other: str) -> bool:
        """An answer says nothing of what was written after it."""
        if entry not in self.answers:
            return False
        worded = max(self._worded_at.get(id_, 0) for id_ in (entry, other))
        return self._answered_at[entry] > worded

    def came_after(self, entry: str, moment: int) -> bool:
        """Whether its cards came, or it joined its pattern, after a person looked at that."""
        moments = (self._proposed_at.get(id_, 0) for id_ in (entry, *self._trail(entry)))
        return max(self._worded_at.get(entry, 0), *moments) > moment

    def was_answered_in(self, entry: str, moment: int) -> bool:
        """Whether an answer joined it to its pattern after a person looked at that."""
        joined = (p for p in self._trail(entry) if p in self.joins)
        by_answers = (p for p in joined if self.joins[p].by == BY_ANSWERS)
        return any(self._proposed_at.get(p, 0) > moment for p in by_answers)

    def is_bound(self, entry: str) -> bool:
        """Whether it was in its pattern when a person merged, rejected or superseded that."""
        since = 0
        for pattern in self._trail(entry):
            if self._bound_at.get(pattern, -1) >= since:
                return True
            since = max(since, self._redirected_at.get(pattern, 0))
        return False

    def before_answers(self, entry: str) -> str:
        """The pattern that it would be in without the joins that answers made."""
        for pattern in self._trail(entry):
            if pattern in self.joins and self.joins[pattern].by == BY_ANSWERS:
                break
        return pattern

    def _trail(self, entry: str) -> Iterator[str]:
        pattern: str | None = self._homes.get(entry) or founded_by(entry)
        while pattern:
            yield pattern
            pattern = self.redirects.get(pattern)

    def open_batches(self) -> list[str]:
        """The batches that no later one has built on: several after branches merge."""
        followed = {earlier for batch in self.batches.values() for earlier in batch.after}
        return sorted(self.batches.keys() - followed)

    def apply(self, record: records.Record, day: dt.date) -> None:
        self._now += 1
        if isinstance(record, records.Seen):
            self._see(record)
        elif isinstance(record, records.Gone):
            self.gone[record.entry] = record
        elif isinstance(record, records.Answered):
            self._answer(record)
        elif isinstance(record, records.Parted):
            self._part(record)
        elif isinstance(record, _Matching):
            self._note_matching(record)
        elif isinstance(record, _Upkeep):
            self._note_upkeep(record, day)
        elif not isinstance(record, records.Scrubbed):
            self._decide(record, day)

    def _note_matching(self, record: _Matching) -> None:
        match record:
            case records.Judged():
                for other, verdict in record.verdicts.items():
                    self.verdicts.setdefault(pair(record.entry, other), _verdict(verdict))
            case records.Joined() if self.may_join(record):
                self._join(record)
            case records.Matched():
                self.batches[record.batch] = record
                self.judged.update(record.entries)
            case records.Rematched():
                self.verdicts, self.judged, self.batches = {}, set(), {}
            case records.Opinion():
                self.opinions[pair(*record.entries)] = record
            case records.Disputed():
                self.disputes.add(pair(*record.entries))
            case records.Reopened():
                self._homes[record.entry], self._worded_at[record.entry] = record.pattern, self._now
                self.judged.discard(record.entry)
                self.verdicts = {p: v for p, v in self.verdicts.items() if record.entry not in p}
                self.opinions = {p: o for p, o in self.opinions.items() if record.entry not in p}
            case records.Compared():
                self.compared.setdefault(record.instructions, set()).update(record.entries)

    def _note_upkeep(self, record: _Upkeep, day: dt.date) -> None:
        match record:
            case records.Promoted():
                decided = self.decided[self.resolve(record.pattern)]
                if not decided.promotion:
                    decided.promotion, decided.promoted_on = record, day
            case records.Opened():
                self.opened.setdefault(record.conflict, (record.sides, day))
            case records.Archived():
                copies = self.archived.setdefault(record.item, {})
                earlier = record.left or record.file, record.was or record.words
                _, since = copies.pop(earlier, (record, day))
                copies[record.file, record.words] = record, since
            case records.Restored():
                self.archived.pop(record.item, None)
                self.restored[record.item] = day
            case records.Declined():
                self.declined.update(record.proposals)
            case records.Rendered():
                self.renders.add(record)
            case records.Listed():
                self.listings.add(record)
            case records.RulesFor():
                others = self.rule_agents - {record.agent}
                self.rule_agents = others | {record.agent} if record.installed else others

    def _see(self, record: records.Seen) -> None:
        if first := self.seen.get(record.entry):
            if not first.provisional:
                kept = {"day": first.day, "session": first.session, "provisional": False}
                record = msgspec.structs.replace(record, **kept)
            self.gone.pop(record.entry, None)
            self._carry_answer(first, record)
        self.seen[record.entry] = record
        self._worded_at.setdefault(record.entry, self._now)
        self.ids[record.entry] = self.ids[record.key or record.entry] = record.entry

    def _answer(self, record: records.Answered) -> None:
        last = self.answers.get(record.entry)
        if not last or (last.cards, last.lesson) != (record.cards, record.lesson):
            self._proposed_at[record.entry] = self._now
        self._answered_at[record.entry] = self._now
        self._place_answer(record)

    def _place_answer(self, answer: records.Answered) -> None:
        """It holds for the text that was asked about, which another branch may have edited."""
        self.answers.pop(answer.entry, None)
        self._outdated.pop(answer.entry, None)
        seen = self.seen.get(answer.entry)
        holds = not seen or seen.key == answer.key
        (self.answers if holds else self._outdated)[answer.entry] = answer
        (self.lost_cards.discard if holds else self.lost_cards.add)(answer.entry)

    def _carry_answer(self, old: records.Seen, new: records.Seen) -> None:
        self.seen[new.entry] = new
        if old.key == new.key:
            return
        answer = self.answers.get(new.entry)
        if not _means_the_same(old, new):
            self.lost_cards.add(new.entry)
        elif answer:
            answer = msgspec.structs.replace(answer, key=new.key)
        if answer := answer or self._outdated.get(new.entry):
            self._place_answer(answer)

    def may_join(self, record: records.Joined) -> bool:
        # Another branch may have placed or decided on either side meanwhile; that stands.
        into = self.resolve(record.into)
        if record.pattern in self.redirects or record.pattern == into:
            return False
        both = self.about(record.pattern), self.about(into)
        # Answers also join what was promoted twice, which is nobody's decision.
        stands = attrgetter("last_decision" if record.by == BY_ANSWERS else "has_decision")
        if all(map(stands, both)):
            return False
        sides = pair(record.pattern, into)
        parted = (pair(self.pattern_of(a), self.pattern_of(b)) for a, b in self.apart)
        return sides not in parted and sides not in map(self.resolve_pair, self.distinct)

    def _join(self, record: records.Joined) -> None:
        self.joins[record.pattern] = record
        if not self.about(record.pattern).looked:
            self._proposed_at[record.pattern] = self._now
        self._redirect(record.pattern, self.resolve(record.into))

    def _part(self, record: records.Parted) -> None:
        # On another branch, a person may have placed the entries or decided on them meanwhile.
        pattern = self.resolve(record.pattern)
        free = [e for e in record.entries if self.pattern_of(e) == pattern and not self.is_bound(e)]
        self._homes.update(dict.fromkeys(free, record.into))
        self.parted.update(free)
        if free and record.demote and not self.about(pattern).last_decision:
            self.decided[pattern].promotion = self.decided[pattern].promoted_on = None

    def _redirect(self, pattern: str, into: str) -> None:
        if pattern == into:
            return
        self.redirects[pattern], self._redirected_at[pattern] = into, self._now
        if old := self.decided.pop(pattern, None):
            kept = self.decided[into]
            decisions = filter(None, (old.last_decision, kept.last_decision))
            kept.last_decision = max(decisions, key=lambda last: last.serial, default=None)
            kept.looked = max(kept.looked, old.looked)
            kept.hidden_lines |= old.hidden_lines
            kept.muted |= old.muted
            kept.decisions += old.decisions
            for name in (attribute.name for attribute in fields(PatternDecisions)):
                setattr(kept, name, getattr(kept, name) or getattr(old, name))

    def _decide(self, decision: records.Decision, day: dt.date) -> None:
        pattern = self.resolve(decision.pattern)
        decided = self.decided[pattern]
        decided.decisions.append((day, decision))
        self._decisions += 1
        if isinstance(decision, records.Confirm | records.Pin | records.Reword):
            decided.looked = self._now
        match decision:
            case records.Confirm() | records.Reject() | records.Supersede():
                decided.last_decision = LastDecision(
                    decision, (day, len(self.seen)), self._decisions
                )
                if isinstance(decision, records.Confirm):
                    self.cleared.update(decision.texts)
                else:
                    self._bound_at[pattern] = self._now
            case records.Reword():
                decided.statement = decision.statement
            case records.Pin():
                decided.pin = decision
            case records.Silence():
                decided.muted = decided.muted_after(decision)
            case records.Refile():
                decided.category = decision.category
            case records.Mute():
                decided.hidden_lines |= {decision.line}
            case _:
                self._regroup(decision, pattern)

    def _regroup(self, decision: _Regrouping, pattern: str) -> None:
        match decision:
            case records.Merge():
                into = self.resolve(decision.into)
                self._redirect(pattern, into)
                self._bound_at[into] = self._now
                merged = self.decided[into]
                merged.representative = decision.representative or merged.representative
                merged.combine = decision.combine
            case records.Split():
                rest = [e for e in self.seen if self.pattern_of(e) == pattern]
                self._homes.update(dict.fromkeys(decision.entries, decision.into))
                others = [entry for entry in rest if entry not in decision.entries]
                self.apart.update(pair(a, b) for a in decision.entries for b in others[:_ANCHORS])
                if decision.demote:
                    decided = self.decided[pattern]
                    decided.promotion = decided.promoted_on = None
            case records.Distinguish():
                self.distinct.append((pattern, decision.other))
            case records.Link():
                self.links.append((pattern, decision.other))
            case records.Resolve():
                self.resolved.append(decision)
                for side, context in zip(
                    (pattern, decision.other), decision.contexts or (), strict=False
                ):
                    kept = self.decided[self.resolve(side)]
                    kept.context = _both_contexts(kept.context, context)


def founded_by(entry: str) -> str:
    return "p" + entry[1:] if entry.startswith("e") else entry


def _means_the_same(old: records.Seen, new: records.Seen) -> bool:
    """Only a mended typo is sure to. A sketch shows that there is more than the statement."""
    if new.reread or differ_in_redaction(old.statement, new.statement):
        return True
    if old.statement == new.statement:
        return not (old.sketch or new.sketch)
    return near_copy(old.statement, new.statement)


def _both_contexts(old: str | None, new: str) -> str:
    """Each conflict that a pattern outlasts says one more thing about where it applies."""
    if not old or old.casefold() in new.casefold():
        return new
    return old if new.casefold() in old.casefold() else f"{old}; {new}"
