"""`curator health`, `undo`, `check`, `scrub` and `defrag`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curator.cli.app import DryRun, command, completing
from curator.cli.report import print_change, print_ending, print_journal_size
from curator.cli.terminal import heading, say, status, table
from curator.model import DEFRAG_STEPS
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator import Curator, results

_LISTED = 20
_IN_HEADLINE = ("no-lessons", "no-agents")  # codes of alerts


def print_health(found: "results.Health") -> None:
    in_trouble = any(alert.code in _IN_HEADLINE for alert in found.alerts)
    say((found.reach.headline, "bold yellow" if in_trouble else "bold"))
    if found.entries or found.reach.recallable:
        table(_reach_rows(found).items(), "  ")
        say("\nStatus: ", status(found.status))
        table(_upkeep_rows(found).items(), "  ")
        _tiers(found)
        print_journal_size(found.journal_tokens)
    for alert in found.alerts:
        if alert.code not in _IN_HEADLINE:
            say()
            say(status(alert.severity), ": ", alert.message)
            say("  ", alert.remedy)
    _print_step("Next: ", found.next_step)
    if found.unanswered and found.unanswered != found.next_step:
        _print_step("Also: ", found.unanswered)


def _print_step(label: str, step: "results.NextStep") -> None:
    say("\n", (label, "bold") if step.command else "", step.text)
    if step.command:
        say((f"  {step.command}", "bold"))


def _reach_rows(found: "results.Health") -> dict[str, str]:
    reach = found.reach
    size = f"{found.summary_tokens:,} of {found.summary_cap:,} tokens"
    rows = {
        "In MEMORY.md": counted(found.in_memory, "pattern"),
        "In the summary": f"{counted(reach.in_summary, 'lesson')}, {size}",
    }
    if reach.agents:
        rows["Agents"] = ", ".join(reach.agents)
        rows["Shown lately"] = f"{counted(reach.shown_lately, 'lesson')} in 7 days, on this machine"
    return rows


def _upkeep_rows(found: "results.Health") -> dict[str, str]:
    statuses = ", ".join(f"{n:,} {name}" for name, n in sorted(found.patterns_by_status.items()))
    parts = ", ".join(f"{name} {p.points}/{p.out_of}" for name, p in found.score_parts.items())
    waiting = f" ({found.entries_unmatched:,} waiting for a run)" if found.entries_unmatched else ""
    rows = {
        "Upkeep": f"{found.score} of 100 ({parts})",
        "Entries": f"{found.entries:,}{waiting}",
        "Patterns": f"{found.patterns:,}" + (f" ({statuses})" if statuses else ""),
        "Promoted": f"{found.patterns_per_week:g} a week",
        "In archive/": f"{counted(found.entries_archived, 'entry')}, {found.archive_bytes:,} bytes",
        "Stale": f"{found.stale:,} (old, unconfirmed, and in a file that curator may archive from)",
        "Last run": found.last_run[:16].replace("T", " ") if found.last_run else "never",
    }
    if found.lost_lessons:
        lost = counted(found.lost_lessons, "lesson")
        rows["Lost"] = f"{lost} only in git history; `curator recover` lists them"
    return rows


def _tiers(found: "results.Health") -> None:
    from curator.archive.tiers import tier_name

    sizes = [
        (tier_name(n), f"{t.entries:,}", f"{t.bytes:,}", f"{t.tokens_saved:,} of {t.tokens:,}")
        for n, t in found.tiers.items()
        if t.entries
    ]
    if sizes:
        say()
        table([("Age tier", "Entries", "Bytes", "Tokens saved"), *sizes], "  ")
        say(("  A tier sets how much is shown. An old entry may still be in its own file.", "dim"))


def print_verification(found: "results.Verification") -> None:
    for fault in found.faults:
        say((f"{fault.source}:{fault.line}: ", "bold"), fault.message)
    if found.ok:
        say(("All is well.", "green"))
    else:
        say((f"{counted(len(found.faults), 'fault')}.", "red"))


def print_defrag(found: "results.Defrag") -> None:
    for title, pairs in (("Duplicates", found.duplicates), ("Related, to link", found.related)):
        _title(title, len(pairs))
        for each in pairs[:_LISTED]:
            meaning = "" if each.meaning is None else f", meaning {each.meaning:.0%}"
            say((f"  words {each.words:.0%}{meaning}", "dim"))
            table((((side.id, "dim"), shorten(side.statement, 110)) for side in each.sides), "    ")
    _title("Low quality", len(found.low_quality))
    for grade in found.low_quality[:_LISTED]:
        say(f"  {grade.score:>3}  ", shorten(grade.statement, 100))
        say((f"       {grade.source}:{grade.line} lacks {', '.join(grade.lacks)}", "dim"))
    _title("Stale, unused and of low quality, to archive", len(found.stale))
    table((((m.id, "dim"), shorten(m.statement, 100)) for m in found.stale[:_LISTED]), "  ")
    to_do = found.duplicates or found.related or found.stale
    if to_do or found.low_quality:
        say()
    if found.score_after != found.score_before:
        say(f"Health score: {found.score_before} before, {found.score_after} after.")
    if found.low_quality:
        say("Entries of low quality are only listed: improve them in their files.")
    if found.report:
        print_ending(found.report)
    elif to_do:
        say("Nothing was changed. `curator defrag --apply` merges, links and archives as listed.")
    elif not found.low_quality:
        say("Nothing to tidy.")


def _title(title: str, count: int) -> None:
    if count:
        shortened = f", the first {_LISTED}" if count > _LISTED else ""
        heading(f"{title} ({count:,}{shortened})")


@command(print_health, fails=lambda h, given: given["strict"] and h.status != "healthy")
def health(
    curator: "Curator",
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless healthy.")] = False,
) -> "results.Health":
    """Show how the memory is doing, and what to do about it."""
    return curator.health()


@command(print_change)
def undo(curator: "Curator", dry_run: DryRun = False) -> "results.Report":
    """Revert the last run or decision as a new commit; entries added since stay."""
    return curator.undo(dry_run=dry_run)


@command(print_verification, fails=lambda found, _: not found.ok)
def check(curator: "Curator") -> "results.Verification":
    """Verify the archive, the ledger and the summary, and look for secrets."""
    return curator.check()


@command(print_change)
def scrub(
    curator: "Curator",
    personal: Annotated[
        bool, typer.Option("--personal", help="Redact addresses, phone and card numbers too.")
    ] = False,
    dry_run: DryRun = False,
) -> "results.Report":
    """Redact secrets in place, and remove text copied from files that are not in git."""
    return curator.scrub(personal=personal, dry_run=dry_run)


@command(print_defrag, uses_matcher=True)
def defrag(
    curator: "Curator",
    steps: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="STEP",
            help=f"{', '.join(DEFRAG_STEPS)}. Default: all.",
            autocompletion=completing(*DEFRAG_STEPS),
        ),
    ] = None,
    strategy: Annotated[
        Literal["keep-newer", "keep-larger", "combine"],
        typer.Option(help="What a joined pattern shows."),
    ] = "combine",
    apply: Annotated[bool, typer.Option("--apply", help="Do it, in one commit.")] = False,
    dry_run: DryRun = False,
) -> "results.Defrag":
    """Report duplicates, weak entries, related patterns and dead wood."""
    return curator.defrag(*steps or (), strategy=strategy, apply=apply, dry_run=dry_run)
