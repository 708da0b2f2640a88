"""The main job, and setting a repository up for it."""

import time
from collections.abc import Collection, Sequence
from pathlib import Path

from curator.engine.apply import perform
from curator.engine.cold_tier import due_for_cold
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.load import named_files
from curator.engine.outside_judge import ask_judge
from curator.engine.plan import bare_plan, make_plan
from curator.errors import RefusedError
from curator.model import Change, Plan
from curator.results import Report
from curator.store import layout
from curator.store.facts import Declined, Rematched
from curator.text.command import JudgeError

_INBOX = """\
# Learnings

<!--
Add each lesson below: a heading that gives the advice, such as "### Use pnpm, not npm",
and a line that says why. `curator add` does it for you.
-->
"""


def run(
    context: Context,
    files: Sequence[str | Path] = (),
    dry_run: bool = False,
    commit: bool = True,
    timeout: float | None = None,
    rematch: bool = False,
    judge: str | None = None,
    declined: Collection[str] = (),
) -> Report:
    deadline = None if timeout is None else time.monotonic() + timeout

    def planner(draft: Draft) -> Plan:
        if news := set(declined) - draft.state.declined:
            draft.record([Declined(tuple(sorted(news)))])
        if rematch:
            draft.record([Rematched()])
        draft.match(deadline)
        if command := judge or context.settings.judge:
            _consult(draft, command, deadline)
        return make_plan(draft, lambda draft: draft.ageing().due(), due_for_cold)

    named = [_inside(context, path) for path in named_files(context, files)]
    return perform(context, "run", planner, dry_run=dry_run, commit=commit, named=named)


def _consult(draft: Draft, command: str, deadline: float | None) -> None:
    timeout = draft.context.settings.judge_timeout
    if deadline is not None:
        timeout = min(timeout, deadline - time.monotonic())
    try:
        if timeout > 0:
            draft.record(ask_judge(draft.state, draft.memory, command, timeout))
    except JudgeError as error:
        draft.alerts.append(f"The judge settled nothing: {error}. The pairs stay unsure.")


def init(context: Context, dry_run: bool, commit: bool) -> Report:
    def planner(draft: Draft) -> Plan:
        workspace = context.workspace
        wanted = {layout.INBOX: _INBOX.encode(), layout.ATTRIBUTES: layout.ATTRIBUTES_TEXT}
        new = [Change(p, None, text) for p, text in wanted.items() if not workspace.find([p])]
        ignored = workspace.git.ignored(change.path for change in new)
        changes = [Change(c.path, None, c.after, commit=c.path not in ignored) for c in new]
        return bare_plan(draft, changes, [f"created {change.path}" for change in changes])

    return perform(context, "init", planner, dry_run=dry_run, commit=commit)


def _inside(context: Context, path: Path) -> str:
    root = context.workspace.root
    if not path.is_relative_to(root):
        raise RefusedError(
            f"{path} is outside {root}, so other clones could not read it. Copy it into the "
            "repository, or look at it with `curator entries FILE`."
        )
    return path.relative_to(root).as_posix()
