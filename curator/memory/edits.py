"""What people wrote in MEMORY.md: decisions made by editing it, their own rules, and caveats."""

import datetime as dt
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from curator.memory.ledger_state import LedgerState
from curator.memory.memory_file import LABELS, NOTES
from curator.memory.outline import Bullet, Outline
from curator.model import Entry, Memory, ParsedEntry, Pattern
from curator.screening import find_secrets, hazard, redact
from curator.store import layout
from curator.store.records import Confirm, Decision, Mute, Refile, Reject, Reword, Shown
from curator.text.digest import digest
from curator.text.markup import inline, normal_form

REMOVED = "(removed)"  # stands in the ledger for a private file's text, after a scrub
_SINGLE_LINES = ("Why", "Evidence", "Applies")  # muted whatever they later say


def owners(written: Outline, state: LedgerState, patterns: Collection[str]) -> dict[int, str]:
    """The id under which each of our bullets was rendered, by its first line."""
    known = state.renders.statements
    by_id: dict[str, list[Bullet]] = {}
    for bullet in written.bullets:
        id_ = bullet.id
        if id_ and (id_ in known or state.resolve(id_) in patterns):
            by_id.setdefault(id_, []).append(bullet)
    found: dict[int, str] = {}
    for id_, bullets in by_id.items():
        # A person may copy a bullet, id and all, as the start of one of their own.
        ours = [bullet for bullet in bullets if bullet.mark in known.get(id_, ())]
        found |= {bullet.start: id_ for bullet in ours or bullets[:1]}
    lost = {p: s for p, s in state.renders.shown(written.stamp).items() if p not in by_id}
    return found | _retyped(written, lost)


def _retyped(written: Outline, lost: dict[str, Shown]) -> dict[int, str]:
    """Retyping a line tends to lose its comment, but its words or the lines below identify it."""
    found = {}
    for bullet in (bullet for bullet in written.bullets if lost and not bullet.id):
        below = tuple(part.mark for part in bullet.parts)
        fitting = [p for p, s in lost.items() if s.statement == bullet.mark]
        fitting = fitting or [p for p, s in lost.items() if below and s.lines == below]
        if len(fitting) == 1:
            found[bullet.start] = fitting[0]
            del lost[fitting[0]]
    return found


def decisions_in(written: Outline, state: LedgerState, owned: dict[int, str]) -> Iterator[Decision]:
    base = state.renders.shown(written.stamp)
    # After a merge the file may mix the renders of both branches, which is nobody's edit.
    siblings = [state.renders.shown(s) for s in state.renders.latest if s != written.stamp]
    bullets = {owned[b.start]: b for b in reversed(written.bullets) if b.start in owned}
    present = {state.resolve(id_) for id_ in bullets}
    for id_ in base:
        deleted = state.resolve(id_) not in present and all(id_ in other for other in siblings)
        if deleted and not _is_rejected(state, id_):
            yield Reject(state.resolve(id_), review=True)
    for id_, bullet in sorted(bullets.items()):
        if not bullet.struck:
            yield from _edits_of(id_, bullet, state, written.stamp, [base, *siblings])
        elif not _is_rejected(state, id_):
            yield Reject(state.resolve(id_), review=True)


def _edits_of(
    id_: str,
    bullet: Bullet,
    state: LedgerState,
    stamp: str | None,
    versions: list[dict[str, Shown]],
) -> Iterator[Decision]:
    """`versions` are the render that the stamp names, and then those of other branches."""
    pattern, in_base = state.resolve(id_), id_ in versions[0]
    if _is_rejected(state, id_) and state.renders.knows(stamp or ""):
        drawn = {state.resolve(p) for render in versions for p in render}
        if pattern not in drawn:  # no render accounts for it, so a person put it back
            yield Confirm(pattern, review=True)
    renders = [render[id_] for render in versions if id_ in render]
    ours = {r.statement for r in renders} if in_base else state.renders.statements.get(id_)
    statement = redact(bullet.statement) if ours and bullet.mark not in ours else None
    if statement and statement != state.about(pattern).statement:
        yield Reword(pattern, statement, review=True)
    if in_base:
        yield from _other_edits(pattern, bullet, renders, state.about(pattern).hidden_lines)


