"""Read the cards, and work out which of them are in force."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from curator.cards.card import MOST_BYTES, is_as_answered, parse_card
from curator.cards.verify import screened
from curator.errors import RefusedError
from curator.memory.ledger_state import LedgerState
from curator.model import Card, Entry, Problem
from curator.screening.findings import allowed
from curator.store import layout
from curator.store.cache import Cache
from curator.store.workspace import Workspace

CARD_FILES = f"{layout.CARDS}/**/*.md"


def read_cards(workspace: Workspace) -> tuple[dict[str, Card], list[Problem]]:
    """The sound cards by file, and what is wrong with each of the others."""
    cache = Cache(workspace.cache / "cards", Card)
    name = " ".join(["card", *allowed()])
    cards, problems = {}, []
    for path in workspace.find([CARD_FILES]):
        try:
            data = workspace.read(path, MOST_BYTES + 1) or b""
            cards[path] = cache.get(name, data, partial(screened_card, path, data))
        except RefusedError as error:
            problems.append(Problem(path, error.line or 1, error.reason))
    cache.save()
    return cards, problems


def screened_card(path: str, data: bytes) -> Card:
    """A card may arrive as a file, which no answer's verifying has seen."""
    card = parse_card(path, data)
    try:
        return screened(card)
    except RefusedError as error:
        raise RefusedError(f"unsafe card: {error.reason}", path=path) from None


def with_cards(
    entries: Mapping[str, Entry], cards: Mapping[str, Card], ledger: LedgerState
) -> dict[str, Entry]:
    """A person's cards come first, and only they outlast an edit of what their entry means."""
    persons: dict[str, list[Card]] = defaultdict(list)
    answered: dict[str, list[Card]] = defaultdict(list)
    for path, card in cards.items():
        id_ = ledger.id_of(card.entry)
        if not is_as_answered(path, card):
            persons[id_].append(card)
        elif id_ not in ledger.lost_cards:
            answered[id_].append(card)
    found = dict(entries)
    for id_ in entries.keys() & {*persons, *answered, *ledger.answers}:
        own = persons[id_] + answered[id_]
        lessons = tuple(card for card in own if card.lesson)
        found[id_] = replace(
            entries[id_],
            cards=lessons,
            is_lesson=bool(lessons) if own else ledger.answers[id_].lesson,
            has_persons_card=bool(persons[id_]),
        )
    return found


def as_decided(entry: Entry, ledger: LedgerState, looked: int) -> tuple[Entry, list[str]]:
    """An entry of a lesson that a person stands behind, and what an answer would change in it.

    Cards that came after they `looked` only add triggers.
    """
    answer = ledger.answers.get(entry.id)
    if entry.has_persons_card or not (answer or entry.cards):
        return entry, []
    is_new, accepted = ledger.came_after(entry.id, looked), answer.accepted if answer else ()
    proposed = [] if entry.is_lesson else ["that it is no lesson"]
    cards = list(entry.cards)
    if is_new:
        proposed += (f"the rule “{c.rule}”" for c in cards if c.rule not in ("", *accepted))
        proposed += ["that it always applies"] if any(card.always for card in cards) else []
        cards = [replace(c, rule=c.rule if c.rule in accepted else "", always=False) for c in cards]
    if is_new or not any(card.rule for card in cards):
        shown = {card.rule for card in cards}
        cards[:0] = (Card(entry.id, rule=rule) for rule in accepted if rule not in shown)
    return replace(entry, cards=tuple(cards), is_lesson=True), proposed if is_new else []
