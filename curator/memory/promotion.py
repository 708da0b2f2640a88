"""Where each pattern stands: the rules of promotion, feedback and opposition."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from curator.memory import grades
from curator.memory.card_files import as_decided
from curator.memory.ledger_state import LedgerState
from curator.memory.links import find_links
from curator.memory.outline import Part
from curator.memory.sessions import counted_sessions
from curator.model import (
    AGENT_AUTHOR,
    UNREVIEWED,
    Card,
    Entry,
    Instruction,
    Memory,
    Pattern,
    Status,
    Use,
)
from curator.store import layout
from curator.store.records import Reject
from curator.text import escape
from curator.text.digest import digest
from curator.text.markup import normal_form

GENERAL = "General"
_CATEGORY_OF_TYPE = {
    "asset": "Assets",
    "decision": "Decisions",
    "project": "Projects",
    "stack": "Stack",
}
_MOST_CAVEATS = 3
_AGENT_SESSION = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|ses_\w{20,}")


class Evidence:
    """One pattern's entries, oldest first, and what was decided about it."""

    def __init__(self, entries: list[Entry], state: LedgerState, id_: str, today: dt.date) -> None:
        self.entries = entries
        self.decided = decided = state.about(id_)
        self.is_decided = self._is_decided()
        self.proposed: list[str] = []
        if self.is_decided:
            rows = [as_decided(entry, state, decided.looked) for entry in entries]
            self.entries = entries = [entry for entry, _ in rows]
            self.proposed = list(dict.fromkeys(each for _, own in rows for each in own))
        # Held by the screening; none of their words is shown.
        self.suspect = [e for e in entries if e.written.hazard and not state.trusts(e)]
        self.decision = decided.last_decision.decision if decided.last_decision else None
        self.endorsed = decided.is_confirmed
        lessons = [entry for entry in entries if entry.is_lesson] or entries
        self.support = [entry for entry in lessons if not entry.written.flagged]
        # Its author's mark retires a lesson, unless a person has confirmed it.
        self.marked = bool(self.support) and self.support[-1].written.fields.superseded
        self.retired = decided.is_retired or (self.marked and not self.endorsed)
        if not self.marked:
            self.support = [entry for entry in self.support if not entry.written.fields.superseded]
        self.quotable = [entry for entry in self.support if entry not in self.suspect]
        self.unreviewed = self._unreviewed()
        self.expired = self._expired(today)
        self.sessions = self._sessions()
        self.representative = self._representative(state)
        self.card = self._card()
        rule = self.card.rule if self.card else self.representative.written.statement
        self.statement = decided.statement or rule
        self.is_lesson = any(entry.is_lesson for entry in entries)
        self.withheld = (
            self.representative in self.suspect or bool(self.expired) or not self.is_lesson
        )
        self.in_memory = bool(decided.promotion) and not self.retired and not self.withheld

    def _is_decided(self) -> bool:
        if self.decided.statement or self.decided.is_confirmed:
            return True
        if pin := self.decided.pin:
            return pin.pinned
        return any(entry.written.fields.pinned and not _is_agents(entry) for entry in self.entries)

    def _unreviewed(self) -> list[Entry]:
        """What agents wrote after a person last looked. A pin has no place among the entries."""
        last, pin = self.decided.last_decision, self.decided.pin
        seen = last.moment[1] if last and self.endorsed else 0
        if pin and pin.pinned:  # so it answers only for the first, and `pin` confirms the rest
            seen = max(seen, min(entry.order for entry in self.entries) + 1)
        return [entry for entry in self.entries if entry.order >= seen and _is_agents(entry)]

    def _expired(self, today: dt.date) -> dt.date | None:
        """The latest `expires`, once it is past and nothing has stood behind the lesson since."""
        last = max(filter(None, (e.written.fields.expires for e in self.support)), default=None)
        if not last or last >= today:
            return None
        backing = [entry.day for entry in self.support if not entry.written.fields.expires]
        if self.decided.last_decision:
            backing.append(self.decided.last_decision.moment[0])
        return None if any(day > last for day in backing) else last

    def _sessions(self) -> tuple[str, ...]:
        counted = self.quotable if self.decided.promotion else self.support
        # A rule that stands only in a hand-kept list was still written down once.
        return counted_sessions(counted) or tuple(entry.session for entry in self.support[:1])

    def _representative(self, state: LedgerState) -> Entry:
        chosen, entries, quotable = self.decided.chosen_entry, self.entries, self.quotable
        # What an answer joins to a person's lesson must not take the place of its words.
        if self.is_decided and not self.decided.representative:
            late = {e.id for e in entries if state.was_answered_in(e.id, self.decided.looked)}
            if own := [e for e in quotable if e.id not in late and e.location != "gone"]:
                entries, quotable = [e for e in entries if e.id not in late], own
        for entry in entries if chosen else ():
            replaced = entry.written.fields.superseded and not self.marked
            if entry.id == chosen and entry.is_lesson and not (replaced or entry in self.suspect):
                return entry
        present = [entry for entry in quotable if entry.location != "gone"]
        return grades.clearest(present or quotable or entries)

    def _card(self) -> Card | None:
        """The one whose rule is shown."""
        entries = (e for e in (self.representative, *self.quotable) if e not in self.suspect)
        ranked = sorted(entries, key=lambda entry: not entry.has_persons_card)
        return next((card for entry in ranked for card in entry.cards if card.rule), None)

    @property
    def backed_until(self) -> tuple[dt.date, int]:
        """The latest moment at which a session or a person stood behind it."""
        moments = [entry.moment for entry in self.support[-1:]]
        if self.decided.last_decision:
            day, seen = self.decided.last_decision.moment
            moments.append((day, seen - 1))
        return max(moments, default=(dt.date.min, 0))

    @property
    def flag(self) -> Entry | None:
        """The latest entry, if it rejects the advice and nobody has stood behind it since."""
        last = self.entries[-1]
        if last.written.flagged and last not in self.suspect and last.moment > self.backed_until:
            return last
        return None

    def is_newer_than(self, other: "Evidence") -> bool:
        return self.backed_until > other.backed_until

    def contests(self, other: "Evidence", needed: int) -> bool:
        """A person's word outweighs older evidence, but not another person's word."""
        if self.decision:
            return True
        return len(self.sessions) >= needed and (not other.endorsed or self.is_newer_than(other))


