"""What authors say of their own entries: `same_as` and `supersedes`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from curator.curation.ledger_state import LedgerState
from curator.curation.lookup import complete_id
from curator.curation.match_facts import judgements, verdict_on
from curator.errors import RefusedError
from curator.matching import Matcher, is_opposite
from curator.model import Entry, Memory, Problem, pair
from curator.store.facts import Disputed, Fact, Joined, Supersede
from curator.text.markup import normal_form

_COMPARED = 3  # of the named pattern's entries


@dataclass
class AuthorLinks:
    """The caller applies each fact as it comes."""

    state: LedgerState
    entries: Mapping[str, Entry]
    warn: Callable[[Problem], None]
    _superseding: list[tuple[Entry, Entry]] = field(default_factory=list)

    def before_matching(self, new: Sequence[Entry], matcher: Matcher) -> Iterator[Fact]:
        for entry in new:
            for target in self._targets(entry, "same_as", entry.written.fields.same_as):
                yield from self._same_as(entry, target, matcher)
            for target in self._targets(entry, "supersedes", entry.written.fields.supersedes):
                if not entry.written.flagged and not entry.written.hazard:
                    self._superseding.append((entry, target))
                    yield Disputed((entry.id, target.id))

    def after_matching(self, memory: Memory, needed: int) -> Iterator[Fact]:
        """A candidate is retired. Against anything stronger, the dispute stands as a conflict."""
        for entry, target in self._superseding:
            old, new = self.state.pattern_of(target.id), self.state.pattern_of(entry.id)
            weak = len(memory.patterns[old].sessions) < needed
            if old != new and weak and not self.state.about(old).has_decision:
                yield Supersede(old, new)

    @property
    def any_superseding(self) -> bool:
        return bool(self._superseding)

    def _same_as(self, entry: Entry, target: Entry, matcher: Matcher) -> Iterator[Fact]:
        own, into = self.state.pattern_of(entry.id), self.state.pattern_of(target.id)
        if own == into:
            return
        members = [e for e in self.entries.values() if self.state.pattern_of(e.id) == into]
        for other in members[:_COMPARED]:
            verdict = verdict_on(matcher, entry.item, other.item)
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
