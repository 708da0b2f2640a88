"""`shrink`: bring journals within a token budget. What is cut goes to the archive."""

from collections.abc import Sequence
from pathlib import Path

from curator.engine import steps
from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.load import named_sources
from curator.engine.plan import plan_files, plan_memory
from curator.engine.shrink import (
    instruction_files,
    journal_tokens,
    shrink_journals,
    shrinkable_journals,
)
from curator.errors import RefusedError
from curator.results import Shrinkage, ShrunkFile
from curator.store import layout
from curator.store.settings import LEAST_TOKENS


@retried
def shrink(context: Context, files: Sequence[str | Path], tokens: int, dry_run: bool) -> Shrinkage:
    if tokens < LEAST_TOKENS:
        raise RefusedError(f"Give at least {LEAST_TOKENS} tokens; 1500 suits most.", field="tokens")
    named = named_sources(context, files)
    for path in sorted(instruction_files(context.workspace, named)):
        reason = "agents read this as instructions, so it is not shrunk. Name a journal of lessons."
        raise RefusedError(reason, path=path)
    with changing(context, "shrink", dry_run=dry_run, named=named) as job:
        draft = job.draft
        for path in named:
            if path in draft.files.private:
                reason = (
                    "this is untracked or ignored, and what is cut would be committed in the "
                    "archive. To share it, `git add` it first."
                )
                raise RefusedError(reason, path=path)
            if path not in draft.files.parsed or layout.is_daily_log(path):
                reason = (
                    "this is no journal. Name a file of lessons; daily logs are archived whole."
                )
                raise RefusedError(reason, path=path)
        chosen = named or shrinkable_journals(draft)
        before = journal_tokens(draft)
        draft.record(steps.match(draft))
        draft.record(steps.promote(draft))
        shrunk = list(shrink_journals(draft, dict.fromkeys(chosen, tokens)))
        plan = plan_memory(draft, shrunk=shrunk) if shrunk else plan_files(draft, [], [])
        after = {each.change.path: each.tokens_after for each in shrunk}
        rows = [
            ShrunkFile(path=p, tokens_before=before[p], tokens_after=after.get(p, before[p]))
            for p in chosen
        ]
        return Shrinkage(files=rows, report=job.apply(plan))
