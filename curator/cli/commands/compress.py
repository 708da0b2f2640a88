"""`curator compress`: turn a conversation into a memory."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import Judge, command
from curator.cli.terminal import say
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Compression, Recall

_STYLES = {"INFO": "dim", "PASS": "green", "FAIL": "bold red"}
_MOST_MISSED = 10


def _line(mark: str, text: str) -> None:
    say((f"[{mark}] ", _STYLES[mark]), text)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


def _self_check(done: "Compression") -> None:
    """Facts that curator picked itself can fail the run, but finding them earns no PASS."""
    own = {"Recall": done.recall, "Constraints": done.constraints}
    _line("INFO", f"Checked: {done.checked}")
    kept = f"{done.recall.kept:,} of its own {counted(done.recall.total, 'pick')}"
    rules = f"{done.constraints.kept:,} of {counted(done.constraints.total, 'constraint')}"
    _line("INFO", f"Self-check: curator kept {kept}, with {rules}")
    for name, result in (own | {"Entity accuracy": done.entity_accuracy}).items():
        if not result.passed:
            _check(name, result)
    if done.given_facts:
        _check("Your facts", done.given_facts)
    _line("INFO", f"Not checked: {done.not_checked}")


def _check(name: str, result: "Recall") -> None:
    figures = f"{result.score:.2f} ({result.kept:,} of {result.total:,}; needs {result.needed:.2f})"
    _line("PASS" if result.passed else "FAIL", f"{name}: {figures}")
    if not result.passed:
        for fact in result.missed[:_MOST_MISSED]:
            turn = "" if fact.turn is None else f", turn {fact.turn}"
            say(f"       missed{turn}: {shorten(fact.text, 100)}")
        if len(result.missed) > _MOST_MISSED:
            say(f"       and {len(result.missed) - _MOST_MISSED:,} more, in recall_report.json")


def print_compression(done: "Compression") -> None:
    def events(name: str) -> int:
        return done.events.get(name, 0)

    skipped = f"; lines skipped: {_counts(done.skipped)}" if done.skipped else ""
    coding = ", read as a coding session" if done.kind == "hand-off" else ""
    _line("INFO", f"Turns: {done.turns:,}{coding}{skipped}")
    if done.new_turns is not None:
        how = "compacted" if done.compacted else "folded in, under 80% of the budget"
        _line("INFO", f"Resumed: {counted(done.new_turns, 'new turn')}, {how}")
    _line("PASS", f"Tokens: {done.tokens:,} of {done.budget:,}")
    kinds = f" ({_counts(done.entities)})" if done.entities else ""
    _line("INFO", f"Entities: {sum(done.entities.values()):,}{kinds}")
    drift = f"{events('changed'):,} changed, {events('unsure'):,} unsure"
    _line("INFO", f"Drift: {drift}, {events('expired'):,} expired")
    blocked = counted(events("blocked"), "claim")
    _line("INFO", f"Scrubbing: {counted(events('scrubbed'), 'value')} replaced, {blocked} blocked")
    _self_check(done)
    if done.abstractive:
        _line("INFO", f"The judge's summary was {done.abstractive}")
    if done.learnt is not None:
        verb = "Would add" if done.dry_run else "Added"
        _line("INFO", f"{verb} {counted(len(done.learnt), 'lesson')} to the inbox")
    if done.dry_run:
        say("\n", done.memory.rstrip())
    else:
        _line("INFO", f"Wrote {done.files[0]}, with the snapshot, recall report and audit log")
    if done.status == "FAIL":
        _line("FAIL", "The memory is incomplete. A larger --budget keeps more.")


@command(print_compression, uses_matcher=True, fails=lambda done, _: done.status == "FAIL")
def compress(
    curator: "Curator",
    thread: Annotated[
        Path, typer.Option(metavar="FILE", help="JSON messages, or an agent's transcript.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the four files go.")] = Path(
        "compressed"
    ),
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="At least 640.")] = 1200,
    facts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Facts that the memory must keep.")
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What to keep, mask or drop.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="SNAPSHOT", help="Go on from this earlier snapshot.")
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Add lasting rules and preferences to the inbox.")
    ] = False,
    abstractive: Annotated[
        bool, typer.Option("--abstractive", help="Have the judge write the summary.")
    ] = False,
    judge: Judge = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the memory and write nothing.")
    ] = False,
) -> "Compression":
    """Turn a long conversation into a verified memory that fits a token budget."""
    return curator.compress(
        thread,
        out,
        budget=budget,
        facts=facts,
        policy=policy,
        resume=resume,
        learn=learn,
        abstractive=abstractive,
        judge=judge,
        dry_run=dry_run,
    )
