"""The parts of a report that several commands print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from curator.cli.terminal import heading, print_diff, say, warn
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator.results import CheckInfo, ConflictInfo, LostLesson, Report

T = TypeVar("T")
_BRIEF = 10
_LONG_JOURNAL = 2_000  # tokens


def print_change(report: "Report") -> None:
    print_outcome(report, verbose=False)
    add, remove = ("Would add", "Would remove") if report.dry_run else ("Added", "Removed")
    if not report.promoted:  # as when a rejection is taken back
        for statement in first_few(report.added, verbose=False):
            say(f"{add} to MEMORY.md: {statement}")
        print_rest(report.added, verbose=False)
    for statement in report.removed:
        say((f"{remove} from MEMORY.md: {statement}", "yellow"))
    print_ending(report, verbose=False)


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


def print_lost_lesson(lesson: "LostLesson") -> None:
    say("  ", lesson.statement)
    say((f"    {lesson.id}, {lesson.source}, {lesson.day}", "dim"))


def print_conflicts(title: str, conflicts: Sequence["ConflictInfo"]) -> None:
    if conflicts:
        heading(title)
    for found in conflicts:
        say("  ", (found.id, "dim"))
        for side in found.sides:
            support = f"{counted(len(side.sessions), 'session')}, " if side.sessions else ""
            place = f"{side.source}:{side.line}"
            say("    ", side.statement, (f"  {side.id}, {support}{place}", "dim"))


def print_outcome(report: "Report", verbose: bool) -> None:
    for line in report.rulings + report.notes:
        say(line[0].upper() + line[1:])
    _promoted(report, verbose)
    if report.withdrawn:  # all of them, since no later run names them again
        heading(f"No longer shown, as no file holds them ({len(report.withdrawn)})")
        for lesson in report.withdrawn:
            print_lost_lesson(lesson)
    if report.archived:
        heading(f"{'Would archive' if report.dry_run else 'Archived'} ({len(report.archived)})")
        for move in first_few(report.archived, verbose):
            say("  ", shorten(move.statement, 90), (f"  {move.reason}", "dim"))
        print_rest(report.archived, verbose)


def _promoted(report: "Report", verbose: bool) -> None:
    if report.promoted:
        heading(f"{'Would promote' if report.dry_run else 'Promoted'} ({len(report.promoted)})")
    # The doubtful come first, so that a shortened list has them.
    for mention in first_few(sorted(report.promoted, key=lambda m: not m.note), verbose):
        say("  ", mention.statement)
        say((f"    {mention.id}, {counted(len(mention.sessions), 'session')}", "dim"))
        if mention.note:
            say((f"    It {mention.note}", "yellow"))
    print_rest(report.promoted, verbose)


def first_few(items: Sequence[T], verbose: bool) -> Sequence[T]:
    return items if verbose else items[:_BRIEF]


def print_rest(items: Sequence[object], verbose: bool) -> None:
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


def print_checks(checks: Sequence["CheckInfo"]) -> None:
    for check in checks:
        heading(f"Check {check.id}, {'enforced' if check.enforced else 'which only warns'}")
        say("  ", check.rule)
        say((f"  {check.card}", "dim"))
        for key, items in (
            ("wrong", check.wrong),
            ("unless", check.unless),
            ("files", check.files),
        ):
            for item in items:
                say((f"  {key}: ", "dim"), item)
        say("  ", (check.proof, "green" if check.proved else "yellow"))
        before, after = (
            f"{each.fired} of {counted(each.commits, 'commit')}"
            for each in (check.before, check.after)
        )
        say(f"  The mistake came in {before} before the lesson, and {after} since.")
        for found in first_few(check.mistakes, verbose=False):
            say((f"    {found.commit[:7]} {found.path}: ", "dim"), found.code)
