"""Put new entries to the matcher, and turn its verdicts and their authors' links into records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from curator.errors import RefusedError
from curator.matching import Matcher, is_opposite, is_same, near_copy, trigram_similarity
from curator.matching.near_copies import tokenize
from curator.memory.ledger_state import BY_ANSWERS, LedgerState
from curator.memory.lookup import complete_id
from curator.model import Entry, MatchText, Memory, Pair, Pattern, Problem, Verdict, pair
from curator.store.records import (
    Compared,
    Disputed,
    Joined,
    Judged,
    Matched,
    Record,
    Reopened,
    Supersede,
)
from curator.text.digest import digest
from curator.text.markup import normal_form

_LIGHT_EDIT = 0.8
_COMPARED = 3  # of the named pattern's entries


def match(
    state: LedgerState,
    entries: Mapping[str, Entry],
    new: Sequence[str],
    matcher: Matcher,
    deadline: float | None,
) -> list[Record]:
    groups = {id_: state.pattern_of(id_) for id_ in entries}
    items = [entry.item for entry in entries.values()]
    known, apart = state.standing_verdicts(), _apart(state, groups)
    asked = dict.fromkeys(id_ for id_ in new if not state.is_placed(id_))
    found = matcher.match(items, groups, asked, known, apart, deadline, state.is_overruled)
    judged = tuple(id_ for id_ in new if id_ in found.matched or id_ not in asked)
    after = tuple(state.open_batches())
    records: list[Record] = [*judgements(found.verdicts)]
    by = matcher.name if asked else BY_ANSWERS
    records.append(Matched(digest(repr((judged, after))), by, judged, after))
    verdicts = {**known, **found.verdicts}
    placed = {pattern for id_, pattern in groups.items() if state.is_placed(id_)}
    age = {pattern: order for order, pattern in enumerate(dict.fromkeys(groups.values()))}
    for patterns in found.joins:
        oldest_first = sorted(patterns, key=age.__getitem__)
        anchors = [p for p in oldest_first if p in placed or state.about(p).has_decision]
        records += _joined(oldest_first, anchors or oldest_first[:1], groups, verdicts, by)
    return records


def is_all_answered(state: LedgerState, entries: Mapping[str, Entry]) -> bool:
    """Whether the models have nothing left to judge. What is never asked about does not count."""

    def is_settled(entry: Entry) -> bool:
        if state.is_placed(entry.id) or not entry.is_lesson or not state.trusts(entry):
            return True
        retired = state.about(state.pattern_of(entry.id)).is_retired
        return retired or entry.written.fields.superseded or entry.location == "gone"

    # An instruction file's lessons alone are not worth a model's download.
    journals = [entry for entry in entries.values() if not entry.is_instruction]
    return bool(state.answers or len(journals) < len(entries)) and all(map(is_settled, journals))


def judgements(verdicts: Mapping[Pair, Verdict]) -> list[Judged]:
    rows: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for (a, b), verdict in sorted(verdicts.items()):
        rows[a][b] = verdict.same, verdict.opposite
    return [Judged(entry, row) for entry, row in rows.items()]


def _apart(state: LedgerState, groups: Mapping[str, str]) -> set[Pair]:
    one_of = {pattern: entry for entry, pattern in groups.items()}
    patterns = state.parted_patterns()
    apart = {pair(one_of[a], one_of[b]) for a, b in patterns if a in one_of and b in one_of}
    apart |= state.apart | state.opposed()
    return {(a, b) for a, b in apart if a in groups and b in groups and groups[a] != groups[b]}


def _joined(
    patterns: Sequence[str],
    anchors: Sequence[str],
    groups: Mapping[str, str],
    verdicts: Mapping[Pair, Verdict],
    by: str,
) -> Iterator[Joined]:
    """The others go into `anchors`, which stay apart: a decision or an answer made each."""
    pull: dict[Pair, int] = defaultdict(int)
    members = {e for e, pattern in groups.items() if pattern in patterns} if anchors[1:] else ()
    for (a, b), verdict in verdicts.items() if members else ():
        if a in members and b in members:
            pull[pair(groups[a], groups[b])] += verdict.same
    for pattern in patterns:
        if pattern not in anchors:
            into = max((pull[pair(pattern, a)], -n, a) for n, a in enumerate(anchors))[2]
            yield Joined(pattern, into, by)


def reopen(
    state: LedgerState, entries: Mapping[str, Entry], edited: Mapping[str, str], matcher: Matcher
) -> Iterator[Record]:
    """An edit that changed what an entry says has it matched anew. `edited` has the old words."""
    for id_, old in edited.items():
        new = entries[id_].written.statement
        # Answers can place an entry before any run has judged it.
        placed = id_ in state.judged or state.answers or (state.joins and not state.batches)
        if not placed or near_copy(old, new):
            continue
        verdict = _verdict_on(matcher, MatchText(id_, new, new), MatchText(f"{id_}~", old, old))
        light = trigram_similarity(old, new) >= _LIGHT_EDIT and not is_opposite(verdict)
        if not (light or is_same(verdict)):
            home = state.pattern_of(id_)
            alone = sum(state.pattern_of(other) == home for other in entries) == 1
            yield Reopened(id_, home if alone else f"p-{digest(f'{id_} {new} {state.clock}')}")


def _verdict_on(matcher: Matcher, a: MatchText, b: MatchText) -> Verdict:
    return next(iter(matcher.compare([a], [b], {}).values()), Verdict(0, 0))


def unjudged(state: LedgerState, entries: Collection[str]) -> list[str]:
    """New entries, and those that parallel branches judged without seeing each other's."""
    waiting = {id_ for id_ in entries if id_ not in state.judged}
    tips = state.open_batches()
    if len(tips) > 1:
        covered = max((_lineage(state, tip) for tip in tips), key=len)
        waiting |= state.judged - covered
    return [id_ for id_ in entries if id_ in waiting]


