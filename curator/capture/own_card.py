"""The card that comes with a lesson when its author records it."""

from collections.abc import Mapping
from dataclasses import replace

from curator.capture.inbox import Details, agent_name
from curator.cards.card import card_of, card_path, render_card
from curator.cards.verify import screened, unfounded
from curator.errors import RefusedError
from curator.memory.card_evidence import invented, recent_trial
from curator.memory.state import PendingState
from curator.model import Card
from curator.store.inbox import append, appending
from curator.store.workspace import Workspace


def verified_card(
    pending: PendingState | None, text: str, details: Details, keys: Mapping[str, object]
) -> tuple[Card | None, list[str]]:
    """With a reason for each trigger that was left out. Raises `RefusedError` for a bad card.

    An entry's own fields can hold `files`, `commands` and `errors`, so those alone make no card.
    """
    if not any(keys.values()):
        return None, []
    fields = {"files": details.files, "commands": details.commands, "errors": details.errors}
    card = screened(card_of({"entry": "", "by": agent_name(), **fields, **keys}))
    if not pending:
        return card, []
    (quoted,) = invented(pending, [(card, f"{text}\n{details.why or ''}\n{details.notes or ''}")])
    if quoted:
        raise RefusedError(unfounded(quoted), field="rule")
    return recent_trial(pending, [card]).narrowed(card)


def keep_card(
    workspace: Workspace | None, card: Card, entry: str, statement: str, dry_run: bool
) -> str | None:
    """Its file, which the next run commits with the entry. None if it has nothing to say."""
    if not (card.rule or card.always or card.has_triggers):
        return None
    card = replace(card, entry=entry)
    path = card_path(card, statement)
    if workspace and not dry_run:
        with appending(workspace):
            if not workspace.is_taken(path):
                append(workspace, path, render_card(card))
    return path
