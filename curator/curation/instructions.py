"""Compare what would reach the agents with what their instruction files say by hand."""

from collections.abc import Collection, Iterator

from curator.curation.grouping import judgements
from curator.curation.state import State
from curator.matching import Matcher, is_same
from curator.model import Item, Memory, Pattern
from curator.store.facts import Compared, Fact
from curator.text.digest import digest


def compare(state: State, memory: Memory, needed: int, matcher: Matcher) -> Iterator[Fact]:
    rules = [Item(r.id, r.statement, r.statement) for r in memory.instructions.values()]
    edition = digest(" ".join(sorted(memory.instructions)))
    done = state.compared.get(edition, ())
    leads = [
        Item(p.lead.id, p.statement, p.statement)
        for p in memory.patterns.values()
        if (p.promoted or p.ready or len(p.sessions) >= needed) and p.lead.id not in done
    ]
    if leads:
        yield from judgements(matcher.compare(leads, rules, state.verdicts))
        yield Compared(edition, tuple(item.id for item in leads))


def already_said(state: State, pattern: Pattern, rules: Collection[str]) -> bool:
    verdicts = (state.verdicts.get((pattern.lead.id, rule)) for rule in rules)
    return not pattern.objections and any(verdict and is_same(verdict) for verdict in verdicts)