def most_urgent(entries: Mapping[str, Entry], new: Sequence[str], most: int) -> list[str]:
    """The newest `most`, and all that repeat an earlier statement, which cost nothing to match."""
    waiting = set(new)
    firsts: dict[tuple[str, ...], str] = {}
    for id_ in sorted(entries, key=waiting.__contains__):
        firsts.setdefault(tokenize(entries[id_].written.statement), id_)
    originals = set(firsts.values())
    postponed = set([id_ for id_ in new if id_ in originals][:-most])
    return [id_ for id_ in new if id_ not in postponed]


def _lineage(state: LedgerState, tip: str) -> set[str]:
    entries: set[str] = set()
    visited, queue = set(), [tip]
    while queue:
        batch = queue.pop()
        if batch not in visited and batch in state.batches:
            visited.add(batch)
            entries.update(state.batches[batch].entries)
            queue += state.batches[batch].after
    return entries


def compare(
    state: LedgerState, memory: Memory, needed: int, matcher: Matcher, final: bool = True
) -> Iterator[Record]:
    """With the hand-written instructions. Unless `final`, what stays unsure is compared again."""
    rules = [MatchText(r.id, r.statement, r.statement) for r in memory.instructions.values()]
    edition = digest(" ".join(sorted(memory.instructions)))
    done = state.compared.get(edition, ())
    representatives = [
        MatchText(p.representative.id, p.statement, p.statement)
        for p in memory.patterns.values()
        if (p.promoted or p.ready or len(p.sessions) >= needed) and p.representative.id not in done
    ]
    found = matcher.compare(representatives, rules, state.verdicts)
    yield from judgements({p: v for p, v in found.items() if final or is_same(v) or is_opposite(v)})
    if representatives and final:
        yield Compared(edition, tuple(item.id for item in representatives))


def already_said(state: LedgerState, pattern: Pattern, rules: Collection[str]) -> bool:
    verdicts = (state.verdicts.get((pattern.representative.id, rule)) for rule in rules)
    return not pattern.objections and any(verdict and is_same(verdict) for verdict in verdicts)


@dataclass
class AuthorLinks:
    """The caller applies each record as it comes."""

    state: LedgerState
    entries: Mapping[str, Entry]
    warn: Callable[[Problem], None]
    _superseding: list[tuple[Entry, Entry]] = field(default_factory=list)

    def before_matching(self, new: Sequence[Entry], matcher: Matcher) -> Iterator[Record]:
        for entry in new:
            for target in self._targets(entry, "same_as", entry.written.fields.same_as):
                yield from self._same_as(entry, target, matcher)
            for target in self._targets(entry, "supersedes", entry.written.fields.supersedes):
                if not entry.written.flagged and not entry.written.hazard:
                    self._superseding.append((entry, target))
                    yield Disputed((entry.id, target.id))

    def after_matching(self, memory: Memory, needed: int) -> Iterator[Record]:
        """A candidate is retired. Against anything stronger, the dispute stands as a conflict."""
        for entry, target in self._superseding:
            old, new = self.state.pattern_of(target.id), self.state.pattern_of(entry.id)
            pattern = memory.patterns[old]
            weak = len(pattern.sessions) < needed and not pattern.pinned_by_person
            if old != new and weak and not self.state.about(old).has_decision:
                yield Supersede(old, new)

    @property
    def any_superseding(self) -> bool:
        return bool(self._superseding)

    def _same_as(self, entry: Entry, target: Entry, matcher: Matcher) -> Iterator[Record]:
        own, into = self.state.pattern_of(entry.id), self.state.pattern_of(target.id)
        if own == into:
            return
        members = [e for e in self.entries.values() if self.state.pattern_of(e.id) == into]
        for other in members[:_COMPARED]:
            verdict = _verdict_on(matcher, entry.item, other.item)
            if is_opposite(verdict):
                self._warn(
                    entry,
                    f"`same_as` is not honoured, because it contradicts {other.id}. "
                    f"Settle the conflict, or `curator merge {own} {into}`.",
                )
                yield from judgements({pair(entry.id, other.id): verdict})
                return
        yield Joined(own, into, "same_as")

    def _targets(self, entry: Entry, name: str, references: Sequence[str]) -> Iterator[Entry]:
        for reference in references:
            if found := self._named(reference, entry):
                yield found
            elif reference not in {*self.state.gone, *map(self.state.pattern_of, self.state.gone)}:
                self._warn(
                    entry,
                    f"`{name}: {reference}` names no single entry or pattern. "
                    "Give an id from `curator patterns`.",
                )

    def _named(self, reference: str, author: Entry) -> Entry | None:
        state = self.state
        others = [entry for entry in self.entries.values() if entry is not author]
        homes = {state.pattern_of(entry.id): entry for entry in reversed(others)}
        try:
            id_ = complete_id(reference, [*homes, *state.redirects, *self.entries])
        except RefusedError:
            return None
        if id_:
            return self.entries.get(id_) or homes.get(state.resolve(id_))
        wanted = normal_form(reference).casefold()
        found = [
            entry
            for entry in others
            for name in (entry.written.fields.other.get("id", ""), entry.written.statement)
            if normal_form(name).casefold() == wanted
        ]
        if len({normal_form(entry.written.statement) for entry in found}) == 1:
            return found[0]
        return None

    def _warn(self, entry: Entry, message: str) -> None:
        self.warn(Problem(entry.written.source, entry.written.line, message))
