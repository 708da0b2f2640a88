"""`curator init`."""

import shlex
from collections.abc import Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from curator.agents import FOLDERS
from curator.cli.app import DryRun, NoCommit, RunAs, command, completing
from curator.cli.review import can_ask, go_ahead
from curator.cli.terminal import Piece, print_diff, say, table, warn
from curator.errors import RefusedError
from curator.recall.query import note
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import InitReport

_MOST_SOURCES = 10
_DONE = {"create": "Created", "edit": "Edited", "remove": "Removed", "commit": "Committed"}
_DOING = {
    "command": "runs this command",
    "file": "works on this file",
    "task": "gets this task",
}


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
    say((told, "bold"), f" When one {_DOING[example.kind]}:")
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
    if step := report.unanswered:
        say(f"{step.text.removesuffix('.')}: ", (step.command or "", "bold"))


@command(print_init)
def init(
    curator: "Curator",
    agent: Annotated[
        list[str] | None,
        typer.Option(
            "--agent",
            metavar="AGENT",
            help=f"{', '.join(FOLDERS)}. Repeatable. "
            "Default: those that the repository uses, or else claude.",
            autocompletion=completing(*FOLDERS),
        ),
    ] = None,
    no_agents: Annotated[
        bool, typer.Option("--no-agents", help="Only find the lessons and create the inbox.")
    ] = False,
    run_as: RunAs = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: DryRun = False,
    no_commit: NoCommit = False,
    as_json: bool = False,
) -> "InitReport":
    """Set this repository up, so that agents recall its lessons.

    It creates the inbox, and each agent's hooks, MCP server and skill, in one commit.
    On a terminal it lists the files and asks first.
    """
    if no_agents and (agent or run_as):
        raise RefusedError("--no-agents cannot go with --agent or --command. Leave one out.")
    agents = not no_agents and (agent or True)
    set_up = partial(curator.init, commit=not no_commit, agents=agents, command=run_as)
    if yes or no_agents or dry_run or as_json or not can_ask():
        return set_up(dry_run=dry_run)
    plan = set_up(dry_run=True)
    if not plan.setup:
        return set_up()
    print_plan(plan)
    say()
    go_ahead("Go ahead?", default=True)
    print_result(set_up(), said=plan.alerts)
    raise typer.Exit
