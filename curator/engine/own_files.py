"""Find curator's files on disk and in git. The rule for which they are is curation/ownership.py."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from curator.curation.ownership import wrote
from curator.errors import RefusedError
from curator.store import archive, cold, layout
from curator.store.facts import Archived
from curator.store.ledger import Page
from curator.store.workspace import Workspace

ARCHIVE = (*archive.FILES, f"{layout.DAILY_ARCHIVE}/[0-9]*/**/*.md", cold.FILES)
_ENOUGH_TO_TELL = 1 << 16  # bytes


def is_ours(workspace: Workspace, path: str, archived: Collection[str]) -> bool:
    """Whether a file is there that curator wrote."""
    if layout.is_generated(path):
        with suppress(RefusedError):  # a link that leads away, or a file that may not be read
            start = workspace.read(path, _ENOUGH_TO_TELL)
            return start is not None and wrote(path, start, archived)
    return False


def was_ours(workspace: Workspace, path: str, pages: Iterable[Page]) -> bool:
    """Whether curator wrote a deleted file that HEAD still has."""
    if not layout.is_generated(path):
        return False
    ever = {fact.file for page in pages for fact in page.facts if isinstance(fact, Archived)}
    return wrote(layout.usual_spelling(path), workspace.git.content(path) or b"", ever)


def own_archive(workspace: Workspace, archived: Collection[str]) -> Iterator[tuple[str, bytes]]:
    for path in workspace.find_generated(ARCHIVE):
        if path in archived or is_ours(workspace, path, archived):
            yield path, workspace.read(path) or b""


def own_folders(workspace: Workspace) -> list[str]:
    """As git names them."""
    return [workspace.spelling(folder) for folder in layout.OWN_FOLDERS]