class MemoryBuilder:
    """Entries and the ledger's state, put together as a `Memory`."""

    def __init__(
        self,
        state: LedgerState,
        entries: Mapping[str, Entry],
        instructions: Mapping[str, Instruction],
        uses: Iterable[Use],
        needed: int,
        today: dt.date,
    ) -> None:
        self._state, self._needed, self._today = state, needed, today
        members: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries.values(), key=attrgetter("day", "order")):
            members[state.pattern_of(entry.id)].append(entry)
        self._used: dict[str, list[dt.date]] = defaultdict(list)
        for use in uses:
            self._used[state.pattern_of(use.id)].append(min(use.day, today))
        self._evidence = {id_: Evidence(group, state, id_, today) for id_, group in members.items()}
        in_force = {
            id_
            for id_, e in self._evidence.items()
            if (e.support or e.decision) and e.is_lesson and not (e.retired or e.expired)
        }
        self._links = links = find_links(state, entries, instructions, in_force, today, needed)
        self.memory = Memory(entries, {}, tuple(links.conflicts), instructions, links.similarity)
        self._build_patterns(self._evidence)

    def note_promotions(self, ids: Collection[str]) -> None:
        """A promotion changes no link, so only these patterns and their opponents can change."""
        for id_ in ids:
            self._evidence[id_] = Evidence(
                self._evidence[id_].entries, self._state, id_, self._today
            )
        opponents = (side for id_ in ids for side in self._links.opposed.get(id_, ()))
        self._build_patterns(self._evidence.keys() & {*ids, *opponents})

    def _build_patterns(self, ids: Iterable[str]) -> None:
        patterns = {id_: self._pattern(id_) for id_ in ids}
        self.memory = replace(self.memory, patterns={**self.memory.patterns, **patterns})

    def _pattern(self, id_: str) -> Pattern:
        own, links = self._evidence[id_], self._links
        decided, conflicts = own.decided, links.opposed.get(id_, ())
        opponents = [self._evidence[side] for side in conflicts if side in self._evidence]
        strong = [opponent for opponent in opponents if opponent.contests(own, self._needed)]
        settled = (own.endorsed or decided.promotion) and not own.withheld
        held = None if settled else _hold(own, bool(conflicts), self._state.declined)
        earned = (own.endorsed or len(own.sessions) >= self._needed) and not held
        # Agents load an instruction file already, so MEMORY.md would only repeat it.
        earned = earned and not any(e.written.instruction_files for e in own.support)
        return Pattern(
            id=id_,
            statement=own.statement,
            status=_status(own, bool(strong if own.in_memory else conflicts)),
            entries=tuple(own.entries),
            representative=own.representative,
            sessions=own.sessions,
            category=_category(own),
            why=_why(own),
            promoted=decided.promoted_on if own.in_memory else None,
            held=held,
            endorsed=own.endorsed,
            expired=own.expired,
            used=tuple(sorted(self._used.get(id_, ()))),
            ready=earned and not decided.promotion and not own.retired,
            caveats=_caveats(own),
            context=decided.context,
            objections=tuple(self._objections(own, conflicts, strong)),
            conflicts=tuple(conflicts),
            similar=tuple(links.similar.get(id_, ())),
            related=tuple(links.related.get(id_, ())),
            hidden_lines=decided.hidden_lines,
            pin=decided.pin.pinned if decided.pin else None,
            decision_count=len(decided.decisions),
            unreviewed=tuple(own.unreviewed),
            card=own.card,
            proposed=tuple(own.proposed),
            is_decided=own.is_decided,
        )

    def _objections(
        self, own: Evidence, conflicts: Sequence[str], strong: Collection[Evidence]
    ) -> Iterator[str]:
        for opponent in filter(None, map(self._evidence.get, conflicts)):
            if opponent in strong or opponent.is_newer_than(own):
                yield f"others say: {opponent.statement}"
        for rule in filter(None, map(self.memory.instructions.get, conflicts)):
            yield f"{rule.source} says: {rule.statement}"
        if own.marked and not own.retired:
            yield "its author marked it as superseded"
        if flag := own.flag:
            note = flag.written.fields.notes
            yield f"rejected in {flag.session}" + (f": {note}" if note else "")


