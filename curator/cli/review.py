"""Ask a person: yes or no, or with single keys on pending pairs and lost lessons."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import typer

from curator.cli.report import print_lost_lesson
from curator.cli.terminal import heading, say
from curator.errors import RefusedError
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import (
        ConflictInfo,
        LostLesson,
        Match,
        Mention,
        Pending,
        Report,
    )

_LEAVE = {"s": "skip", "q": "quit"}


class _QuitError(Exception):
    pass


class _UndoError(Exception):
    pass


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def go_ahead(question: str, default: bool = False) -> None:
    """Ends the command unless the person agrees."""
    if not typer.confirm(question, default=default):
        say("Nothing was changed.")
        raise typer.Exit(1)


def walk_through(curator: "Curator") -> None:
    """Each answer is committed at once, so leaving early loses nothing."""
    tally: Counter[bool] = Counter()  # by whether it was settled
    pending = curator.pending()
    with suppress(_QuitError):
        _review_pairs(curator, pending, tally)
    say()
    say(f"Settled {tally[True]:,}, skipped {tally[False]:,}.")


def pick_lost(lessons: Sequence["LostLesson"]) -> list[str]:
    """The ids of those to bring back. Leaving early keeps the picks so far."""
    picked = []
    with suppress(_QuitError):
        for number, lesson in enumerate(lessons):
            heading(f"Only in git history. Does it still hold?  {len(lessons) - number} left")
            print_lost_lesson(lesson)
            if _key({"y": "yes, bring it back"}) == "y":
                picked.append(lesson.id)
    return picked


def _review_pairs(curator: "Curator", pending: "Pending", tally: Counter[bool]) -> None:
    asked: set[tuple[str, ...]] = set()
    undoable: list[tuple[str, tuple[str, ...]]] = []  # each answer's run, and what it answered
    while queue := [item for item in _queue(pending) if _name(item) not in asked]:
        try:
            report = _settle(curator, queue[0], len(queue), can_undo=bool(undoable))
        except _UndoError:
            run, name = undoable.pop()
            if _undo(curator, run):
                asked.discard(name)
                tally[True] -= 1
        except RefusedError as error:  # the pair comes again as it is now, if at all
            say(str(error), error=True)
        else:
            asked.add(_name(queue[0]))
            tally[bool(report)] += 1
            if not report:
                continue
            _print_outcome(report)
            undoable.append((report.run, _name(queue[0])))
        pending = curator.pending()


def _undo(curator: "Curator", run: str) -> bool:
    try:
        report = curator.undo(run=run)
    except RefusedError as error:
        say(str(error), error=True)
        return False
    say(("  Took the last answer back.", "green"))
    _print_outcome(report)
    return True


def _print_outcome(report: "Report") -> None:
    for line in report.outcome:
        say((f"  {line}", "green"))
    for doubt in filter(None, (m.note for m in report.promoted)):
        say((f"  it {doubt}", "yellow"))


def _queue(pending: "Pending") -> list["Match | ConflictInfo"]:
    return [*pending.conflicts, *sorted(pending.matches, key=lambda match: -match.likelihood)]


def _name(item: "Match | ConflictInfo") -> tuple[str, ...]:
    return tuple(sorted(side.id for side in item.sides))


def _settle(
    curator: "Curator", item: "Match | ConflictInfo", left: int, can_undo: bool
) -> "Report | None":
    from curator.results import Match

    if isinstance(item, Match):
        return _settle_match(curator, item, left, can_undo)
    return _settle_conflict(curator, item, left, can_undo)


def _settle_match(curator: "Curator", item: "Match", left: int, can_undo: bool) -> "Report | None":
    ids = [side.id for side in item.sides]
    completes = "; completes a promotion" if item.completes else ""
    odds = f"{match_name(item.likelihood)}, {item.likelihood:.0%}{completes}"
    _show(f"The same lesson? ({odds})  {left} left", item.sides)
    key = _key({"y": "yes, merge", "n": "no, keep apart"}, can_undo)
    if key == "y":
        return curator.merge(*ids, seen=item.seen)
    return curator.split(*ids, seen=item.seen) if key == "n" else None


def _settle_conflict(
    curator: "Curator", item: "ConflictInfo", left: int, can_undo: bool
) -> "Report | None":
    ids = [side.id for side in item.sides]
    resolve = partial(curator.resolve, seen=item.seen)
    _show(f"Conflict {item.id}  {left} left", item.sides)
    # A side that is no pattern is a hand-written instruction, which curator may not change.
    ours = {str(n): id_ for n, id_ in enumerate(ids, 1) if id_.startswith("p-")}
    keep = {n: f"keep only {n}" for n, other in (("1", "2"), ("2", "1")) if other in ours}
    same = {"m": "same lesson, merge"} if len(ours) == len(ids) else {}
    key = _key(keep | {"b": "both, with contexts", "r": "reword", **same, "d": "dismiss"}, can_undo)
    if key == "m":
        return curator.merge(*ids, seen=item.seen)
    if key in keep:
        return resolve(item.id, deprecate=ids[1] if key == "1" else ids[0])
    if key == "b":
        contexts = {id_: _line(f"Where does {n} apply?") for n, id_ in ours.items()}
        return resolve(item.id, keep=contexts)
    if key == "r":
        typed = {id_: _line(f"New wording of {n} (empty keeps it):") for n, id_ in ours.items()}
        wordings = {id_: text for id_, text in typed.items() if text}
        return resolve(item.id, reword=wordings) if wordings else None
    return resolve(item.id, dismiss=True) if key == "d" else None


def match_name(likelihood: float) -> str:
    from curator.matching import LIKELY

    return "likely match" if likelihood >= LIKELY / 100 else "possible match"


def _show(title: str, sides: Sequence["Mention"]) -> None:
    heading(title)
    for number, side in enumerate(sides, 1):
        say((f"  {number}  ", "bold"), side.statement)
        say((f"     {counted(len(side.sessions), 'session')}, {side.source}:{side.line}", "dim"))


def _key(choices: Mapping[str, str], can_undo: bool = False) -> str:
    choices = {**choices, **({"u": "undo the last"} if can_undo else {}), **_LEAVE}
    say(("  " + "  ".join(f"[{key}] {meaning}" for key, meaning in choices.items()), "cyan"))
    while True:
        key = (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
        if key in ("", "q"):
            raise _QuitError
        if key == "u" and can_undo:
            raise _UndoError
        if key in choices:
            return key


def _line(question: str) -> str:
    say(f"  {question}")
    return sys.stdin.readline().strip()
