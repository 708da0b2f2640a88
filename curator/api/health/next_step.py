"""The one most useful thing to do now."""

from collections.abc import Iterator, Sequence

from curator.curation.shortlist import to_review
from curator.engine.draft import Draft
from curator.results import Health, LogRecord, NextStep
from curator.store import layout
from curator.text.phrases import counted

_WORTH_SHRINKING = 500  # tokens that it would save in one journal


def next_step(
    found: Health, draft: Draft, last: LogRecord | None, hooked: Sequence[str]
) -> NextStep:
    for text, command in _steps(found, draft, last, hooked):
        return NextStep(text=text, command=command)
    return NextStep(text="See to the alerts." if found.alerts else "Nothing needs doing.")


def _steps(
    found: Health, draft: Draft, last: LogRecord | None, hooked: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The most urgent first."""
    if last and last.status == "failed":
        yield "The last run failed. Mend the cause, then run again.", "curator run"
    if not found.entries and found.lost_lessons:
        lost = counted(found.lost_lessons, "lesson")
        yield f"Pick from the {lost} only in git history.", "curator recover"
    if not found.entries and not draft.context.workspace.is_taken(layout.INBOX):
        yield "Set this repository up.", "curator init"
    if not found.entries and not found.reach.recallable:
        yield "Record a first lesson.", 'curator add "what to do" --why "the reason"'
    if not hooked:
        yield "Set agents up to recall the lessons.", "curator init"
    if not last:
        yield "Group the lessons and write the summary.", "curator run"
    if found.conflicts:
        yield f"Settle {counted(found.conflicts, 'conflict')}.", "curator pending --review"
    savings = (found.journal_tokens[p] - n for p, n in found.journal_tokens_if_shrunk.items())
    if max(savings, default=0) > _WORTH_SHRINKING:
        yield (
            "Shorten the long journals that agents load.",
            "curator shrink --tokens 1500 --dry-run",
        )
    if found.entries_unmatched:
        yield f"Take in {counted(found.entries_unmatched, 'new entry')}.", "curator run"
    if candidates := to_review(draft.memory):
        yield f"Confirm or reject {counted(len(candidates), 'candidate')}.", "curator pending"
