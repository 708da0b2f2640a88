"""Which lessons an agent may be told unasked, and in what words."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from curator.cards.expressions import PathPatterns
from curator.cards.globs import path_patterns
from curator.git.diff import Anchor
from curator.memory import views
from curator.memory.attention import awaits_review, showable
from curator.memory.citations import Citations
from curator.memory.ledger_state import EVERYWHERE
from curator.model import Card, Entry, Memory, Pattern
from curator.recall.catalogue import SearchIndex
from curator.recall.document import (
    MOST_TOKENS,
    Document,
    one_line,
    outside,
    rules_of,
    stated,
    topics_of,
)
from curator.recall.query import REPORTED, Lesson, note
from curator.text.digest import digest
from curator.text.extracts import title_of
from curator.text.phrases import shorten
from curator.text.tokens import count_tokens
from curator.text.words import is_test, language


def documents(
    index: SearchIndex,
    anchors: Mapping[str, Anchor],
    in_summary: Collection[str],
    citations: Citations,
    enforced: Collection[Card] = (),
) -> Iterator[Document]:
    """One for each rule of each entry, oldest first. `anchors` is by entry."""
    memory, outdated_notes = index.ageing.memory, citations.notes
    rows = {entry.id: (pattern, entry) for pattern, entry in showable(index.ageing.state, memory)}
    for pattern, entry in sorted(rows.values(), key=lambda row: row[1].moment):
        muted = index.ageing.state.about(pattern.id).muted
        if EVERYWHERE in muted:
            continue
        anchor = _without_tests(anchors.get(entry.id))
        reworded = index.ageing.state.about(pattern.id).statement
        needs = _needs(pattern, memory)
        is_qualified = reworded or pattern.conflicts or pattern.caveats or pattern.context
        blocking = _enforced_rules(entry, enforced, reworded)
        for shown, advice, cards in [*blocking, *_rules(pattern, entry, rows, enforced)]:
            if citations.withhold(pattern, shown.id, advice):
                continue
            is_statement = advice == pattern.statement or len(entry.cards) < 2
            lesson = Lesson(
                id=pattern.id,
                entry=shown.id,
                statement=_with_conditions(
                    advice, pattern, shown, memory, outdated_notes.get(shown.id)
                ),
                sessions=max(len(pattern.sessions), 1),
                source=shorten(one_line(shown.written.source), 80),
                line=shown.written.line,
                scope=index.scope,
                tokens=0,
                may_block=_may_block(pattern, entry),
                in_summary=pattern.id in in_summary and is_statement,
                commit=anchor.commit if anchor else None,
                topics=topics_of(advice, entry.written),
                languages=languages_of(anchor),
                origin=entry.id,
                muted_in=[*outside(entry.written), *_path_patterns(muted)],
                part="" if is_statement else f" {digest(advice, 6)}",
                has_card=any(card.has_triggers or card.always for card in entry.cards),
                enforced=any(card in enforced for card in cards),
                instruction_files=() if is_qualified else pattern.instruction_files,
            )
            lesson = lesson._replace(tokens=count_tokens(f"{note(lesson, '')}\n"))
            yield Document(lesson, advice, entry.written, anchor, cards, needs)


def _needs(pattern: Pattern, memory: Memory) -> tuple[str, ...]:
    opposites = filter(None, map(memory.patterns.get, pattern.conflicts))
    return tuple(each.id for each in (pattern, *opposites))


def _enforced_rules(
    entry: Entry, enforced: Collection[Card], reworded: str | None
) -> Iterator[tuple[Entry, str, tuple[Card, ...]]]:
    """Each has its own row, so that no other card borrows its force or changes its words."""
    theirs = reworded if len({card.rule for card in entry.cards}) == 1 else None
    for card in entry.cards:
        if card in enforced:
            yield entry, theirs or card.rule or entry.written.statement, (card,)


def _rules(
    pattern: Pattern, entry: Entry, may_show: Collection[str], enforced: Collection[Card]
) -> Iterator[tuple[Entry, str, tuple[Card, ...]]]:
    """What is said for an entry: in whose name, in what words, and on which cards."""
    if not entry.is_lesson:
        return
    shown, advice = _wording(pattern, entry, may_show)
    own = stated(entry.id, entry.written, entry.cards)
    for rule, cards in rules_of(advice, own, entry.cards, pattern.is_habit, enforced):
        yield shown if rule == advice else entry, rule, cards


def _wording(pattern: Pattern, entry: Entry, may_show: Collection[str]) -> tuple[Entry, str]:
    """What was reviewed or answered is shown as it was left.

    Otherwise the entry that fits speaks for itself, since the matcher may have joined it wrongly.
    """
    lead = pattern.representative
    own = next((card.rule for card in entry.cards if card.rule and card.wrong), None)
    if own and not (pattern.is_decided or lead.has_persons_card):
        return entry, own  # another entry's rule may not describe what this check finds
    is_reworded = pattern.statement not in (lead.written.statement, *(c.rule for c in lead.cards))
    has_cards = any(each.cards for each in pattern.entries)
    if pattern.promoted or is_reworded or (has_cards and lead.id in may_show):
        return lead, pattern.statement
    return entry, next((card.rule for card in entry.cards if card.rule), entry.written.statement)


def languages_of(anchor: Anchor | None) -> list[str]:
    return sorted({language(change.path) for change in anchor.changes}) if anchor else []


def _without_tests(anchor: Anchor | None) -> Anchor | None:
    """A fix comes with its tests, but the mistake was in the other files, if there are any."""
    others = tuple(c for c in anchor.changes if not is_test(c.path)) if anchor else ()
    return anchor._replace(changes=others) if anchor and others else anchor


def _path_patterns(globs: Collection[str]) -> PathPatterns:
    """The ledger can be edited, and a bad glob there must not spoil the rest."""
    patterns: list[tuple[str, bool]] = []
    for glob in sorted(globs):
        with suppress(ValueError):
            patterns += path_patterns([glob])
    return patterns


def _may_block(pattern: Pattern, entry: Entry) -> bool:
    """What an agent adds later cannot borrow a person's word on the pattern that it joins."""
    return (pattern.endorsed or pattern.pinned_by_person) and entry not in pattern.unreviewed


