"""What the nightly pull request proposes, and its body: enough to decide in a minute."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from curator.archive.ageing import ageing_of
from curator.git.history import added_since
from curator.memory import promotion
from curator.memory.attention import doubt, reported
from curator.memory.citations import citations_in_force
from curator.memory.memory_file import evidence
from curator.memory.report import describe
from curator.memory.state import PendingState
from curator.memory.views import outdated_note
from curator.model import Memory, Pattern
from curator.results import Citation
from curator.store import layout
from curator.store.records import Answered, Archived, Opened, Promoted, Record, is_decision
from curator.text import escape
from curator.text.phrases import counted, shorten
from curator.text.tokens import count_tokens

MAX_CHARACTERS = 65_536
_MOST_PROPOSALS = 3_000
_PROPOSALS = re.compile(r"^<!-- curator:proposals ([0-9a-f ]*) -->", re.MULTILINE)
_HOW = f"""\
### How to review

- **Reject** a lesson: delete its bullet in `{layout.MEMORY}` on this branch. It stays out.
- **Reword** or move one: edit its bullet there. The summary follows after your push.
- **Close** this pull request, and these proposals wait until their evidence changes.
"""


class Proposal(NamedTuple):
    """All that the branch holds beyond the default branch."""

    memory: Memory
    promoted: Sequence[Pattern]
    doubts: Mapping[str, str | None]  # by promoted pattern
    archived: Sequence[tuple[str, str]]  # what, and why
    decisions: Sequence[str]
    held: Sequence[Pattern]
    tokens: tuple[int, int]
    names: Collection[str]
    citations: Sequence[Citation] = ()
    cards: Sequence[tuple[str, str]] = ()  # the file, and what agents will be told


def proposal_of(pending: PendingState, tip: str) -> Proposal:
    """`tip` is the default branch's last commit."""
    memory, ledger, needed = pending.memory, pending.ledger, pending.context.settings.min_sessions
    new = _records_since(pending, tip)
    ids = dict.fromkeys(ledger.resolve(r.pattern) for r in new if isinstance(r, Promoted))
    promoted = [p for p in map(memory.patterns.get, ids) if p and p.promoted]
    moved = dict.fromkeys(record.item for record in new if isinstance(record, Archived))
    decisions = [describe(record, ledger.resolve, memory) for record in filter(is_decision, new)]
    held = (p for p in memory.patterns.values() if p.held and not p.conflicts)
    opened = (record.conflict for record in new if isinstance(record, Opened))
    return Proposal(
        memory=memory,
        promoted=promoted,
        doubts={p.id: doubt(ledger, p, needed) for p in promoted},
        archived=_archived(pending, moved),
        decisions=decisions,
        held=[p for p in held if len(p.sessions) >= needed],
        citations=citations_in_force(pending),
        cards=_cards(pending, {r.entry for r in new if isinstance(r, Answered)}),
        tokens=_summary_tokens(pending, tip),
        names={
            *(promotion.promotion(p.entries[0].id, len(p.sessions)) for p in promoted),
            *map(ageing_of(pending).proposal, moved),
            *map(promotion.other, [*decisions, *opened, "the ledger"]),
        },
    )


def _records_since(pending: PendingState, tip: str) -> list[Record]:
    workspace = pending.context.workspace
    paths = added_since(workspace.git, tip, workspace.spelling(layout.LEDGER))
    added = set(map(layout.usual_spelling, paths))
    return [record for page in pending.files.pages if page.path in added for record in page.records]


def _cards(pending: PendingState, answered: Collection[str]) -> list[tuple[str, str]]:
    return [
        (path, card.rule or pending.entries[card.entry].written.statement)
        for path, card in sorted(pending.files.cards.items())
        if card.entry in answered and card.entry in pending.entries
    ]


def _archived(pending: PendingState, moved: Collection[str]) -> list[tuple[str, str]]:
    items = {item.id: item for _, item in pending.files.records if item.id in moved}
    return [
        (pending.entries[id_].written.statement, item.reason)
        if id_ in pending.entries
        else (item.source, "a daily log" if item.is_daily_log else item.reason)
        for id_, item in items.items()
    ]


def _summary_tokens(pending: PendingState, tip: str) -> tuple[int, int]:
    workspace = pending.context.workspace
    summaries = workspace.committed(layout.SUMMARY, tip), workspace.read(layout.SUMMARY)
    before, after = (count_tokens((text or b"").decode(errors="replace")) for text in summaries)
    return before, after


