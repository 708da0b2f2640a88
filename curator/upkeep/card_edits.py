"""A person's edit of a card: tried first, then committed as a decision that `undo` takes back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curator.cards.card import card_hash, card_path, render_card
from curator.errors import ChangedError, RefusedError
from curator.memory import steps
from curator.memory.apply import Job, retried
from curator.memory.card_files import screened_card
from curator.memory.cards import cards_of
from curator.memory.context import Context
from curator.memory.report import quoted
from curator.memory.state import PendingState
from curator.memory.views import require_unchanged
from curator.model import Card, Change, Pattern
from curator.recall.preview import preview
from curator.results import CardPreview, Report
from curator.screening import redact
from curator.store.workspace import Workspace
from curator.upkeep.change import changing, plan_memory
from curator.upkeep.decisions import require_person


def preview_card(context: Context, reference: str, text: str | None, chosen: str) -> CardPreview:
    pending = steps.read_matched_state(context, with_private=True)
    pattern = pending.find(reference)
    if text is not None:
        path, card = _edited(pending, pattern, text, chosen)
        pending.amend_cards(pending.files.cards | {path: card})
    return preview(pending, pattern.id)


@retried
def edit_card(
    context: Context, reference: str, text: str, chosen: str, seen: str, dry_run: bool
) -> Report:
    if not dry_run:
        require_person("Editing a card is a person's decision")
    with changing(context, "card", dry_run=dry_run) as job:
        pending = job.pending
        pending.record(steps.match(pending))
        require_unchanged(seen, pending.ledger, pending.memory)
        pattern = pending.find(reference)
        path, card = _edited(pending, pattern, text, chosen)
        before = committed_card(context.workspace, path) if chosen else None
        # As it was typed, comments included, unless screening would take something out of it.
        after = f"{text.strip()}\n".encode() if redact(text) == text else render_card(card)
        after = after.replace(b"\r\n", b"\n")
        if before and b"\r\n" in before:
            after = after.replace(b"\n", b"\r\n")
        if after == before:
            return replace(job.start, status="success", outcome=["The card is unchanged."])
        said = f"{'edited the' if chosen else 'wrote a'} card of {quoted(pattern.statement)}"
        return commit_cards(job, [Change(path, before, after)], {path: card}, said)


def _edited(pending: PendingState, pattern: Pattern, text: str, chosen: str) -> tuple[str, Card]:
    """Its file and the card, verified as any card file is. With no `chosen` id, it is a new one."""
    paths = {card_hash(card): path for path, card in cards_of(pending, pattern).items()}
    if chosen and chosen not in paths:
        reason = "That card has changed since you saw it. Nothing was changed; look at it again."
        raise ChangedError(reason, field="card")
    try:
        card = screened_card("", text.encode(errors="replace"))
    except RefusedError as error:
        where = f"Line {error.line}: " if error.line else ""
        raise RefusedError(where + error.reason, field="text") from None
    own = [entry.id for entry in pattern.entries if not entry.written.private]
    if pending.ledger.ids.get(card.entry, card.entry) not in own:
        remedy = f"Give one of {', '.join(own[:5])}." if own else "Commit its file first."
        reason = f"`entry` must be an entry of this lesson that is in git. {remedy}"
        raise RefusedError(reason, field="text")
    if chosen:
        return paths[chosen], card
    # A name that ends in the card's hash would pass for an agent's answer.
    path = card_path(card, pattern.statement).removesuffix(".md") + "-own.md"
    if pending.context.workspace.is_taken(path):
        raise RefusedError("this card exists already. Edit that one.", path=path)
    return path, card


def committed_card(workspace: Workspace, path: str) -> bytes:
    """Otherwise a decision would commit what nobody has reviewed, and `undo` would lose it."""
    if not workspace.git.content(path) or workspace.git.dirty([path]):
        raise RefusedError("this card is not committed as it is. Commit it first.", path=path)
    return workspace.read(path) or b""


def commit_cards(
    job: Job, changes: Sequence[Change], cards: Mapping[str, Card], said: str
) -> Report:
    """`cards` are what the changed files will hold, and `said` is the decision in words."""
    job.pending.amend_cards({**job.pending.files.cards, **cards})
    plan = plan_memory(job.pending)
    return job.apply(
        replace(
            plan,
            changes=(*changes, *plan.changes),
            decisions=(*plan.decisions, said),
            outcome=(*plan.outcome, f"{said[0].upper()}{said[1:]}."),
        )
    )
