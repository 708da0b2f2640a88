"""What is left to do about cards: the entries to ask about."""

from curator.memory.state import PendingState
from curator.model import Entry


def waiting(pending: PendingState) -> list[Entry]:
    """The entries to ask about, in the ledger's order."""
    ledger, patterns = pending.ledger, pending.memory.patterns
    return [
        entry
        for entry in pending.entries.values()
        if not entry.written.private and entry.location != "gone" and ledger.trusts(entry)
        if not patterns[ledger.pattern_of(entry.id)].retired
        if entry.id not in ledger.answers and entry.is_lesson and not entry.cards
    ]
