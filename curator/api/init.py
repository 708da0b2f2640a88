"""`init`: set a repository up."""

from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.discovery import suggestion
from curator.engine.plan import plan_files
from curator.model import Change
from curator.results import Report
from curator.store import layout

_INBOX = """\
# Learnings

<!--
Add each lesson below: a heading that gives the advice, such as "### Use pnpm, not npm",
and a line that says why. `curator add` does it for you.
-->
"""


@retried
def init(context: Context, dry_run: bool, commit: bool) -> Report:
    workspace = context.workspace
    with changing(context, "init", dry_run=dry_run, commit=commit) as job:
        wanted = {layout.INBOX: _INBOX.encode(), layout.ATTRIBUTES: layout.ATTRIBUTES_TEXT}
        new = {path: text for path, text in wanted.items() if not workspace.is_taken(path)}
        ignored = workspace.git.ignored(new)
        changes = [Change(p, None, text, commit=p not in ignored) for p, text in new.items()]
        for message in suggestion(context, job.draft.files.parsed):
            job.draft.warn(message)
        return job.apply(plan_files(job.draft, changes, [f"created {path}" for path in new]))
