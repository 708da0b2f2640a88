"""Find the promotions that would not stand without a weak match."""

from collections import defaultdict

from curator.curation.ledger_state import LedgerState, founded_by
from curator.curation.sessions import counted_sessions
from curator.model import Entry, Pattern, pair
from curator.store.facts import Merge
from curator.text.phrases import shorten

FIRM = 75  # per cent


def doubt(state: LedgerState, pattern: Pattern, needed: int) -> str | None:
    """Names the entry to check, if firm matches alone give too few sessions."""
    if pattern.endorsed:
        return None
    groups = sorted(_firm_groups(state, pattern), key=lambda group: -len(_sessions(group)))
    counted = _sessions(groups[0])
    if len(counted) >= needed:
        return None
    others = (entry for group in groups[1:] if _sessions(group) - counted for entry in group)
    links = [(max(_same(state, entry, other) for other in groups[0]), entry) for entry in others]
    weak = [(same, entry) for same, entry in links if same]
    if not weak:
        return None
    same, entry = max(weak, key=lambda link: link[0])
    written = entry.written
    return (
        f"rests on a weak match ({same}%): check {entry.id} at {written.source}:{written.line}, "
        f"“{shorten(written.statement, 100)}”"
    )


def _same(state: LedgerState, a: Entry, b: Entry) -> int:
    verdict = state.verdicts.get(pair(a.id, b.id))
    return verdict.same if verdict else 0


def _sessions(entries: list[Entry]) -> set[str]:
    return {name.casefold() for name in counted_sessions(entries)}


def _firm_groups(state: LedgerState, pattern: Pattern) -> list[list[Entry]]:
    """The entries that a firm verdict, an author, a person or an outside judge holds together."""
    rulings = (ruling for _, ruling in state.about(pattern.id).rulings)
    links = [(ruling.pattern, ruling.into) for ruling in rulings if isinstance(ruling, Merge)]
    for index, entry in enumerate(pattern.entries):
        own = founded_by(entry.id)
        links += ((own, founded_by(named)) for named in entry.written.fields.same_as)
        join = state.joins.get(own)
        if join and join.by.startswith(("same_as", "judge:")):
            links.append((own, join.into))
        firm = (other for other in pattern.entries[:index] if _same(state, entry, other) >= FIRM)
        links += ((own, founded_by(other.id)) for other in firm)
    parents: dict[str, str] = {}

    def root(id_: str) -> str:
        while id_ in parents:
            id_ = parents[id_]
        return id_

    for a, b in links:
        if root(a) != root(b):
            parents[root(a)] = root(b)
    groups = defaultdict(list)
    for entry in pattern.entries:
        groups[root(founded_by(entry.id))].append(entry)
    return list(groups.values())
