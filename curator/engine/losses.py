"""Refuse a change that would make an accidental deletion final."""

from collections.abc import Iterator

import msgspec

from curator.curation.ownership import archive_files
from curator.engine.draft import Draft
from curator.engine.fingerprints import Touched
from curator.errors import RefusedError
from curator.store import layout
from curator.store.logs import read_logs
from curator.store.workspace import Workspace
from curator.text.phrases import some


class _Log(msgspec.Struct):
    changed: list[Touched] = []


def guard_deletions(draft: Draft) -> None:
    """A run would rewrite the memory as if the missing files had never been."""
    workspace, archived = draft.context.workspace, archive_files(draft.files.pages)
    folders = [workspace.spelling(folder) for folder in (layout.LEDGER, "archive")]
    missing = [
        path
        for path in workspace.git.dirty(folders)
        if layout.is_page(path) or layout.usual_spelling(path) in archived
        if not (workspace.root / path).is_file() and workspace.git.content(path) is not None
        if None
        not in written_versions(workspace, layout.usual_spelling(path))  # as an undo deletes one
    ]
    if missing:
        raise RefusedError(
            f"Files of the memory are missing: {some(missing)}. Bring each back with "
            "`git checkout HEAD -- FILE`, or commit the deletion if you meant it. "
            "Nothing was changed."
        )


def written_versions(workspace: Workspace, path: str) -> Iterator[str | None]:
    """The fingerprint of each version that the logs say curator wrote; None for a deletion."""
    for _, content in read_logs(workspace):
        try:
            log = msgspec.convert(content, _Log)
        except msgspec.ValidationError:
            continue
        yield from (file.after for file in log.changed if file.path == path)