def _status(own: Evidence, opposed: bool) -> Status:
    if own.retired:
        return "rejected" if isinstance(own.decision, Reject) else "superseded"
    if not own.in_memory and not own.support:
        return "flagged"
    if own.flag or opposed:
        return "contested"
    return "confirmed" if own.in_memory else "candidate"


def _hold(own: Evidence, opposed: bool, declined: Collection[str]) -> str | None:
    """Why enough sessions would not promote it."""
    if own.expired:
        return f"it expired on {own.expired}"
    if not own.is_lesson:
        return "it was answered as no lesson"
    if own.suspect:
        return f"it {own.suspect[0].written.hazard}, which needs a person's `confirm`"
    if declined and promotion(own.entries[0].id, len(own.sessions)) in declined:
        return "its pull request was closed, and it has no new evidence"
    if opposed:
        return "it is in an open conflict"
    if flag := own.flag:
        return f"its latest occurrence, in {flag.session}, was rejected (feedback c)"
    if own.support and all(map(grades.says_nothing, own.support)):
        return "it only says how a session went"
    if all(entry.written.fields.confidence == "auto" for entry in own.support):
        return "only machines have captured it"
    return None


def merge_would_promote(
    a: Pattern, b: Pattern, state: LedgerState, needed: int, today: dt.date
) -> bool:
    """Whether the two, neither of which has earned MEMORY.md alone, would enter it as one."""
    if any(pattern.promoted or pattern.ready for pattern in (a, b)):
        return False
    together = _merged((a, b), state, today)
    opposed = bool({*a.conflicts, *b.conflicts} - {a.id, b.id})
    held = _hold(together, opposed, state.declined)
    return len(together.sessions) >= needed and not (held or together.retired)


