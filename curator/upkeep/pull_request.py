"""`pr`: curate from the default branch onto one branch, and keep one pull request current."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from curator.agents.headless import agent_respondent
from curator.errors import CuratorError, TransientError
from curator.git import remote
from curator.git.github import GitHub, PullRequest
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context, deadline_in
from curator.memory.report import log_record
from curator.results import Night, Report
from curator.screening import redact
from curator.store import layout
from curator.store.logs import new_log
from curator.store.settings import load_settings
from curator.store.workspace import Workspace
from curator.text.escape import fenced
from curator.text.phrases import some
from curator.upkeep.change import changing, plan_memory
from curator.upkeep.merges import settle
from curator.upkeep.pull_request_body import proposal_of, proposals_in, render_body, title_of
from curator.upkeep.refine_headless import ask
from curator.upkeep.run import run
from curator.upkeep.setup.workflow import BRANCH

_SUMMARY_CHARACTERS = 500_000  # GitHub takes 1 MiB
_ASKING = 900  # seconds, after which the other questions wait for the next night


class _Options(NamedTuple):
    timeout: float | None
    agent: str | None
    dry_run: bool


def night(
    context: Context, direct: bool, timeout: float | None, agent: str | None, dry_run: bool
) -> Night:
    context.workspace.git.require_ready()
    options = _Options(timeout, agent, dry_run)
    work = _push_to_default if direct else _propose
    try:
        try:
            done = work(context, options)
        except TransientError:  # someone pushed meanwhile
            done = work(context, options)
    except CuratorError as error:
        _job_summary(f"status: failed\n{redact(str(error))}\n")
        raise
    _job_summary((new_log(log_record(done.report)).after or b"").decode())
    return done


def _curate(context: Context, options: _Options, declined: Collection[str] = ()) -> Report:
    """The agent goes first, since its answers spare the models. Its failure stops nothing else."""
    alerts, files = [], []
    if options.agent:
        respondent = agent_respondent(options.agent)
        try:
            asked = ask(context, respondent, None, options.dry_run, deadline_in(_ASKING), keep=True)
            alerts, files = asked.alerts, asked.files
            if asked.would_send:
                alerts = [f"A real run would send {asked.would_send}."]
        except CuratorError as error:
            alerts = [str(error)]
    report = run(context, deadline=deadline_in(options.timeout), declined=declined)
    return replace(
        report,
        dry_run=options.dry_run,
        alerts=list(dict.fromkeys([*alerts, *report.alerts])),
        files=sorted({*files, *report.files}),
    )


def _push_to_default(context: Context, options: _Options) -> Night:
    dry_run = options.dry_run
    git = context.workspace.git
    base = remote.default_branch(git)
    with context.workspace.checked_out(remote.fetch(git, base) or base) as apart:
        report = _curate(_within(context, apart), options)
        if not dry_run:
            remote.push(apart.git, base, None)
    return Night(action="pushed", branch=base, report=report)


def _propose(context: Context, options: _Options) -> Night:
    dry_run = options.dry_run
    git = context.workspace.git
    github = GitHub(git.root, remote.address(git))
    base = remote.default_branch(git)
    tip, pushed = remote.fetch(git, base) or base, remote.fetch(git, BRANCH)
    last = _last_request(context, github, base, dry_run)
    current = last if last and last.state == "OPEN" and pushed else None
    earlier = proposals_in(last.body) if last and last.state != "MERGED" else set()
    declined = set() if current else earlier
    url = current.url if current else None
    with context.workspace.checked_out(pushed if current and pushed else tip) as apart:
        caught_up = bool(current) and _catch_up(_within(context, apart), tip)
        inside = _within(context, apart)
        report = _curate(inside, options, declined)
        proposal = proposal_of(steps.load_state(inside), tip)
        changed = caught_up or not all(map(layout.is_log, report.files))
        if not changed or (declined and declined.issuperset(proposal.names)):
            return Night(action="none", branch=BRANCH, url=url, report=report)
        proposal = proposal._replace(names={*proposal.names, *earlier})
        title, body = title_of(proposal), render_body(proposal)
        if not dry_run:
            remote.push(apart.git, BRANCH, None if current else pushed)
            if current:
                github.edit(current, title, body)
            else:
                url = github.create(BRANCH, base, title, body)
    return Night(
        action="updated" if current else "opened",
        branch=BRANCH,
        url=url,
        title=title,
        body=body,
        report=report,
    )


def _last_request(context: Context, github: GitHub, base: str, dry_run: bool) -> PullRequest | None:
    if dry_run and not github.is_installed():
        context.warn(["`gh` was not found, so this assumes that there is no pull request yet."])
        return None
    return github.latest(BRANCH, base)


def _within(context: Context, workspace: Workspace) -> Context:
    """The same clock and flags, under the settings that the branch has."""
    settings = load_settings(workspace.root, context.overrides)
    return replace(context, workspace=workspace, settings=settings, start=workspace.root)


def _catch_up(context: Context, tip: str) -> bool:
    """Record the reviewers' edits, then merge; True if either calls for a push."""
    pending = steps.load_state(context)
    reviewed = bool(pending.memory_edits or pending.decisions)
    if reviewed:
        _record_review(context)
    settled = remote.merge(context.workspace.git, tip, lambda: _settle(context))
    return reviewed or settled


def _settle(context: Context) -> None:
    """Nobody is there to choose between two people's versions, so the review gets both."""
    if left := settle(context, keep_both=True).left:
        raise CuratorError(
            f"Both the pull request and the default branch changed {some(left)}. "
            "Merge the default branch into the pull request by hand, or close it."
        )


@retried
def _record_review(context: Context) -> None:
    with changing(context, "review", dry_run=False) as job:
        job.pending.record(steps.match(job.pending))
        job.pending.record(steps.promote(job.pending))
        job.apply(plan_memory(job.pending))


def _job_summary(log: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as summary:
            summary.write("## curator\n\n" + fenced(log[:_SUMMARY_CHARACTERS], "yaml"))
