"""The summary is replaced whole, so it must not be the only copy of a person's text."""

import re
from dataclasses import replace

from curator.errors import RefusedError
from curator.model import Plan
from curator.store import layout
from curator.store.workspace import Workspace

_FOOTER = re.compile(rb"\stokens\.\s+[\d,]+\s+patterns?\s+left\s+out")


def spare_summary(workspace: Workspace, plan: Plan) -> Plan:
    """Refuse to replace a hand-written summary that git lacks; if git has it, say so."""
    old = next((c.before for c in plan.changes if c.path == layout.SUMMARY), None)
    if not old or not old.strip() or _FOOTER.search(old):
        return plan
    if old.split() != (workspace.git.content(layout.SUMMARY) or b"").split():
        raise RefusedError(
            f"{layout.SUMMARY} is hand-written and not committed, and curator writes that file. "
            f"Move its text to {layout.MEMORY}, where it is kept, or rename the file."
        )
    alert = (
        f"The hand-written {layout.SUMMARY} is replaced. To keep its text, copy it to "
        f"{layout.MEMORY} from `git log -p -- {layout.SUMMARY}`."
    )
    return replace(plan, alerts=(*plan.alerts, alert))
