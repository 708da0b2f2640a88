"""Where cards stand: which are enforced, what is left to ask, and what an answer must record."""

from contextlib import suppress

from curator.cards.card import is_as_answered, parse_card
from curator.cards.verify import screened
from curator.errors import RefusedError
from curator.memory.citations import broken_citations
from curator.memory.state import PendingState
from curator.model import Card, Entry, Pattern
from curator.store.records import Answered

_NEW_DAYS = 14


def enforced_cards(pending: PendingState) -> tuple[set[Card], bool]:
    """Those that block; and whether a commit may bring more.

    An agent can edit files, so `enforce` counts only on a card that is just as it was committed.
    """
    claimed = {path: c for path, c in pending.files.cards.items() if c.enforce and c.wrong}
    enforced = set()
    for path, card in claimed.items():
        with suppress(RefusedError):  # it was damaged when it was committed
            committed = pending.context.workspace.git.content(path)
            if committed and screened(parse_card(path, committed)) == card:
                enforced.add(card)
    return enforced, not enforced.issuperset(claimed.values())


def cards_of(pending: PendingState, pattern: Pattern) -> dict[str, Card]:
    """By file: those in force, any that waits for git, and any that calls an entry no lesson."""
    entries = {entry.id for entry in pattern.entries} & pending.entries.keys()
    in_force = {card for entry in entries for card in pending.entries[entry].cards}
    return {
        path: card
        for path, card in pending.files.cards.items()
        if card in in_force
        or (card.entry in entries and (not card.lesson or path in pending.files.left_out_cards))
    }


def newly_carded(pending: PendingState) -> list[Pattern]:
    """Lessons that an agent gave a card lately, and that no person has ruled on. Newest first."""
    ledger, pages = pending.ledger, pending.files.pages
    answered = {r.entry: p.day for p in pages for r in p.records if isinstance(r, Answered)}
    by_agents = {card for path, card in pending.files.cards.items() if is_as_answered(path, card)}
    days = {
        entry.id: answered.get(entry.id, entry.day)
        for entry in pending.entries.values()
        if by_agents.intersection(entry.cards)
    }
    new = [id_ for id_ in days if (pending.today - days[id_]).days < _NEW_DAYS]
    ids = dict.fromkeys(map(ledger.pattern_of, sorted(new, key=days.__getitem__, reverse=True)))
    return [
        pattern
        for pattern in map(pending.memory.patterns.__getitem__, ids)
        if not (pattern.retired or pattern.expired or ledger.about(pattern.id).muted)
        if pattern.proposed or not (pattern.endorsed or pattern.pinned_by_person)
    ]


def waiting(pending: PendingState) -> list[Entry]:
    """The entries to ask about, in the ledger's order."""
    ledger, patterns = pending.ledger, pending.memory.patterns
    return [
        entry
        for entry in pending.entries.values()
        if not entry.written.private and entry.location != "gone" and ledger.trusts(entry)
        if not patterns[ledger.pattern_of(entry.id)].retired
        if _is_open(pending, entry)
    ]


def waiting_lessons(pending: PendingState) -> int:
    """A lesson that was written down three times is still one."""
    return len({pending.ledger.pattern_of(entry.id) for entry in waiting(pending)})


def _is_open(pending: PendingState, entry: Entry) -> bool:
    """It is asked about again once for each name that leaves the code."""
    if entry.has_persons_card or not entry.is_lesson:
        return False
    if answer := pending.ledger.answers.get(entry.id):
        return not set(gone_names(pending, entry.id)) <= set(answer.gone)
    return not entry.cards


def gone_names(pending: PendingState, entry: str) -> tuple[str, ...]:
    """The files and identifiers that an entry or its rules name, and that the code has lost."""
    return tuple(sorted(cited.path for cited in broken_citations(pending).by_entry.get(entry, ())))


def accepted_rules(pending: PendingState, entry: str, *, changed: bool) -> tuple[str, ...]:
    """Those that a person stands behind, which outlast their cards if an answer changes these."""
    if not changed:
        last = pending.ledger.answers.get(entry)
        return last.accepted if last else ()
    pattern = pending.memory.patterns[pending.ledger.pattern_of(entry)]
    cards = (card for each in pattern.entries if each.id == entry for card in each.cards)
    return tuple(card.rule for card in cards if card.rule) if pattern.is_decided else ()
