"""Record that a lesson was really used."""

import os

from curator.engine.context import Context
from curator.engine.draft import current
from curator.engine.scopes import in_any_scope
from curator.errors import RefusedError
from curator.results import Used
from curator.screening import redact
from curator.store.sessions import append, appending, session_file
from curator.text.phrases import printable

_LONGEST_SESSION = 200


def session_and_stem(context: Context, given: str | None) -> tuple[str, str]:
    """The session's name, and the name of its files."""
    name = " ".join((given or os.environ.get("CURATOR_SESSION", "")).split())
    if name != redact(printable(name)) or len(name) > _LONGEST_SESSION:
        raise RefusedError(
            f"`session` has at most {_LONGEST_SESSION} printable characters, and no secret "
            "or personal data. Choose another."
        )
    if name:
        return name, name
    # One person's day is one session, but their branches must not write the same file.
    name = f"{redact(context.workspace.git.author)} {context.today}"
    return name, f"{name} {context.workspace.git.ask('branch', '--show-current') or ''}".strip()


def used(context: Context, reference: str, session: str | None, dry_run: bool) -> Used:
    """The use is recorded in the workspace that has the lesson."""
    workspace, pattern = in_any_scope(context, lambda c: (c.workspace, current(c).find(reference)))
    name, stem = session_and_stem(context, session)
    path, line = session_file(stem, ".used"), f"{context.today} {pattern.id}".encode()
    with appending(workspace):
        old = workspace.read(path) or b""
        new = line not in old
        if new and not dry_run:
            append(workspace, path, b"\n" * (old[-1:] not in b"\n") + line + b"\n")
    return Used(
        id=pattern.id,
        statement=pattern.statement,
        session=name,
        file=path if workspace is context.workspace else str(workspace.root / path),
        new=new,
        dry_run=dry_run,
    )
