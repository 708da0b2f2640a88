"""`pending --review`: settle conflicts, matches and rules from past sessions with single keys."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import typer

from curator.cli.output.lists import match_name
from curator.cli.output.said import print_said_rule, print_settled
from curator.cli.output.terminal import heading, say
from curator.errors import ChangedError, RefusedError
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import ConflictInfo, Match, Mention, Pending, Report, SaidRuleInfo

_LEAVE = {"s": "skip", "q": "quit"}


class _QuitError(Exception):
    pass


def walk_through(curator: "Curator") -> None:
    """Each answer is committed at once, so leaving early loses nothing."""
    asked: set[tuple[str, ...]] = set()
    pending, settled = curator.pending(), 0
    rules = pending.said_rules
    while True:
        queue = [item for item in _queue(pending) if _name(item) not in asked]
        if not queue:
            break
        try:
            report = _settle(curator, queue[0], len(queue))
        except _QuitError:
            rules = []
            break
        except RefusedError as error:
            say(str(error), error=True)
            report = None
            if isinstance(error, ChangedError):  # the card comes again as it is now, if at all
                shown, pending = queue[0].seen, curator.pending()
                if all(item.seen != shown for item in _queue(pending)):
                    continue
        asked.add(_name(queue[0]))
        if report:
            for line in report.outcome:
                say((f"  {line}", "green"))
            for doubt in filter(None, (m.note for m in report.promoted)):
                say((f"  it {doubt}", "yellow"))
            pending, settled = curator.pending(), settled + 1
    for number, rule in enumerate(rules):
        try:
            settled += _word_or_drop(curator, rule, len(rules) - number)
        except _QuitError:
            break
        except RefusedError as error:
            say(str(error), error=True)
        asked.add((rule.id,))
    say()
    say(f"Settled {settled:,}, skipped {len(asked) - settled:,}.")


def _queue(pending: "Pending") -> list["Match | ConflictInfo"]:
    return [*pending.conflicts, *sorted(pending.matches, key=lambda match: -match.likelihood)]


def _word_or_drop(curator: "Curator", rule: "SaidRuleInfo", left: int) -> bool:
    heading(f"A standing rule?  {left} left")
    print_said_rule(rule, quotes=True)
    key = _key({"w": "word it", "d": "drop"})
    if key == "d":
        print_settled(curator.drop_rules(rule.id))
    elif key == "w" and (wording := _line("The rule, in words that stand alone (empty skips):")):
        print_settled([curator.word_rule(rule.id, wording)])
    else:
        return False
    return True


def _name(item: "Match | ConflictInfo") -> tuple[str, ...]:
    return tuple(sorted(side.id for side in item.sides))


def _settle(curator: "Curator", item: "Match | ConflictInfo", left: int) -> "Report | None":
    from curator.results import Match

    ids = [side.id for side in item.sides]
    resolve = partial(curator.resolve, seen=item.seen)
    if isinstance(item, Match):
        completes = "; completes a promotion" if item.completes else ""
        odds = f"{match_name(item.likelihood)}, {item.likelihood:.0%}{completes}"
        _show(f"The same lesson? ({odds})  {left} left", item.sides)
        key = _key({"y": "yes, merge", "n": "no, keep apart"})
        if key == "y":
            return curator.merge(*ids, seen=item.seen)
        return curator.split(*ids, seen=item.seen) if key == "n" else None
    _show(f"Conflict {item.id}  {left} left", item.sides)
    # A side that is no pattern is a hand-written instruction, which curator may not change.
    ours = {str(n): id_ for n, id_ in enumerate(ids, 1) if id_.startswith("p-")}
    keep = {n: f"keep only {n}" for n, other in (("1", "2"), ("2", "1")) if other in ours}
    same = {"m": "same lesson, merge"} if len(ours) == len(ids) else {}
    key = _key(keep | {"b": "both, with contexts", "r": "reword", **same, "d": "dismiss"})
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


def _show(title: str, sides: Sequence["Mention"]) -> None:
    heading(title)
    for number, side in enumerate(sides, 1):
        say((f"  {number}  ", "bold"), side.statement)
        say((f"     {counted(len(side.sessions), 'session')}, {side.source}:{side.line}", "dim"))


def _key(choices: Mapping[str, str]) -> str:
    choices = {**choices, **_LEAVE}
    say(("  " + "  ".join(f"[{key}] {meaning}" for key, meaning in choices.items()), "cyan"))
    while True:
        key = (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
        if key in ("", "q"):
            raise _QuitError
        if key in choices:
            return key


def _line(question: str) -> str:
    say(f"  {question}")
    return sys.stdin.readline().strip()
