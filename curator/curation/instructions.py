"""Compare what would reach the agents with what their instruction files say by hand."""

from collections.abc import Collection, Iterator

from curator.curation.ledger_state import LedgerState
from curator.curation.match_facts import judgements
from curator.matching import Matcher, is_same
from curator.model import MatchText, Memory, Pattern
from curator.store.facts import Compared, Fact
from curator.text.digest import digest


def compare(state: LedgerState, memory: Memory, needed: int, matcher: Matcher) -> Iterator[Fact]:
    rules = [MatchText(r.id, r.statement, r.statement) for r in memory.instructions.values()]
    edition = digest(" ".join(sorted(memory.instructions)))
    done = state.compared.get(edition, ())
    leads = [
        MatchText(p.lead.id, p.statement, p.statement)
        for p in memory.patterns.values()
        if (p.promoted or p.ready or len(p.sessions) >= needed) and p.lead.id not in done
    ]
    if leads:
        yield from judgements(matcher.compare(leads, rules, state.verdicts))
        yield Compared(edition, tuple(item.id for item in leads))


def already_said(state: LedgerState, pattern: Pattern, rules: Collection[str]) -> bool:
    verdicts = (state.verdicts.get((pattern.lead.id, rule)) for rule in rules)
    return not pattern.objections and any(verdict and is_same(verdict) for verdict in verdicts)
