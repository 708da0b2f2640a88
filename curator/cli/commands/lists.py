"""The commands that list patterns, entries, archive candidates and past runs."""

from typing import TYPE_CHECKING

from curator.cli.app import command
from curator.cli.options import (
    Files,
    Limit,
)
from curator.cli.output.lists import (
    print_archive_candidates,
    print_entries,
    print_history,
    print_patterns,
)

if TYPE_CHECKING:
    from curator import Curator, results


@command(print_patterns, uses_matcher=True)
def patterns(curator: "Curator") -> "list[results.PatternInfo]":
    """List every pattern, as the next run would leave it."""
    return curator.patterns()


@command(print_entries)
def entries(curator: "Curator", files: Files = None) -> "list[results.EntryInfo]":
    """List the entries of these files, or all of them."""
    return curator.entries(*files or ())


@command(print_entries)
def archived(curator: "Curator") -> "list[results.EntryInfo]":
    """List the entries that `restore` can bring back, newest first."""
    return curator.restorable()


@command(print_archive_candidates, uses_matcher=True)
def archive_candidates(curator: "Curator") -> "results.ArchiveCandidates":
    """Show what the next run archives, and what is stale."""
    return curator.archive_candidates()


@command(print_history)
def history(
    curator: "Curator",
    limit: Limit = None,
) -> "list[results.LogRecord]":
    """List past runs and rulings, newest first."""
    return curator.history(limit=limit)
