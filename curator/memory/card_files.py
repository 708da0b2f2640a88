"""Read the cards, and work out which of them are in force."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from curator.cards.card import MOST_BYTES, parse_card
from curator.errors import RefusedError
from curator.memory.ledger_state import LedgerState
from curator.model import Card, Entry, Problem
from curator.store import layout
from curator.store.cache import Cache
from curator.store.workspace import Workspace

CARD_FILES = f"{layout.CARDS}/**/*.md"


def read_cards(workspace: Workspace) -> tuple[dict[str, Card], list[Problem]]:
    """The sound cards by file, and what is wrong with each of the others."""
    cache = Cache(workspace.cache / "cards", Card)
    cards, problems = {}, []
    for path in workspace.find([CARD_FILES]):
        try:
            data = workspace.read(path, MOST_BYTES + 1) or b""
            cards[path] = cache.get("card", data, partial(parse_card, path, data))
        except RefusedError as error:
            problems.append(Problem(path, error.line or 1, error.reason))
    cache.save()
    return cards, problems


def with_cards(
    entries: Mapping[str, Entry], cards: Mapping[str, Card], ledger: LedgerState
) -> dict[str, Entry]:
    by_entry: dict[str, list[Card]] = defaultdict(list)
    for card in cards.values():
        by_entry[ledger.ids.get(card.entry, card.entry)].append(card)
    found = dict(entries)
    for id_ in entries.keys() & {*by_entry, *ledger.answers}:
        own = by_entry[id_]
        lessons = tuple(card for card in own if card.lesson)
        is_lesson = bool(lessons) if own else ledger.answers[id_].lesson
        found[id_] = replace(entries[id_], cards=lessons, is_lesson=is_lesson)
    return found