def _with_conditions(
    advice: str, pattern: Pattern, entry: Entry, memory: Memory, outdated_note: str | None
) -> str:
    conditions = [f"{views.LABEL}: {outdated_note}"] if outdated_note else []
    conditions += [f"Applies: {pattern.context}"] if pattern.context else []
    conditions += (f"Caveat: {caveat}" for caveat in pattern.caveats)
    objections = pattern.objections or memory.opposition(pattern)
    opposites = filter(None, map(memory.patterns.get, pattern.conflicts))
    for opposite in (each for each in opposites if awaits_review(each, each.representative)):
        unread = "something that only a machine captured, and nobody has reviewed"
        objections = tuple(each.replace(opposite.statement, unread) for each in objections)
    conditions += (f"Contested, {objection}" for objection in objections)
    label = REPORTED if pattern.reported else ""
    text = _joined([one_line(part) for part in (label + advice, *conditions)])
    if count_tokens(text) <= MOST_TOKENS:
        return text
    # Any cut could part the remedy from its condition.
    title = title_of(entry.written.text) or " ".join(topics_of(advice, entry.written)[:5])
    about = f" on “{one_line(title[:120])}”" if title else ""
    return (
        f"{label}A lesson{about} is too long to show with its conditions. "
        f"Before you act on it, read `curator show {entry.id}`."
    )


def _joined(parts: list[str]) -> str:
    ended = [
        part if part.endswith((".", "!", "?", *"。！？")) else f"{part}." for part in parts[:-1]
    ]
    return " ".join([*ended, parts[-1]])