def _other_edits(
    pattern: str, bullet: Bullet, renders: list[Shown], hidden: Collection[str]
) -> Iterator[Decision]:
    if bullet.heading and all(
        normal_form(r.heading) not in (normal_form(bullet.heading), normal_form(REMOVED))
        for r in renders
    ):
        yield Refile(pattern, bullet.heading, review=True)
    marks = {part.mark for part in bullet.parts}
    for line in renders[0].lines:
        if line not in marks and all(line in render.lines for render in renders):
            label = line.partition(":")[0]
            target = label if label in _SINGLE_LINES else line
            if target not in hidden:
                yield Mute(pattern, target, review=True)


def missing(state: LedgerState, owned: dict[int, str]) -> list[str]:
    """Bullets that were last rendered and are not in the file, though no decision took them out."""
    present = {state.resolve(id_) for id_ in owned.values()}
    absent = (id_ for id_ in state.renders.current() if state.resolve(id_) not in present)
    return [id_ for id_ in absent if not _is_rejected(state, id_)]


def deleted_between(before: Outline, after: Outline, state: LedgerState) -> set[str]:
    """The bullets that one change to the file deleted, if it can only be a person's edit.

    A run or a side of a merge brings another stamp or new bullets; emptying the file leaves none.
    """
    had, has = (set(owners(version, state, ()).values()) for version in (before, after))
    same_render = after.stamp == before.stamp if after.stamp else bool(has)
    return had - has if same_render and has <= had else set()


def _is_rejected(state: LedgerState, id_: str) -> bool:
    last = state.about(state.resolve(id_)).last_decision
    return bool(last and isinstance(last.decision, Reject))


def with_hand_written(
    memory: Memory, written: Outline, owners: Mapping[int, str], state: LedgerState, today: dt.date
) -> Memory:
    """`owners` gives the pattern behind each of curator's bullets, by its line."""
    patterns, rules = dict(memory.patterns), {}
    for bullet in written.bullets:
        owner = owners.get(bullet.start)
        if owner is None:
            if _is_rule(bullet):
                rule = _rule(bullet, today)
                rules[rule.id] = rule
        elif pattern := patterns.get(state.resolve(owner)):
            ours = state.renders.lines.get(owner, ())
            theirs = [part.text for part in bullet.parts if part.mark not in ours]
            notes = tuple(n for n in _caveats(theirs) if n not in pattern.caveats)
            if notes:
                caveats = (*pattern.caveats, *notes)
                patterns[pattern.id] = replace(pattern, caveats=caveats, reviewer_caveats=notes)
    return replace(memory, patterns=patterns, by_hand=rules)


def _is_safe(text: str) -> bool:
    return not any(find_secrets(form) or hazard(form) for form in (text, inline(text)))


def _is_rule(bullet: Bullet) -> bool:
    left_behind = bullet.head.label in LABELS or f"- {bullet.head.text}" == NOTES
    has_words = bool(normal_form(bullet.statement))
    return has_words and not bullet.id and not left_behind and _is_safe(bullet.head.text)


def _caveats(texts: list[str]) -> tuple[str, ...]:
    said = (redact(inline(text)) for text in texts if _is_safe(text))
    notes = (text for text in said if text and not text.startswith(("Why:", "Evidence:")))
    return tuple(note.removeprefix("Caveat:").strip() for note in notes)


def _rule(bullet: Bullet, today: dt.date) -> Pattern:
    statement = redact(bullet.statement)
    caveats = _caveats([part.text for part in bullet.parts])
    name, prose = digest(f"by hand {normal_form(statement)}"), " ".join((statement, *caveats))
    written = ParsedEntry(
        f"e-{name}", statement, prose, prose, layout.MEMORY, bullet.start + 1, 0, 0
    )
    entry = Entry(written.key, written, today, "by hand", 0)
    return Pattern(
        id=f"p-{name}",
        statement=statement,
        status="confirmed",
        entries=(entry,),
        representative=entry,
        sessions=(entry.session,),
        category=redact(bullet.heading),
        endorsed=True,
        caveats=caveats,
    )
