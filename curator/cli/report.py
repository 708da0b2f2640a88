"""Print what a command changed, or would change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from curator.cli.terminal import heading, print_diff, say, table, warn
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator.results import ConflictInfo, LostLesson, Mention, Night, Report

T = TypeVar("T")
_BRIEF = 10
_LONG_JOURNAL = 2_000  # tokens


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
    _decisions(report, verbose)
    _mentions("Held back", report.held, verbose)
    if report.conflicts:
        heading(f"Conflicts ({len(report.conflicts)})")
        # Those that hold a promotion back come first.
        relevant = {held.id for held in report.held}
        ranked = sorted(report.conflicts, key=lambda c: relevant.isdisjoint(s.id for s in c.sides))
        for found in _first(ranked, verbose):
            print_conflict(found)
        _rest(ranked, verbose)
        say("  Settle them with ", ("curator pending --review", "bold"))
    _mentions("Flagged with feedback c", report.flagged, verbose)
    print_journal_size(report.journal_tokens)
    if report.dry_run:
        _shortlist(report, verbose)
    print_ending(report, verbose)
    if not report.dry_run:
        _shortlist(report, verbose)


def print_journal_size(tokens: dict[str, int]) -> None:
    """With an offer to shrink, if any journal is long."""
    long = [path for path, count in tokens.items() if count > _LONG_JOURNAL]
    total = f"The journals hold {counted(sum(tokens.values()), 'token')}"
    if long:
        longest = max(long, key=tokens.__getitem__)
        share = "all" if tokens[longest] == sum(tokens.values()) else f"{tokens[longest]:,}"
        say(f"\n{total}, {share} of them in {longest}. To cut them down:")
        say(("  curator shrink --tokens 1500 --dry-run", "bold"))
    elif any(tokens.values()):
        say((f"\n{total}.", "dim"))


def _shortlist(report: "Report", verbose: bool) -> None:
    if report.shortlist:
        _mentions("Worth a look", report.shortlist, verbose)
        say("Confirm those that you agree with:")
        say(("  curator confirm " + " ".join(m.id for m in report.shortlist), "bold"))


def print_change(report: "Report") -> None:
    _decisions(report, verbose=False)
    add, remove = ("Would add", "Would remove") if report.dry_run else ("Added", "Removed")
    if not report.promoted:  # as when a rejection is taken back
        for statement in _first(report.added, verbose=False):
            say(f"{add} to MEMORY.md: {statement}")
        _rest(report.added, verbose=False)
    for statement in report.removed:
        say((f"{remove} from MEMORY.md: {statement}", "yellow"))
    print_ending(report, verbose=False)


def print_night(done: "Night") -> None:
    report = done.report
    _decisions(report, verbose=False)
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


def print_recovery(report: "Report") -> None:
    if report.archived or not report.lost:
        print_change(report)
        return
    heading(f"Only in git history ({len(report.lost)})")
    for lesson in report.lost:
        print_lost_lesson(lesson)
    say()
    for alert in report.alerts:
        warn(alert)
    say("Some may have been deleted on purpose. Bring back those that still hold:")
    say(("  curator recover ID...", "bold"))


def print_lost_lesson(lesson: "LostLesson") -> None:
    say("  ", lesson.statement)
    say((f"    {lesson.id}, {lesson.source}, {lesson.day}", "dim"))


def print_conflict(found: "ConflictInfo") -> None:
    say("  ", (found.id, "dim"))
    for side in found.sides:
        support = f"{counted(len(side.sessions), 'session')}, " if side.sessions else ""
        say("    ", side.statement, (f"  {side.id}, {support}{side.source}:{side.line}", "dim"))


def _decisions(report: "Report", verbose: bool) -> None:
    for line in report.rulings + report.notes:
        say(line[0].upper() + line[1:])
    _promoted(report, verbose)
    if report.withdrawn:  # all of them, since no later run names them again
        heading(f"No longer shown, as no file holds them ({len(report.withdrawn)})")
        for lesson in report.withdrawn:
            print_lost_lesson(lesson)
    if report.archived:
        heading(f"{'Would archive' if report.dry_run else 'Archived'} ({len(report.archived)})")
        for move in _first(report.archived, verbose):
            say("  ", shorten(move.statement, 90), (f"  {move.reason}", "dim"))
        _rest(report.archived, verbose)


def _promoted(report: "Report", verbose: bool) -> None:
    if report.promoted:
        heading(f"{'Would promote' if report.dry_run else 'Promoted'} ({len(report.promoted)})")
    # The doubtful come first, so that a shortened list has them.
    for mention in _first(sorted(report.promoted, key=lambda m: not m.note), verbose):
        say("  ", mention.statement)
        say((f"    {mention.id}, {counted(len(mention.sessions), 'session')}", "dim"))
        if mention.note:
            say((f"    It {mention.note}", "yellow"))
    _rest(report.promoted, verbose)


def _mentions(title: str, mentions: Sequence["Mention"], verbose: bool) -> None:
    if mentions:
        heading(f"{title} ({len(mentions)})")
    for mention in _first(mentions, verbose):
        say("  ", mention.statement)
        detail = mention.note or counted(len(mention.sessions), "session")
        say((f"    {mention.id}, {detail}", "dim"))
    _rest(mentions, verbose)


def _first(items: Sequence[T], verbose: bool) -> Sequence[T]:
    return items if verbose else items[:_BRIEF]


def _rest(items: Sequence[object], verbose: bool) -> None:
    if len(items) > _BRIEF and not verbose:
        say((f"  and {len(items) - _BRIEF:,} more", "dim"))


def _is_quiet(report: "Report") -> bool:
    from curator.store.layout import is_log

    return not report.unjudged and all(map(is_log, report.files))


def _alerts_to_show(report: "Report") -> list[str]:
    from curator.results import conflict_alert

    # A run has just listed its conflicts.
    repeated = conflict_alert(len(report.conflicts)) if report.job == "run" else None
    return [alert for alert in report.alerts if alert != repeated]


def print_ending(report: "Report", verbose: bool = False) -> None:
    say()
    if report.diff:
        print_diff(report.diff, brief=report.job == "run" and not verbose)
    for alert in _alerts_to_show(report):
        warn(alert)
    if report.memory_summary_updated and report.tokens_after:
        say(f"Summary: {report.tokens_before:,} to {report.tokens_after:,} tokens.")
    if verbose:
        for path in report.files:
            say((f"  {path}", "dim"))
    if report.job == "run" and _is_quiet(report):
        say("Nothing new since the last run.")
    if report.dry_run:
        say("Dry run: nothing was changed.")
    elif report.commit:
        say((f"Committed {report.commit[:7]}.", "green"))
    elif report.files:
        say(f"Wrote {counted(len(report.files), 'file')}.")
    else:
        say("Nothing to change.")
