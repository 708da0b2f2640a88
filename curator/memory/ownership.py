"""Which files are curator's: those that it can show it wrote, and those that a person marked.

Any other file is never moved, rewritten or committed, whatever folder it is in.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

import msgspec

from curator.agents import INSTRUCTION_FILES
from curator.agents.loading import is_instruction_file
from curator.errors import RefusedError
from curator.memory.agent_files import is_memory_itself
from curator.memory.rule_files import is_rule_file
from curator.memory.summary_file import has_footer
from curator.model import Change
from curator.store import archive, cold, layout
from curator.store.globs import matches
from curator.store.ledger import Page
from curator.store.records import Archived, Restored
from curator.store.settings import Settings
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.regions import region_of

ARCHIVE = (*archive.FILES, f"{layout.DAILY_ARCHIVE}/[0-9]*/**/*.md", cold.FILES)
_ENOUGH_TO_TELL = 1 << 16  # bytes


def may_archive_from(path: str, settings: Settings) -> bool:
    """Its own inbox, and the files that a person marked. All others are only read."""
    is_marked = matches(path, settings.archive_sources) and not is_instruction_file(path)
    return layout.is_own_source(path) or is_marked


def archive_files(pages: Iterable[Page]) -> set[str]:
    """The files in which, by the ledger, something is archived now."""
    files: dict[str, set[str]] = defaultdict(set)
    for record in (record for page in pages for record in page.records):
        if isinstance(record, Archived):
            files[record.item].discard(record.left or "")
            files[record.item].add(record.file)
        elif isinstance(record, Restored):
            files.pop(record.item, None)
    return {file for each in files.values() for file in each}


def wrote(path: str, content: bytes, archived: Collection[str]) -> bool:
    """Whether curator wrote this file. `archived` is what `archive_files` gave.

    For a file of the archive, the start of its content is enough.
    """
    if not layout.is_generated(path):
        return False
    if path == layout.SUMMARY:
        return has_footer(content.decode(errors="replace"))
    if path == layout.ATTRIBUTES:
        return content.split() == layout.ATTRIBUTES_TEXT.split()
    if not layout.is_in_archive(path):
        return True  # MEMORY.md, which is shared, or a name that holds a hash or a run's id
    if path in archived:
        return True
    if cold.holds_items(path):
        return cold.has_header(content)
    # A daily log is archived as it was written, so only the ledger can vouch for it.
    return archive.holds_items(path) and archive.has_header(content)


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
    ever = {
        record.file for page in pages for record in page.records if isinstance(record, Archived)
    }
    return wrote(layout.usual_spelling(path), workspace.git.content(path) or b"", ever)


def own_archive(workspace: Workspace, archived: Collection[str]) -> Iterator[tuple[str, bytes]]:
    for path in workspace.find_generated(ARCHIVE):
        if path in archived or is_ours(workspace, path, archived):
            yield path, workspace.read(path) or b""


def own_folders(workspace: Workspace) -> list[str]:
    """As git names them."""
    return [workspace.spelling(folder) for folder in layout.OWN_FOLDERS]


class Touched(msgspec.Struct, frozen=True):
    """A file, with the fingerprints of curator's part of it; None where there was none."""

    path: str
    before: str | None
    after: str | None


class Fingerprints:
    def __init__(self, workspace: Workspace) -> None:
        self.agent_files: dict[str, str] = {}  # the agent's name, by its path past any link
        for name, target in INSTRUCTION_FILES.items():
            with suppress(RefusedError):
                path = workspace.real_path(target.path)
                if not is_memory_itself(workspace, path):
                    self.agent_files.setdefault(path, name)

    def has_region(self, path: str) -> bool:
        is_incident = path.startswith(f"{layout.INCIDENTS}/")
        return is_incident or path in self.agent_files or is_rule_file(path)

    def of(self, path: str, content: bytes | None) -> str | None:
        if content is None:
            return None
        if self.has_region(path):
            region = region_of(path, content.decode(errors="replace"))
            return digest("".join(region.split())) if region else None
        # A formatter may respace a generated file, but in a source every offset matters.
        return digest(re.sub(rb"\s" if layout.is_generated(path) else rb"\r", b"", content))

    def touched(self, changes: Iterable[Change]) -> list[Touched]:
        return [
            Touched(c.path, self.of(c.path, c.before), self.of(c.path, c.after)) for c in changes
        ]