def title_of(proposal: Proposal) -> str:
    done = [
        f"{verb} {counted(len(items), noun)}"
        for verb, items, noun in (
            ("promote", proposal.promoted, "pattern"),
            ("write", proposal.cards, "card"),
            ("archive", proposal.archived, "entry"),
        )
        if items
    ]
    return f"Memory: {', '.join(done) or 'record new lessons and decisions'}"


def proposals_in(body: str) -> set[str]:
    found = _PROPOSALS.findall(body)  # lessons come before ours, and bots add text after it
    return set(found[-1].split()) if found else set()


def render_body(proposal: Proposal) -> str:
    memory = proposal.memory
    conflicts = [conflict for conflict in memory.conflicts if not conflict.outcome]
    lists = {
        "Promoted": [_promoted(p, proposal.doubts[p.id]) for p in proposal.promoted],
        "Cards that an agent wrote": [
            f"- {_text(rule)}\n  {_text(path)}" for path, rule in proposal.cards
        ],
        "Conflicts": [
            f"- {_both(memory, c.sides, 'against')}\n  See `{layout.incident(c.id)}`"
            for c in conflicts
        ],
        "Lessons that may be outdated": _outdated(proposal.citations),
        "Corrections, pins and caveats that an agent reported": [
            f"- {_text(p.statement)}: {_text(' and '.join(p.reports))}\n"
            f"  `curator confirm {p.id}` or `curator reject {p.id}`"
            for p in reported(memory)
        ],
        "Held for a person": [
            f"- {_text(p.statement)}\n  `{p.id}`: {_text(p.held or '')}" for p in proposal.held
        ],
        "Possible matches": [
            f"- {_both(memory, sides, 'and')}\n  {score}% likely: `curator merge {' '.join(sides)}`"
            for sides, score in memory.similarity.items()
        ],
        "Decisions": [f"- {_text(decision)}" for decision in proposal.decisions],
        "Archived, word for word": [
            f"- {_text(what)} ({_text(why)})" for what, why in proposal.archived
        ],
    }
    before, after = proposal.tokens
    opening = f"The summary goes from {before:,} to {after:,} tokens.\n\n"
    names = " ".join(sorted(proposal.names)[:_MOST_PROPOSALS])
    ending = f"{_HOW}\n<!-- curator:proposals {names} -->\n"
    bodies = (
        opening + "".join(_section(title, items, most) for title, items in lists.items()) + ending
        for most in (200, 100, 50, 20, 10, 3, 0)
    )
    return next(body for body in bodies if len(body.encode()) <= MAX_CHARACTERS)


def _section(title: str, items: Sequence[str], most: int) -> str:
    if not items:
        return ""
    shown = items[: most if title == "Promoted" else min(most, 10)]
    left_out = len(items) - len(shown)
    rest = [f"- and {left_out:,} more"] if left_out else []
    return f"### {title} ({len(items):,})\n\n" + "\n".join([*shown, *rest]) + "\n\n"


def _promoted(pattern: Pattern, weakness: str | None) -> str:
    others = dict.fromkeys(entry.written.statement for entry in pattern.entries)
    others.pop(pattern.statement, None)
    wordings = "".join(f"\n  - Also written as: {_text(other)}" for other in list(others)[:2])
    sessions = f"{counted(len(pattern.sessions), 'session')}: {_text(evidence(pattern.sessions))}"
    warning = f"\n  - It {_text(weakness)}" if weakness else ""
    return f"- **{_text(pattern.statement)}** `{pattern.id}`\n  - {sessions}{warning}{wordings}"


def _outdated(citations: Sequence[Citation]) -> list[str]:
    lessons = groupby(citations, key=lambda cited: (cited.pattern, cited.statement))
    return [
        f"- {_text(statement)}\n  `{id_}`: {_text(outdated_note(list(gone)))}"
        for (id_, statement), gone in lessons
    ]


def _both(memory: Memory, sides: tuple[str, str], word: str) -> str:
    def side(id_: str) -> str:
        pattern = memory.patterns.get(id_)
        support = counted(len(pattern.sessions), "session") if pattern else "by hand"
        return f"“{_text(memory.statement(id_))}” ({support})"

    return f"{side(sides[0])} {word} {side(sides[1])}"


def _text(text: str) -> str:
    return escape.unlinked(shorten(text, 400))
