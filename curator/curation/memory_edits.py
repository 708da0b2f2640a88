"""Turn a person's edits of MEMORY.md into rulings, by comparing it with the render it came from."""

from collections.abc import Collection, Iterator

from curator.curation.ledger_state import LedgerState
from curator.render.outline import Bullet, Outline
from curator.screening import redact
from curator.store.facts import Confirm, Mute, Refile, Reject, Reword, Ruling, Shown
from curator.text.markup import normal_form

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
    for bullet in (bullet for bullet in written.bullets if lost and not bullet.id):
        # Retyping a line tends to lose its comment, but the lines below still identify it.
        below = tuple(part.mark for part in bullet.parts)
        fitting = [p for p, s in lost.items() if s.statement == bullet.mark]
        fitting = fitting or [p for p, s in lost.items() if below and s.lines == below]
        if len(fitting) == 1:
            found[bullet.start] = fitting[0]
            del lost[fitting[0]]
    return found


def rulings_in(written: Outline, state: LedgerState, owned: dict[int, str]) -> Iterator[Ruling]:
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
        pattern = state.resolve(id_)
        if bullet.struck:
            if not _is_rejected(state, id_):
                yield Reject(pattern, review=True)
            continue
        if _is_rejected(state, id_) and state.renders.knows(written.stamp or ""):
            drawn = {state.resolve(p) for render in (base, *siblings) for p in render}
            if pattern not in drawn:  # no render accounts for it, so a person put it back
                yield Confirm(pattern, review=True)
        renders = [render[id_] for render in (base, *siblings) if id_ in render]
        ours = {r.statement for r in renders} if id_ in base else state.renders.statements.get(id_)
        statement = redact(bullet.statement) if ours and bullet.mark not in ours else None
        if statement and statement != state.about(pattern).statement:
            yield Reword(pattern, statement, review=True)
        if id_ in base:
            yield from _other_edits(pattern, bullet, renders, state.about(pattern).hidden_lines)


def missing(state: LedgerState, owned: dict[int, str]) -> list[str]:
    """Bullets that were last rendered and are not in the file, though no ruling took them out."""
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
    last = state.about(state.resolve(id_)).last_ruling
    return bool(last and isinstance(last.ruling, Reject))


def _other_edits(
    pattern: str, bullet: Bullet, renders: list[Shown], hidden: Collection[str]
) -> Iterator[Ruling]:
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
