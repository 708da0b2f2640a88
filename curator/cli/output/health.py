"""Print the results of the commands that look after the memory."""

from collections import Counter
from typing import TYPE_CHECKING

from curator.cli.output.report import print_ending, print_journal_size
from curator.cli.output.terminal import heading, say, status, table
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator import results

_LISTED = 20


def print_health(found: "results.Health") -> None:
    from curator.render.readable import tier_name

    statuses = ", ".join(f"{n:,} {name}" for name, n in sorted(found.patterns_by_status.items()))
    parts = ", ".join(f"{name} {p.points}/{p.out_of}" for name, p in found.score_parts.items())
    say("Status: ", status(found.status))
    rows = {
        "Score": f"{found.score} of 100 ({parts})",
        "Summary": f"{found.summary_tokens:,} of {found.summary_cap:,} tokens",
        "Entries": f"{found.entries:,} ({found.entries_unmatched:,} waiting for a run)",
        "Patterns": f"{found.patterns:,}" + (f" ({statuses})" if statuses else ""),
        "Patterns a week": f"{found.patterns_per_week:g}",
        "In archive/": f"{counted(found.entries_archived, 'entry')}, {found.archive_bytes:,} bytes",
        "Stale": f"{found.stale:,} ({found.stale_share:.0%} of what may be archived)",
        "Last run": found.last_run[:16].replace("T", " ") if found.last_run else "never",
    }
    if found.lost_lessons:
        lost = counted(found.lost_lessons, "lesson")
        rows["Lost"] = f"{lost} only in git history; `curator recover` archives them"
    if found.sessions_read:
        rows["Transcripts"] = _effects_row(found)
    table(rows.items(), "  ")
    say()
    sizes = [
        (tier_name(n), f"{t.entries:,}", f"{t.bytes:,}", f"{t.tokens_saved:,} of {t.tokens:,}")
        for n, t in found.tiers.items()
    ]
    table([("Age tier", "Entries", "Bytes", "Tokens saved"), *sizes], "  ")
    say(("  A tier sets how much is shown. An old entry may still be in its own file.", "dim"))
    print_journal_size(found.journal_tokens)
    for alert in found.alerts:
        say()
        say(status(alert.severity), ": ", alert.message)
        say("  ", alert.remedy)


def _effects_row(found: "results.Health") -> str:
    names = {"repeats": "still coming", "stopped": "stopped", None: "too early to tell"}
    states = Counter(
        names[effect.verdict] if effect.sessions_given else "not given to an agent yet"
        for effect in found.effects
    )
    seen = f"; the mistakes of {counted(len(found.effects), 'lesson')} came in them"
    listed = ", ".join(f"{count:,} {state}" for state, count in states.items())
    read = f"{counted(found.sessions_read, 'session')} read"
    return f"{read}{seen} ({listed})" if states else read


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
    _title("Old, unused and of low quality, to archive", len(found.stale))
    table((((m.id, "dim"), shorten(m.statement, 100)) for m in found.stale[:_LISTED]), "  ")
    say()
    say(f"Health score: {found.score_before} before, {found.score_after} after.")
    if found.report:
        print_ending(found.report)
    else:
        say("Nothing was changed. `curator defrag --apply` does it.")


def _title(title: str, count: int) -> None:
    if count:
        shortened = f", the first {_LISTED}" if count > _LISTED else ""
        heading(f"{title} ({count:,}{shortened})")
