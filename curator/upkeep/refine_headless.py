"""`refine --agent` and `--command`: have a program answer what waits, and commit that once."""

import sys
from dataclasses import replace

from curator.agents.headless import Respondent
from curator.agents.process import ProgramError
from curator.errors import CuratorError
from curator.memory import steps
from curator.memory.context import Context
from curator.refine.excerpts import with_excerpts
from curator.refine.interview import Interview
from curator.refine.questions import next_questions
from curator.results import Refinement
from curator.text.phrases import counted, some
from curator.upkeep.refine import submit


def ask(
    context: Context,
    respondent: Respondent,
    most: int | None = None,
    dry_run: bool = False,
    deadline: float | None = None,
    keep: bool = False,
) -> Refinement:
    """A dry run sends nothing. `keep` is for a commit that may be thrown away and made again."""
    # Before anything is paid for, this refuses a workspace that could take no commit.
    nothing = submit(context, [], respondent.name, dry_run)
    pending = steps.read_state(context, with_private=False)
    asked = next_questions(pending, most or sys.maxsize)
    if not keep:  # an excerpt is answered once, so its entry must not be thrown away
        asked = with_excerpts(asked, context.workspace, most or sys.maxsize)
    interview = Interview(pending, asked, respondent)
    if dry_run:
        return replace(nothing, would_send=interview.forecast())
    failure = None
    try:
        interview.hold(deadline)
    except ProgramError as error:
        failure = f"{respondent.title} failed: {error}\n{respondent.remedy}"
        if not interview.answered:
            raise CuratorError(f"{failure} Nothing was changed.") from error
    except KeyboardInterrupt:
        kept = counted(interview.answered, "question")
        context.warn([f"The answers to {kept} are kept. The same command goes on from there."])
        raise
    result = submit(context, interview.answers, respondent.name, given_up=interview.given_up)
    left = asked.waiting - interview.answered + len(result.worded)
    alerts = [failure] if failure else []
    if interview.given_up:
        alerts.append(
            f"No sound answer came in two tries for {some(interview.given_up)}, so the asking ends "
            "until the entry is edited. `curator refine --answers` still takes an answer."
        )
    interview.forget(others=keep)  # so that after `undo` the questions are really asked again
    if left:
        alerts.append(f"Still waiting: {counted(left, 'question')}. Run the same command again.")
    return replace(
        result,
        status="partial" if failure else result.status,
        alerts=[*result.alerts, *alerts],
        refused=[*interview.refused, *result.refused],
    )
