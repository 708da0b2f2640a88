"""Try a check on commits: the one that taught its lesson, and any other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from curator.cards.check import Violation, applies, violations
from curator.cards.globs import path_patterns
from curator.git.diff import Patch
from curator.model import Card
from curator.text.words import is_test

Proof = Literal["proved", "no change", "not on removed", "on added"]


def _sides(patch: Patch) -> tuple[bytes, bytes]:
    """Its removed lines, and its added ones."""
    sides = patch.removed, patch.added
    old, new = (b"\n".join(line.rstrip(b"\r") for line in side) for side in sides)
    return old, new


def looked_at(card: Card, patches: Sequence[Patch]) -> list[Patch]:
    patterns = path_patterns(card.files)
    return [patch for patch in patches if patch.path and applies(patterns, patch.path)]


def new_mistakes(card: Card, patch: Patch, lesson: str) -> list[Violation]:
    """What a hook would have said of this edit."""
    removed, added = _sides(patch)
    return violations(card.wrong, card.unless, added, lesson=lesson, before=removed)


def _fired(card: Card, fix: Sequence[Patch]) -> tuple[list[Violation], list[Violation]]:
    """On removed lines and on added ones. A fix's tests often make the mistake on purpose."""
    patches = looked_at(card, fix)
    sides = [_sides(p) for p in [p for p in patches if not is_test(p.path)] or patches]
    removed, added = (
        [found for both in sides for found in violations(card.wrong, card.unless, both[side])]
        for side in (0, 1)
    )
    return removed, added


def proof_of(card: Card, fix: Sequence[Patch]) -> Proof:
    if not fix:
        return "no change"
    removed, added = _fired(card, fix)
    return "on added" if added else "proved" if removed else "not on removed"


def disproved(card: Card, fix: Sequence[Patch]) -> Iterator[tuple[str, str]]:
    """The expressions that would blame the remedy, each with such a line.

    Failing to fire proves nothing, since many lessons come with a feature. Nor does a file that
    only gained lines, which may be old code committed at last, nor a fix that left some undone.
    """
    rewritten = [p for p in fix if not is_test(p.path) and p.removed]
    for expression in card.wrong:
        removed, added = _fired(replace(card, wrong=(expression,)), rewritten)
        if added and len(added) >= len(removed):
            yield expression, added[0].text.strip()
