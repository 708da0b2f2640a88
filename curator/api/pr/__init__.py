"""`pr`: curate from the default branch onto one branch, and keep one pull request current."""

import os
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from curator.api import run
from curator.api.pr import merge
from curator.curation import proposals
from curator.curation.weak_matches import doubt
from curator.engine.apply import perform
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import make_plan
from curator.engine.report import log_record
from curator.errors import CuratorError, TransientError
from curator.render.escape import fenced
from curator.render.pull_request import Proposal, proposals_in, render_body, title_of
from curator.render.rulings import describe
from curator.render.workflow import BRANCH
from curator.results import Night, Report
from curator.screening import redact
from curator.store import facts, layout
from curator.store.git import remote
from curator.store.git.github import GitHub
from curator.store.logs import new_log
from curator.store.settings import load_settings
from curator.store.workspace import Workspace
from curator.text.tokens import count_tokens

_SUMMARY_CHARACTERS = 500_000  # GitHub takes 1 MiB


def night(context: Context, direct: bool, timeout: float | None, dry_run: bool) -> Night:
    context.workspace.git.require_ready()
    deadline = None if timeout is None else time.monotonic() + timeout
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
    with remote.checked_out(context.workspace, remote.fetch(git, base) or base) as apart:
        report = _run(_within(context, apart), deadline)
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
    with remote.checked_out(context.workspace, pushed if current and pushed else tip) as apart:
        caught_up = bool(current) and _catch_up(_within(context, apart), tip)
        inside = _within(context, apart)
        report = replace(_run(inside, deadline, declined), dry_run=dry_run)
        proposal = _proposal(Draft(inside), tip)
        changed = caught_up or not all(map(layout.is_log, report.files))
        if not changed or (declined and declined.issuperset(proposal.names)):
            return Night(action="none", branch=BRANCH, url=url, report=report)
        proposal = proposal._replace(names={*proposal.names, *earlier})
        title, body = title_of(proposal), render_body(proposal)
        if not dry_run:
            remote.push(apart.git, BRANCH, None if current else pushed)
            if current:
                github.edit(current.number, title, body)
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


def _run(context: Context, deadline: float | None, declined: Collection[str] = ()) -> Report:
    timeout = None if deadline is None else max(deadline - time.monotonic(), 0)
    return run.run(context, timeout=timeout, declined=declined)


def _catch_up(context: Context, tip: str) -> bool:
    """Record the reviewers' edits, then merge; True if either calls for a push."""
    reviewed = bool(Draft(context).reviewed)
    if reviewed:
        perform(context, "review", lambda draft: make_plan(draft.match()), dry_run=False)
    settled = remote.merge(context.workspace, tip, lambda c: merge.settle(c, context.settings))
    return reviewed or settled


def _proposal(draft: Draft, tip: str) -> Proposal:
    workspace, memory, state = draft.context.workspace, draft.memory, draft.state
    options = ("-z", "--relative", "--name-only", "--no-renames", "--diff-filter=A")
    added = set(workspace.git.names("diff", *options, tip, "HEAD", "--", layout.LEDGER))
    new = [fact for page in draft.pages if page.path in added for fact in page.facts]
    ids = dict.fromkeys(state.resolve(f.pattern) for f in new if isinstance(f, facts.Promoted))
    promoted = [p for id_ in ids if (p := memory.patterns.get(id_)) and p.promoted]
    moved = dict.fromkeys(fact.item for fact in new if isinstance(fact, facts.Archived))
    records = {record.id: record for _, record in draft.shelf.records if record.id in moved}
    rulings = [describe(fact, state.resolve, memory) for fact in new if facts.is_ruling(fact)]
    ageing, needed = draft.ageing(), draft.context.settings.min_sessions
    summaries = workspace.git.content(layout.SUMMARY, tip), workspace.read(layout.SUMMARY)
    before, after = (count_tokens((text or b"").decode(errors="replace")) for text in summaries)
    return Proposal(
        memory=memory,
        promoted=promoted,
        doubts={p.id: doubt(state, p, needed) for p in promoted},
        archived=[
            (entry.written.statement, r.reason)
            if (entry := draft.entries.get(id_))
            else (r.source, "a daily log")
            for id_, r in records.items()
        ],
        rulings=rulings,
        held=[
            p
            for p in memory.patterns.values()
            if p.held and not p.conflicts and len(p.sessions) >= needed
        ],
        tokens=(before, after),
        names={
            *(proposals.promotion(p.entries[0].id, len(p.sessions)) for p in promoted),
            *map(ageing.proposal, moved),
            *map(proposals.other, rulings),
            *(proposals.other(fact.conflict) for fact in new if isinstance(fact, facts.Opened)),
            proposals.other("the ledger"),
        },
    )


def _job_summary(log: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as summary:
            summary.write("## curator\n\n" + fenced(log[:_SUMMARY_CHARACTERS], "yaml"))
