"""Refuse to commit a secret, or to replace the only copy of a hand-written summary."""

from collections.abc import Iterator
from dataclasses import replace

from curator.engine.draft import Draft
from curator.errors import RefusedError
from curator.model import Plan, Problem
from curator.render.summary import has_footer
from curator.sources import Secret, secrets_in
from curator.store import layout
from curator.store.git.history import all_changes
from curator.store.workspace import Workspace

_LISTED = 10


def all_secrets(draft: Draft) -> Iterator[tuple[str, str, Secret]]:
    """Each secret in what curator reads, with its file and value."""
    for path, secrets in draft.files.secrets.items():
        text = draft.files.text(path)
        yield from ((path, text[secret.start : secret.end], secret) for secret in secrets)
    text = (draft.files.memory_file or b"").decode()
    yield from ((layout.MEMORY, text[s.start : s.end], s) for s in secrets_in(text))


def guard_secrets(draft: Draft) -> None:
    """Stop at a secret that a commit would bring into history; warn of any other."""
    found = list(all_secrets(draft))
    if not found:
        return
    git, paths = draft.context.workspace.git, sorted({path for path, _, _ in found})
    history = all_changes(git, {*paths, *layout.OWN_FOLDERS})
    private = git.ignored(path for path in paths if not layout.is_generated(path))
    new = []
    for path, value, secret in found:
        ours = layout.is_own_source(path) or layout.is_generated(path)
        if value.splitlines()[-1 if "\n" not in value else 1].strip().encode() in history:
            remedy = "is already in git history. Revoke it, then run `curator scrub`."
        elif ours and path not in private:
            new.append(Problem(path, secret.line, secret.kind))
            continue
        else:
            remedy = "is not committed yet. Run `curator scrub` before you commit this file."
        draft.warn(Problem(path, secret.line, f"a secret ({secret.kind}) {remedy}"))
    if new:
        listed = "".join(f"\n  {problem}" for problem in new[:_LISTED])
        raise RefusedError(
            f"curator will not commit a secret:{listed}\n"
            "Run `curator scrub` to redact in place, then try again. Nothing was changed."
        )


def guard_summary(workspace: Workspace, plan: Plan) -> Plan:
    """Refuse to replace a hand-written summary that git lacks; if git has it, say so."""
    old = next((c.before for c in plan.changes if c.path == layout.SUMMARY), None)
    if not old or not old.strip() or has_footer(old.decode(errors="replace")):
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
