"""The entries that a question offers as possibly the same lesson, or its opposite."""

from collections.abc import Sequence

from curator.errors import CuratorError
from curator.matching import Matcher
from curator.matching.near_copies import Words, wording
from curator.memory.state import PendingState
from curator.model import Entry

MOST_NEAR = 8


def nearest(pending: PendingState, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """By the id of each of `entries`, nearest first. Of verbatim copies, one stands for all."""
    copies: dict[Words | str, list[Entry]] = {}
    for entry in pending.entries.values():
        if not entry.written.private and entry.is_lesson and pending.ledger.trusts(entry):
            statement = entry.written.statement
            copies.setdefault(wording(statement) or statement, []).append(entry)
    offered = list(copies.values())
    if not offered:
        return {entry.id: [] for entry in entries}
    try:
        return _nearest(pending.context.matcher, offered, entries)
    except CuratorError as error:
        pending.context.warn([f"The nearest entries are chosen by their words alone. {error}"])
        return _nearest(pending.context.lexical_matcher, offered, entries)


def _nearest(
    matcher: Matcher, offered: Sequence[list[Entry]], entries: Sequence[Entry]
) -> dict[str, list[Entry]]:
    index = matcher.index([copies[0].item for copies in offered])

    def around(entry: Entry) -> list[Entry]:
        rows = index.nearest(entry.item, MOST_NEAR + 1)
        others = (next((e for e in offered[row] if e.id != entry.id), None) for row in rows)
        return list(filter(None, others))[:MOST_NEAR]

    return {entry.id: around(entry) for entry in entries}
