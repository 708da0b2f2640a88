"""`pr`: curate from the default branch onto one branch, and keep one pull request current."""

import os
from dataclasses import replace
from pathlib import Path

from curator.archive.ageing import ageing_of
from curator.errors import CuratorError, TransientError
from curator.git import remote
from curator.git.github import GitHub
from curator.git.history import added_since
from curator.memory import promotion, steps
from curator.memory.apply import retried
from curator.memory.attention import doubt
from curator.memory.citations import citations_in_force
from curator.memory.context import Context, deadline_in
from curator.memory.report import describe, log_record
from curator.memory.state import PendingState
from curator.results import Night
from curator.screening import redact
from curator.store import layout
from curator.store import records as records
from curator.store.logs import new_log
from curator.store.settings import load_settings
from curator.store.workspace import Workspace
from curator.text.escape import fenced
from curator.text.phrases import some
from curator.text.tokens import count_tokens
from curator.upkeep.change import changing, plan_memory
from curator.upkeep.merges import settle
from curator.upkeep.pull_request_body import Proposal, proposals_in, render_body, title_of
from curator.upkeep.run import run
from curator.upkeep.setup.workflow import BRANCH

_SUMMARY_CHARACTERS = 500_000  # GitHub takes 1 MiB


def proposal_of(pending: PendingState, tip: str) -> Proposal:
    workspace, memory, state = pending.context.workspace, pending.memory, pending.ledger
    ledger = workspace.spelling(layout.LEDGER)
    added = set(map(layout.usual_spelling, added_since(workspace.git, tip, ledger)))
    new = [record for page in pending.files.pages if page.path in added for record in page.records]
    ids = dict.fromkeys(state.resolve(f.pattern) for f in new if isinstance(f, records.Promoted))
    promoted = [p for p in map(memory.patterns.get, ids) if p and p.promoted]
    moved = dict.fromkeys(record.item for record in new if isinstance(record, records.Archived))
    items = {item.id: item for _, item in pending.files.records if item.id in moved}
    decisions = [
        describe(record, state.resolve, memory) for record in new if records.is_decision(record)
    ]
    ageing, needed = (
        ageing_of(pending, pending.files.archivable_sources),
        pending.context.settings.min_sessions,
    )
    summaries = workspace.committed(layout.SUMMARY, tip), workspace.read(layout.SUMMARY)
    before, after = (count_tokens((text or b"").decode(errors="replace")) for text in summaries)
    return Proposal(
        memory=memory,
        promoted=promoted,
        doubts={p.id: doubt(state, p, needed) for p in promoted},
        archived=[
            (pending.entries[id_].written.statement, r.reason)
            if id_ in pending.entries
            else (r.source, "a daily log" if r.is_daily_log else r.reason)
            for id_, r in items.items()
        ],
        decisions=decisions,
        held=[
            p
            for p in memory.patterns.values()
            if p.held and not p.conflicts and len(p.sessions) >= needed
        ],
        citations=citations_in_force(pending),
        tokens=(before, after),
        names={
            *(promotion.promotion(p.entries[0].id, len(p.sessions)) for p in promoted),
            *map(ageing.proposal, moved),
            *map(promotion.other, decisions),
            *(
                promotion.other(record.conflict)
                for record in new
                if isinstance(record, records.Opened)
            ),
            promotion.other("the ledger"),
        },
    )


def night(context: Context, direct: bool, timeout: float | None, dry_run: bool) -> Night:
    context.workspace.git.require_ready()
    deadline = deadline_in(timeout)
    work = _push_to_default if direct else _propose
    try:
        try:
            done = work(context, deadline, dry_run)
        except TransientError:  # someone pushed meanwhile
            done = work(context, deadline, dry_run)
    except CuratorError as error:
        _job_summary(f"status: failed\n{redact(str(error))}\n")
        raise
    _job_summary((new_log(log_record(done.report)).after or b"").decode())
    return done


def _push_to_default(context: Context, deadline: float | None, dry_run: bool) -> Night:
    git = context.workspace.git
    base = remote.default_branch(git)
    with context.workspace.checked_out(remote.fetch(git, base) or base) as apart:
        report = run(_within(context, apart), deadline=deadline)
        if not dry_run:
            remote.push(apart.git, base, None)
    return Night(action="pushed", branch=base, report=replace(report, dry_run=dry_run))


def _propose(context: Context, deadline: float | None, dry_run: bool) -> Night:
    git, github = context.workspace.git, GitHub(context.workspace.root)
    base = remote.default_branch(git)
    tip, pushed = remote.fetch(git, base) or base, remote.fetch(git, BRANCH)
    blind = dry_run and not github.is_installed()
    if blind:
        context.warn(["`gh` was not found, so this assumes that there is no pull request yet."])
    last = None if blind else github.latest(BRANCH, base)
    current = last if last and last.state == "OPEN" and pushed else None
    earlier = proposals_in(last.body) if last and last.state != "MERGED" else set()
    declined = set() if current else earlier
    url = current.url if current else None
    with context.workspace.checked_out(pushed if current and pushed else tip) as apart:
        caught_up = bool(current) and _catch_up(_within(context, apart), tip)
        inside = _within(context, apart)
        report = replace(run(inside, deadline=deadline, declined=declined), dry_run=dry_run)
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
