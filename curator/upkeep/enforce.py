"""`enforce`: a person's decision that a lesson's check blocks, kept in the card itself."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from curator.cards.card import card_hash, parse_card
from curator.errors import ChangedError, RefusedError
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.attention import showable
from curator.memory.context import Context
from curator.memory.ledger_state import EVERYWHERE
from curator.memory.report import quoted
from curator.memory.state import PendingState
from curator.memory.views import require_unchanged
from curator.model import Card, Change, Pattern
from curator.results import Enforcement
from curator.store.workspace import Workspace
from curator.upkeep.card_edits import commit_cards, committed_card
from curator.upkeep.change import changing
from curator.upkeep.check_history import check_cards, checks_of
from curator.upkeep.decisions import require_person

_FENCE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?-{3,}[ \t]*(\r?\n|\Z)")
_KEY = re.compile(rb"(?im)^enforce\s*:.*\n")


@retried
def enforce(
    context: Context,
    reference: str,
    chosen: Collection[str],
    remove: bool,
    seen: str,
    dry_run: bool,
) -> Enforcement:
    """`chosen` has the ids of the checks that the person looked at; with none, it is all."""
    if not dry_run:
        require_person("`enforce` records a person's decision")
    with changing(context, "enforce", dry_run=dry_run) as job:
        pending = job.pending
        pending.record(steps.match(pending))
        require_unchanged(seen, pending.ledger, pending.memory)
        pattern = pending.find(reference)
        cards = _chosen(pending, pattern, chosen)
        if not remove:
            _require_in_force(pending, pattern)
        checks = [check for check in checks_of(pending, pattern) if check.card in cards]
        changes = _changes(context.workspace, cards, not remove)
        report = replace(job.start, status="success")
        if changes:
            new = {c.path: replace(cards[c.path], enforce=not remove) for c in changes}
            verb = "stopped enforcing" if remove else "enforced"
            said = f"{verb} the check of {quoted(pattern.statement)}"
            report = commit_cards(job, changes, new, said)
    if not dry_run:
        checks = [replace(check, enforced=not remove) for check in checks]
    return Enforcement(**vars(report), checks=checks)


def _chosen(pending: PendingState, pattern: Pattern, ids: Collection[str]) -> dict[str, Card]:
    cards = check_cards(pending, pattern)
    if missing := set(ids) - set(map(card_hash, cards.values())):
        raise ChangedError(
            f"The lesson has no check {min(missing)}, or it has changed since. Nothing was "
            f"changed; `curator show {pattern.id}` lists its checks.",
            field="checks",
        )
    if not cards:
        raise RefusedError(
            f"{quoted(pattern.statement)} has no check. "
            "Add `wrong` to its card, or have `curator refine` write one."
        )
    return {path: card for path, card in cards.items() if not ids or card_hash(card) in ids}


def _require_in_force(pending: PendingState, pattern: Pattern) -> None:
    if EVERYWHERE in pending.ledger.about(pattern.id).muted:
        raise RefusedError(f"It is muted. Run `curator mute {pattern.id} --remove` first.")
    if all(shown.id != pattern.id for shown, _ in showable(pending.ledger, pending.memory)):
        why = pattern.held or f"it is {'expired' if pattern.expired else pattern.status}"
        raise RefusedError(f"No agent is told this lesson: {why}. Confirm it first.")


def _changes(workspace: Workspace, cards: dict[str, Card], enforced: bool) -> list[Change]:
    changes = []
    for path, card in cards.items():
        content = committed_card(workspace, path)
        if card.enforce != enforced:
            changes.append(Change(path, content, _with_key(path, content, enforced)))
    return changes


def _with_key(path: str, content: bytes, enforced: bool) -> bytes:
    """Only that line changes, so a person's comments and line ends stay."""
    with suppress(RefusedError, ValueError):
        opening, closing, *_ = _FENCE.finditer(content)
        keys = _KEY.sub(b"", content[: closing.start()])
        line = b"enforce: true" + opening[1] if enforced else b""
        edited = keys + line + content[closing.start() :]
        if parse_card(path, edited) == replace(parse_card(path, content), enforce=enforced):
            return edited
    raise RefusedError("its keys are not one to a line. Edit `enforce` by hand.", path=path)
