"""Record that a lesson was really used."""

from curator.engine.context import Context
from curator.engine.inbox import session_and_stem
from curator.engine.scopes import in_any_scope
from curator.engine.steps import read_draft
from curator.results import Used
from curator.store.sessions import append, appending, session_file


def used(context: Context, reference: str, session: str | None, dry_run: bool) -> Used:
    """The use is recorded in the workspace that has the lesson."""
    workspace, pattern = in_any_scope(
        context, lambda c: (c.workspace, read_draft(c).find(reference))
    )
    name, stem = session_and_stem(context, session)
    path, line = session_file(stem, ".used"), f"{context.today} {pattern.id}".encode()
    with appending(workspace):
        old = workspace.read(path) or b""
        new = line not in old
        if new and not dry_run:
            gap = b"\n" if old and not old.endswith(b"\n") else b""
            append(workspace, path, gap + line + b"\n")
    return Used(
        id=pattern.id,
        statement=pattern.statement,
        session=name,
        file=path if workspace is context.workspace else str(workspace.root / path),
        new=new,
        dry_run=dry_run,
    )