def merge_would_retire(patterns: Sequence[Pattern], state: LedgerState, today: dt.date) -> bool:
    """Whether, as one, they would be rejected, superseded or expired."""
    together = _merged(patterns, state, today)
    return together.retired or bool(together.expired)


def _merged(patterns: Sequence[Pattern], state: LedgerState, today: dt.date) -> Evidence:
    """Of the decisions on merged patterns, the latest stands."""

    def decided_at(pattern: Pattern) -> int:
        last = state.about(pattern.id).last_decision
        return last.serial if last else 0

    entries = sorted((e for p in patterns for e in p.entries), key=attrgetter("day", "order"))
    return Evidence(entries, state, max(patterns, key=decided_at).id, today)


def promotion(oldest_entry: str, sessions: int) -> str:
    """The id of a proposal, as are the next two. The ledger keeps those that were declined."""
    return digest(f"promote {oldest_entry} {sessions}", 8)


def move(item: str, sessions: int) -> str:
    return digest(f"archive {item} {sessions}", 8)


def other(description: str) -> str:
    return digest(description, 8)


def _is_agents(entry: Entry) -> bool:
    fields = entry.written.fields
    if fields.correction or fields.source == "mcp" or fields.other.get("author") == AGENT_AUTHOR:
        return True
    # The ledger keeps no author, so what `add` wrote cannot count as a person's once it is gone.
    if entry.location == "gone" and entry.written.source.startswith(layout.SESSIONS):
        return True
    # An entry with no `author` may still be named after an agent's session.
    return bool(_AGENT_SESSION.fullmatch(entry.session))


def _category(own: Evidence) -> str:
    promotion = own.decided.promotion
    chosen = own.decided.category or (promotion.category if promotion else None)
    if chosen:
        return chosen
    named = [e.written.fields.category for e in own.entries if e.written.fields.category]
    if not named:
        return _CATEGORY_OF_TYPE.get(own.representative.written.fields.type, GENERAL)
    name = Counter(named).most_common(1)[0][0].replace("_", " ").strip()
    return name[:1].upper() + name[1:] or GENERAL


def _why(own: Evidence) -> str | None:
    if own.decided.combine:
        return " ".join(_distinct([e.written.fields.why for e in own.quotable])) or None
    recorded = own.decided.promotion.why if own.decided.promotion else None
    if own.representative.location == "gone" and recorded:
        return recorded
    reasons = (entry.written.fields.why for entry in (own.representative, *own.quotable))
    return next(filter(None, reasons), None)


def _caveats(own: Evidence) -> tuple[str, ...]:
    """The mark is part of an agent's caveat, and comes first, so that nothing shows it without."""
    notes: dict[bool, list[str | None]] = {False: [], True: []}
    for entry in own.quotable:
        note = entry.written.fields.notes
        if entry.written.feedback == "b" and note and not _was_deleted(note, own):
            notes[entry in own.unreviewed].append(note)
    reviewed = _distinct(notes[False])[-_MOST_CAVEATS:]
    known = {normal_form(note).casefold() for note in reviewed}
    new = [note for note in _distinct(notes[True]) if normal_form(note).casefold() not in known]
    return (*reviewed, *(f"{UNREVIEWED}: {note}" for note in new[-_MOST_CAVEATS:]))


def _was_deleted(note: str, own: Evidence) -> bool:
    """From MEMORY.md, with or without its mark."""
    lines = (f"Caveat: {escape.inline(text)}" for text in (note, f"{UNREVIEWED}: {note}"))
    return any(Part([line]).mark in own.decided.hidden_lines for line in lines)


def _distinct(texts: Sequence[str | None]) -> list[str]:
    return list({normal_form(text).casefold(): text for text in texts if text}.values())
