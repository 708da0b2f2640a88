"""What history says of a lesson's checks: their proof, and the mistakes before and after."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from curator.cards.card import card_hash
from curator.cards.expressions import covers
from curator.cards.globs import path_patterns
from curator.cards.proof import looked_at, new_mistakes, proof_of
from curator.git.diff import Commit, read_commits
from curator.git.run import Git, GitError
from curator.memory.anchors import arrival_commits, work_filter
from curator.memory.card_evidence import fixes_of, recent_commits
from curator.memory.cards import cards_of, enforced_cards
from curator.memory.state import PendingState
from curator.model import Card, Pattern
from curator.recall.checks import is_hand_written, is_vendored
from curator.recall.document import one_line
from curator.results import CheckInfo, Frequency, PastMistake
from curator.text.phrases import shorten

_MOST_LISTED, _LONGEST_LINE = 20, 160
_PROOFS = {
    "proved": "Proved: it fires on the lines that the lesson's commit removed, and not on those "
    "that it added.",
    "no change": "Not proved: the lesson came with no change of code of its own to try it on.",
    "not on removed": "Not proved: it does not fire on what the lesson's commit removed.",
    "on added": "Not proved: it fires on lines that the lesson's own commit added.",
}


def check_cards(pending: PendingState, pattern: Pattern) -> dict[str, Card]:
    """Those in force that have `wrong`, by file."""
    return {path: card for path, card in cards_of(pending, pattern).items() if card.wrong}


def checks_of(pending: PendingState, pattern: Pattern) -> list[CheckInfo]:
    cards = check_cards(pending, pattern)
    if not cards:
        return []
    ids = {path: pending.ledger.id_of(card.entry) for path, card in cards.items()}
    git, entries = pending.context.workspace.git.local, [pending.entries[e] for e in ids.values()]
    periods: dict[str, tuple[list[str], list[str]]] = {}
    with suppress(GitError):  # history that this clone lacks
        arrivals = arrival_commits(pending, git, entries)
        periods = {entry: _periods(git, commit) for entry, commit in arrivals.items()}
    wanted = {commit for sides in periods.values() for side in sides for commit in side}
    commits = _as_checked(pending, pattern, read_commits(git, wanted, work_filter(pending)))
    fixes, enforced = fixes_of(pending, ids.values()), enforced_cards(pending)[0]
    checks = []
    for path, card in cards.items():
        (before, earlier), (after, later) = (
            _tried(card, pattern.id, [commits[c] for c in side if c in commits])
            for side in periods.get(ids[path], ([], []))
        )
        proof = proof_of(card, fixes.get(ids[path], ()))
        check = CheckInfo(
            id=card_hash(card),
            card=path,
            rule=card.rule or pending.entries[ids[path]].written.statement,
            files=list(card.files),
            wrong=list(card.wrong),
            unless=list(card.unless),
            enforced=card in enforced,
            proved=proof == "proved",
            proof=_PROOFS[proof],
            before=before,
            after=after,
            mistakes=[*later, *earlier][:_MOST_LISTED],
        )
        checks.append(check)
    return checks


def _periods(git: Git, arrival: str | None) -> tuple[list[str], list[str]]:
    """The last commits before a lesson's own, and the last since. Newest first."""
    if not arrival:
        return recent_commits(git), []
    return recent_commits(git, f"{arrival}^@"), recent_commits(git, f"{arrival}..HEAD")


def _as_checked(
    pending: PendingState, pattern: Pattern, commits: Mapping[str, Commit]
) -> dict[str, Commit]:
    """Without generated and vendored files, and those in which a person muted the lesson."""
    muted: list[tuple[str, bool]] = []
    with suppress(ValueError):  # a bad glob, in an edited ledger
        muted += path_patterns(sorted(filter(None, pending.ledger.about(pattern.id).muted)))
    return {
        id_: commit._replace(
            patches=[
                patch
                for patch in filter(is_hand_written, commit.patches)
                if not is_vendored(patch.path) and not (muted and covers(muted, patch.path))
            ]
        )
        for id_, commit in commits.items()
    }


def _tried(
    card: Card, lesson: str, commits: Sequence[Commit]
) -> tuple[Frequency, list[PastMistake]]:
    relevant = [(commit, its) for commit in commits if (its := looked_at(card, commit.patches))]
    mistakes = [
        PastMistake(
            commit=commit.id,
            subject=shorten(one_line(commit.subject), _LONGEST_LINE),
            path=one_line(patch.path),
            code=shorten(one_line(found.text), _LONGEST_LINE),
        )
        for commit, patches in relevant
        for patch in patches
        for found in new_mistakes(card, patch, lesson)[:1]
    ]
    fired = len({mistake.commit for mistake in mistakes})
    return Frequency(commits=len(relevant), fired=fired), mistakes
