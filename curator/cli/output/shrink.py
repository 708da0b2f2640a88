"""Print what `shrink` did."""

from typing import TYPE_CHECKING

from curator.cli.output.report import print_ending
from curator.cli.output.terminal import say, table
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator.results import Shrinkage


def print_shrinkage(done: "Shrinkage") -> None:
    rows = [(f.path, f"{f.tokens_before:,}", f"{f.tokens_after:,}") for f in done.files]
    if rows:
        table([("Journal", "Tokens before", "After"), *rows], "  ")
    else:
        say("Found no journals in the usual places. Name one with `curator shrink FILE`.")
    report = done.report
    if report.entries_archived:
        verb = "Would archive" if report.dry_run else "Archived"
        say(f"{verb} {counted(report.entries_archived, 'entry')}. Agents can recall them.")
    print_ending(report)
