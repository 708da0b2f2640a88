"""`curator run`, and `pr`, which runs it for a nightly pull request."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import Agent, Direct, DryRun, Files, NoCommit, Timeout, command
from curator.cli.report import (
    first_few,
    print_change,
    print_conflicts,
    print_ending,
    print_journal_size,
    print_outcome,
    print_rest,
)
from curator.cli.terminal import heading, say, table, warn
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import Mention, Night, Report


def print_run(report: "Report", verbose: bool = False) -> None:
    if report.job == "settle":
        print_change(report)
        return
    say(
        f"Read {counted(report.entries, 'entry')} ({report.new_entries:,} new) "
        f"from {counted(len(report.sources), 'file')}: "
        f"{counted(report.patterns_extracted, 'pattern')}."
    )
    if verbose:
        table(((f"{count:,}", path) for path, count in report.sources.items()), "  ")
    if report.skipped:
        say("Skipped: ", ", ".join(f"{n:,} {reason}" for reason, n in report.skipped.items()), ".")
    if not report.entries:
        say("No lessons in the usual places. Name a file with `curator run FILE`.")
    print_outcome(report, verbose)
    _mentions("Held back", report.held, verbose)
    if report.conflicts:
        # Those that hold a promotion back come first.
        relevant = {held.id for held in report.held}
        ranked = sorted(report.conflicts, key=lambda c: relevant.isdisjoint(s.id for s in c.sides))
        print_conflicts(f"Conflicts ({len(ranked)})", first_few(ranked, verbose))
        print_rest(ranked, verbose)
        say("  Settle them with ", ("curator pending --review", "bold"))
    _mentions("Flagged with feedback c", report.flagged, verbose)
    print_journal_size(report.journal_tokens)
    if report.dry_run:
        _shortlist(report, verbose)
    print_ending(report, verbose)
    if not report.dry_run:
        _shortlist(report, verbose)


def _shortlist(report: "Report", verbose: bool) -> None:
    if report.shortlist:
        _mentions("Worth a look", report.shortlist, verbose)
        say("Confirm those that you agree with:")
        say(("  curator confirm " + " ".join(m.id for m in report.shortlist), "bold"))


def _mentions(title: str, mentions: Sequence["Mention"], verbose: bool) -> None:
    if mentions:
        heading(f"{title} ({len(mentions)})")
    for mention in first_few(mentions, verbose):
        say("  ", mention.statement)
        detail = mention.note or counted(len(mention.sessions), "session")
        say((f"    {mention.id}, {detail}", "dim"))
    print_rest(mentions, verbose)


@command(print_run, uses_matcher=True)
def run(
    curator: "Curator",
    files: Files = None,
    dry_run: DryRun = False,
    no_commit: NoCommit = False,
    timeout: Timeout = None,
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Judge every entry afresh; decisions stay.")
    ] = False,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="List every file and move, and show the whole diff."),
    ] = False,
) -> "Report":
    """Promote confirmed lessons, refresh the summary, archive and commit.

    FILE adds a source to the usual ones; later runs keep reading it.
    """
    return curator.run(
        *files or (),
        dry_run=dry_run,
        commit=not no_commit,
        timeout=timeout,
        rematch=rematch,
    )


def print_night(done: "Night") -> None:
    report = done.report
    print_outcome(report, verbose=False)
    for alert in report.alerts:
        warn(alert)
    if done.action == "none":
        say("Nothing to propose.")
    elif report.dry_run:
        say(done.body or "")
        say(f"Dry run: nothing was pushed to {done.branch}.")
    elif done.url:
        say((f"{done.action.capitalize()} {done.url}", "green"))
    else:
        say((f"Pushed to {done.branch}.", "green"))


@command(print_night, uses_matcher=True)
def pr(
    curator: "Curator",
    direct: Direct = False,
    timeout: Timeout = None,
    agent: Agent = None,
    dry_run: DryRun = False,
) -> "Night":
    """Curate the default branch, and open or update the one pull request."""
    return curator.pr(direct=direct, agent=agent, timeout=timeout, dry_run=dry_run)
