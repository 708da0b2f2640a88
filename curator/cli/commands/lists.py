"""The commands that list, find and explain lessons."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import ConfidenceOption, Files, Limit, Reference, ScopeOption, command
from curator.cli.report import print_checks, print_conflicts
from curator.cli.terminal import heading, say, status, table
from curator.model import Tier
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator import Curator, results


def print_patterns(found: "list[results.PatternInfo]") -> None:
    table(((p.id, "dim"), status(p.status), f"{len(p.sessions)}x", p.statement) for p in found)
    say(f"{counted(len(found), 'pattern')}.")


@command(print_patterns, uses_matcher=True)
def patterns(curator: "Curator") -> "list[results.PatternInfo]":
    """List every pattern, as the next run would leave it."""
    return curator.patterns()


def print_entries(found: "list[results.EntryInfo]") -> None:
    table(((e.id, "dim"), str(e.day), (f"{e.source}:{e.line}", "dim"), e.statement) for e in found)
    say(f"{counted(len(found), 'entry')}.")


@command(print_entries)
def entries(curator: "Curator", files: Files = None) -> "list[results.EntryInfo]":
    """List the entries of these files, or all of them."""
    return curator.entries(*files or ())


@command(print_entries)
def archived(curator: "Curator") -> "list[results.EntryInfo]":
    """List the entries that `restore` can bring back, newest first."""
    return curator.restorable()


def print_archive_candidates(found: "results.ArchiveCandidates") -> None:
    groups = {
        "The next run archives": found.due,
        "Stale: these move only with `curator archive --stale`": found.stale,
        "Old, but staying": found.protected,
    }
    for title, moves in groups.items():
        if moves:
            heading(f"{title} ({len(moves)})")
        table((((m.id, "dim"), m.reason, shorten(m.statement, 100)) for m in moves), "  ")
    if not any(groups.values()):
        say("Nothing to archive.")
    elif found.notes:
        say()
    for note in found.notes:
        say(note)


@command(print_archive_candidates, uses_matcher=True)
def archive_candidates(curator: "Curator") -> "results.ArchiveCandidates":
    """Show what the next run archives, and what is stale."""
    return curator.archive_candidates()


def print_history(records: "list[results.LogRecord]") -> None:
    def outcome(record: "results.LogRecord") -> str:
        if record.status == "failed":
            return shorten(" ".join(" ".join(record.alerts).split()), 100)
        counts = {"promoted": record.patterns_confirmed, "archived": record.entries_archived}
        done = [f"{count:,} {what}" for what, count in counts.items() if count]
        return shorten(
            "; ".join([*done, *record.rulings, *record.notes]) or "nothing promoted", 140
        )

    table(
        (
            r.timestamp[:16].replace("T", " "),
            r.job,
            status(r.status),
            f"{r.duration:.1f} s",
            outcome(r),
        )
        for r in records
    )
    if not records:
        say("No runs yet. Start with `curator run`.")


@command(print_history)
def history(
    curator: "Curator",
    limit: Limit = None,
) -> "list[results.LogRecord]":
    """List past runs and decisions, newest first."""
    return curator.history(limit=limit)


def print_hits(found: "list[results.Hit]") -> None:
    from curator.recall.search import hit_text

    for hit in found:
        statement, _, rest = hit_text(hit).partition("\n")
        say((statement, "dim" if hit.faded else "bold"), "\n", rest, "\n")
    if not found:
        say("Nothing found.")


@command(print_hits, uses_matcher=True)
def search(
    curator: "Curator",
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="What to look for.")],
    scope: ScopeOption = None,
    confidence: ConfidenceOption = None,
    tag: Annotated[str | None, typer.Option(help="Only lessons with this tag.")] = None,
    tier: Annotated[
        Tier | None,
        typer.Option(help="Only this age tier; `archived` is shown as old."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include rejected, superseded, expired and held lessons.")
    ] = False,
    limit: Limit = 10,
    budget: Annotated[
        int | None, typer.Option(metavar="TOKENS", min=1, help="Print no more than this.")
    ] = None,
) -> "list[results.Hit]":
    """Find lessons of every tier and scope, by words, meaning and freshness."""
    return curator.search(
        " ".join(query),
        scope=scope,
        confidence=confidence,
        tag=tag,
        tier=tier,
        everything=everything,
        limit=limit or 10,
        budget=budget,
    )


def print_explanation(found: "results.Explanation", full: bool = False) -> None:
    from curator.archive.tiers import confidence_name
    from curator.memory.views import fate

    pattern = found.pattern
    say((pattern.statement, "bold"))
    say(
        (f"{pattern.id}  ", "dim"),
        status(pattern.status),
        f", {counted(len(pattern.sessions), 'session')}",
    )
    for label, text in [("Why", found.why), *(("Caveat", caveat) for caveat in found.caveats)]:
        if text:
            say(f"{label}: {text}")
    say(f"Freshness {found.freshness:.2f}; {confidence_name(found.confidence)}.")
    for cited in found.citations:
        say((f"It cites {cited.path}, which {fate(cited)}.", "yellow"))
    say(found.memory_reason)
    say(found.summary_reason)
    print_checks(found.checks)
    _print_evidence(found, full)
    print_conflicts("Conflicts", found.conflicts)
    for title, others in (("Possible matches", found.similar), ("Related", found.related)):
        if others:
            heading(title)
        table((((other.id, "dim"), other.statement) for other in others), "  ")
    if found.rulings:
        heading("Decisions")
    for decision in found.rulings:
        say("  ", decision)


def _print_evidence(found: "results.Explanation", full: bool) -> None:
    from curator.archive.tiers import tier_name, unchopped

    heading("Evidence")
    for occurrence in found.sightings:
        entry = occurrence.entry
        position = f"{entry.source}:{entry.line}" if entry.line else f"no longer in {entry.source}"
        commit = f", commit {occurrence.commit[:7]}" if occurrence.commit else ""
        say(occurrence.shown if full else unchopped(occurrence.shown))
        say((f"    {entry.id}, {position}, {entry.day}, session {entry.session}{commit}", "dim"))
        say((f"    age tier: {tier_name(occurrence.tier)}; {occurrence.grouped}\n", "dim"))


@command(print_explanation, uses_matcher=True)
def show(
    curator: "Curator",
    reference: Reference,
    full: Annotated[
        bool, typer.Option("--full", help="Give the original text of every entry.")
    ] = False,
) -> "results.Explanation":
    """Explain a pattern or an entry: its evidence, and why it stands where it does."""
    return curator.show(reference, full=full)
