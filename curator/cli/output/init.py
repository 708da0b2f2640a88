"""Print what `init` will do or did, and what agents gain by it."""

import shlex
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from curator.agents import FOLDERS
from curator.cli.output.diff import print_diff
from curator.cli.output.terminal import Piece, say, table, warn
from curator.recall.notes import note
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator.results import InitReport

_MOST_SOURCES = 10
_DONE = {"create": "Created", "edit": "Edited", "remove": "Removed", "commit": "Committed"}
_MOMENTS = {"command": "runs this command", "file": "works on this file", "task": "gets this task"}


def print_init(report: "InitReport") -> None:
    if report.diff:
        print_diff(report.diff, brief=False)
        say()
    print_plan(report)
    print_result(report, said=report.alerts)


def print_plan(report: "InitReport") -> None:
    """The lessons that were found, and each file that changes."""
    _print_sources(report.sources)
    if report.setup:
        say()
        table(_file_rows(report))
    others = [name for name in FOLDERS if name not in report.agents]
    if others:
        say()
        if report.agents:
            say(f"Agents: {', '.join(report.agents)}.")
        say(("curator init --agent NAME", "bold"), f" adds one of {', '.join(others)}.")
    for alert in report.alerts:
        warn(alert)


def print_result(report: "InitReport", said: Collection[str]) -> None:
    """`said` are the alerts that have been shown."""
    for alert in report.alerts:
        if alert not in said:
            warn(alert)
    say()
    if report.dry_run:
        say("Dry run: nothing was changed.")
    elif report.commit:
        back = "undo" if report.undoable else "install hooks --uninstall"
        what = "it back" if report.undoable else "the hooks out"
        say((f"Committed {report.commit[:7]}.", "green"), f" `curator {back}` takes {what}.")
    elif report.setup:
        say(f"Wrote {counted(len(report.setup), 'file')}, and committed nothing.")
    else:
        say("Nothing to change.")
    if report.agents and report.lessons:
        _print_benefit(report, report.lessons)
    if not report.dry_run:
        _print_next_steps(report)


def _print_sources(sources: dict[str, int]) -> None:
    found = sorted(filter(sources.get, sources), key=lambda path: -sources[path])
    if not found:
        say("Found no lessons in the usual places. Name yours with `curator run FILE`.")
        return
    say(f"Found {counted(sum(sources.values()), 'entry')} in {counted(len(found), 'file')}:")
    table(((f"{sources[path]:,}", path) for path in found[:_MOST_SOURCES]), "  ")
    if len(found) > _MOST_SOURCES:
        say((f"  and {len(found) - _MOST_SOURCES:,} more", "dim"))


def _file_rows(report: "InitReport") -> Iterator[tuple[Piece, ...]]:
    some_are_committed = any(file.in_commit for file in report.setup)
    for file in report.setup:
        verb = f"To {file.action}" if report.dry_run else _DONE[file.action]
        aside = " (left uncommitted)" if some_are_committed and not file.in_commit else ""
        yield verb, file.path, (file.purpose + aside, "dim")


def _print_benefit(report: "InitReport", lessons: int) -> None:
    can = "could then" if report.dry_run else "can now"
    told = f"Agents {can} be told {counted(lessons, 'lesson')}, each when it applies."
    say()
    if not (example := report.example):
        say((told, "bold"))
        return
    say((told, "bold"), f" When one {_MOMENTS[example.kind]}:")
    say((f"  $ curator recall --{example.kind} {shlex.quote(example.text)}", "dim"))
    say("  ", note(example.lesson, example.lesson.reason))


def _print_next_steps(report: "InitReport") -> None:
    from curator.agents.setups import SETUPS

    say()
    if report.agents:
        say("Next: start a new session of your agent here.")
        for advice in filter(None, (SETUPS[name].advice for name in report.agents)):
            say(f"{advice}.")
    lead = "Then" if report.agents else "Next,"
    if any(report.sources.values()):
        say(f"{lead} see which lessons recur: ", ("curator run --dry-run", "bold"))
    else:
        say(f"{lead} record a first lesson: ", ('curator add "Use pnpm, not npm"', "bold"))
