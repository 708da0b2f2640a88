"""Refuse a change that would lose a person's edit, or make an accidental deletion final."""

from collections.abc import Iterator

import msgspec

from curator.curation.ownership import archive_files
from curator.engine.draft import Draft
from curator.engine.fingerprints import Fingerprints, Touched
from curator.errors import RefusedError
from curator.model import Plan
from curator.render.region import find_region
from curator.store import layout
from curator.store.logs import read_logs
from curator.store.workspace import Workspace
from curator.text.markup import normal_form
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


def guard_edits(workspace: Workspace, plan: Plan) -> None:
    """Text that a person put in the summary, or in a region, may be nowhere else."""
    prints = Fingerprints(workspace)
    for change in plan.changes:
        path = change.path
        if not change.before or (path != layout.SUMMARY and path not in prints.agent_files):
            continue
        now = _generated_part(path, change.before)
        kept = [_generated_part(path, each) for each in (change.after, workspace.committed(path))]
        words = [f" {normal_form(text)} " for text in kept]
        lines = filter(None, map(normal_form, now.splitlines()))
        is_lost = any(all(f" {line} " not in text for text in words) for line in lines)
        if is_lost and prints.of(path, change.before) not in written_versions(workspace, path):
            raise RefusedError(
                f"{path} has uncommitted edits in the part that curator writes, and they would be "
                f"lost. Move them to {layout.MEMORY} or delete them, and try again."
            )


def _generated_part(path: str, content: bytes | None) -> str:
    text = (content or b"").decode(errors="replace")
    if path == layout.SUMMARY:
        return text
    start, stop = find_region(path, text) or (0, 0)
    return text[start:stop]


def written_versions(workspace: Workspace, path: str) -> Iterator[str | None]:
    """The fingerprint of each version that the logs say curator wrote; None for a deletion."""
    for _, content in read_logs(workspace):
        try:
            log = msgspec.convert(content, _Log)
        except msgspec.ValidationError:
            continue
        yield from (file.after for file in log.changed if file.path == path)
